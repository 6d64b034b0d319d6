import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";
import { filesUnder, labsIn } from "./shipped-files.ts";

const labsJson = (): string =>
  JSON.stringify(
    Object.fromEntries(
      ["bench", "starters"].flatMap((folder) =>
        labsIn(folder).map((lab) => [
          lab,
          filesUnder(`${folder}/${lab}`).map((path) => [path, readFileSync(`${folder}/${lab}/${path}`, "utf8")]),
        ]),
      ),
    ),
  );

/** The labs in bench/ and starters/, as `labs.json`: data to fetch, and no script to parse. */
export const shippedLabs = (): Plugin => ({
  name: "shipped-labs",
  configureServer: ({ middlewares }) =>
    void middlewares.use("/labs.json", (_, response) => void response.end(labsJson())),
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "labs.json", source: labsJson() });
  },
});

const SERVICE_WORKER = "service-worker.js";

/** The service worker, with this build's files written into it. Any change of theirs thus makes it a new version. */
export const serviceWorker = (): Plugin => ({
  name: "service-worker",
  apply: "build",
  enforce: "post",
  buildStart() {
    this.emitFile({ type: "chunk", id: "src/app/platform/workers/service-worker.ts", fileName: SERVICE_WORKER });
  },
  generateBundle(_, { [SERVICE_WORKER]: worker, ...bundle }) {
    // Firefox runs a service worker only as a classic script.
    if (worker?.type !== "chunk" || worker.imports.length > 0)
      this.error("The service worker must be one whole script.");
    const entry = (url: string, content: string | Uint8Array) => ({
      url,
      // An asset's name has its hash, so the copy that the page has just fetched will do.
      revision: url.startsWith("assets/") ? null : createHash("sha256").update(content).digest("hex").slice(0, 16),
    });
    const files = [
      ...Object.values(bundle).map((file) => entry(file.fileName, file.type === "chunk" ? file.code : file.source)),
      ...filesUnder("public").map((path) => entry(path, readFileSync(`public/${path}`))),
    ];
    worker.code = `const FILES = ${JSON.stringify(files)};${worker.code}`;
  },
});
