import react from "@vitejs/plugin-react";
import { defineConfig, type UserConfig } from "vite";
import { licences } from "./scripts/licences.ts";
import { serviceWorker, shippedLabs } from "./scripts/vite-plugins.ts";
import { ISOLATION } from "./src/core/base/isolation.ts";

const { collect, write } = licences();

const page: UserConfig = {
  // Relative, so that dist/ works under any path of any static host.
  base: "./",
  plugins: [react(), shippedLabs(), collect(), write(), serviceWorker()],
  worker: { format: "es", plugins: () => [collect()] },
  server: { host: "127.0.0.1", headers: ISOLATION },
  // Only workers import these, so the dev server would find them in the middle of a run, and might reload the page.
  optimizeDeps: {
    include: [
      "ajv",
      "ajv/dist/2020.js",
      "ajv-formats",
      "quickjs-emscripten-core",
      "@jitl/quickjs-wasmfile-release-sync",
    ],
  },
  // Monaco is large, and loads after the first screen.
  build: { chunkSizeWarningLimit: 5000, reportCompressedSize: false, modulePreload: { polyfill: false } },
};

const command: UserConfig = {
  publicDir: false,
  plugins: [collect(), write()],
  // React draws the HTML report, and must not follow the user's own setting.
  define: { "process.env.NODE_ENV": '"production"' },
  oxc: { jsx: { development: false } },
  // jsonc-parser's main entry is UMD, whose inner requires a bundler cannot follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  // QuickJS finds its WebAssembly beside its own files, so it stays a dependency.
  ssr: { noExternal: true, external: ["quickjs-emscripten-core", "@jitl/quickjs-wasmfile-release-sync"] },
  build: {
    outDir: "dist/node",
    target: "node20",
    rolldownOptions: {
      input: {
        api: "src/node/api.ts",
        cli: "src/node/cli.ts",
        playwright: "src/node/playwright.ts",
        "sandbox-worker": "src/node/sandbox-worker.ts",
      },
      // The icons say "use client", which means nothing here.
      checks: { moduleLevelDirective: false },
      output: { chunkFileNames: "[name]-[hash].js" },
    },
  },
};

export default defineConfig(({ isSsrBuild }) => (isSsrBuild ? command : page));
