import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { licenceOf } from "../scripts/licences.ts";
import { ROOT, scratchFolder } from "./support/command.js";

const read = (...path) => readFileSync(join(...path), "utf8");

function scratch(files) {
  const { path, remove } = scratchFolder(files);
  onTestFinished(remove);
  return path;
}

/** By the source maps of another build, which owe nothing to the plugin that makes the list. */
function bundledPackages(...flags) {
  const out = scratch();
  const build = ["node_modules/vite/bin/vite.js", "build", ...flags, "--sourcemap", "--outDir", out];
  const env = { ...process.env, NODE_ENV: "production" };
  execFileSync(process.execPath, build, { cwd: ROOT, env, stdio: "ignore" });
  const maps = readdirSync(out, { recursive: true }).filter((name) => name.endsWith(".map"));
  const sources = maps.flatMap((name) => JSON.parse(read(out, name)).sources);
  return [...new Set(sources.flatMap((path) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []))];
}

test.each([
  ["dist", [], ["react", "ajv", "quickjs-emscripten-core"]],
  ["dist/node", ["--ssr"], ["commander", "sirv"]],
])(
  "%s has the licence of every package that it bundles",
  (folder, flags, some) => {
    const bundled = bundledPackages(...flags);
    expect(bundled).toEqual(expect.arrayContaining(some));
    const licences = read(ROOT, folder, "LICENSES.txt");
    expect(bundled.filter((name) => !licences.includes(`\n=== ${name} `))).toEqual([]);
  },
  120_000,
);

test("every font and WebAssembly file has its licence, and that of what is compiled into it", () => {
  const [llamaVersion] = /b\d+-\w{7}/.exec(read(ROOT, "node_modules/@wllama/wllama/src/workers-code/generated.ts"));
  const notices = {
    inter: "The Inter Project Authors",
    jetbrains: "The JetBrains Mono Project Authors",
    codicon: "The Codicons font",
    emscripten: "Fabrice Bellard",
    // Another version may vendor other libraries, so its text is to be gone over.
    wllama: `llama.cpp ${llamaVersion}`,
  };
  const binaries = readdirSync(join(ROOT, "dist/assets")).filter((name) => !/\.(js|css)$/.test(name));
  expect(new Set(binaries.map((name) => name.split("-")[0]))).toEqual(new Set(Object.keys(notices)));
  const licences = read(ROOT, "dist/LICENSES.txt");
  const wanted = [...Object.values(notices), "markedjs NOTICES"];
  expect(wanted.filter((notice) => !licences.includes(notice))).toEqual([]);
});

test("a bundled package with no licence text stops the build", () => {
  const folder = scratch({ "package.json": { name: "@some/thing", version: "1.0.0", license: "MIT" } });
  expect(() => licenceOf(folder)).toThrow("Put it in scripts/licences/some-thing.txt");
});
