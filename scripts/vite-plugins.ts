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

/** The service worker, with this build's files written into it. Any change of theirs thus makes it a new version. */
export const serviceWorker = (): Plugin => ({
  name: "service-worker",
  enforce: "post",
  generateBundle(_, bundle) {
    const digest = createHash("sha256");
    for (const output of Object.values(bundle)) digest.update(output.type === "chunk" ? output.code : output.source);
    for (const path of filesUnder("public")) digest.update(readFileSync(`public/${path}`));
    const build = {
      version: digest.digest("hex").slice(0, 16),
      files: [...Object.keys(bundle), ...filesUnder("public")],
    };
    const source = `const BUILD = ${JSON.stringify(build)};\n${readFileSync("src/app/platform/workers/service-worker.js", "utf8")}`;
    this.emitFile({ type: "asset", fileName: "service-worker.js", source });
  },
});
