// Vite's own `build.license` misses workers and notices, and passes over a package that has no text.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Plugin } from "vite";

const LICENCE_FILE = /^(licen[cs]e|copying|notice|third-?party)/i;

/** The bundler's own helpers are modules with no file, such as `\0vite/preload-helper.js`. */
function packageFolder(id: string): string | undefined {
  const path = id.replace(/^\0(?=vite\/|rolldown\/)/, "node_modules/").replaceAll("\\", "/");
  return /^\0?((?:.*\/)?node_modules\/(?:@[^/]+\/)?[^/]+)/.exec(path)?.[1];
}

/** `scripts/licences/NAME.txt` has what a package lacks: its own text, or that of what was compiled into it. */
export function licenceOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const supplement = `scripts/licences/${name.replace("@", "").replace("/", "-")}.txt`;
  const own = readdirSync(folder, { withFileTypes: true }).filter(
    (file) => file.isFile() && LICENCE_FILE.test(file.name),
  );
  // unpdf keeps those of PDF.js and its decoders there.
  const inner = join(folder, "dist/licenses");
  const ofParts = existsSync(inner) ? readdirSync(inner).map((file) => join(inner, file)) : [];
  const files = [...own.map((file) => join(folder, file.name)).toSorted(), ...ofParts, supplement].filter(existsSync);
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence text. Put it in ${supplement}.`);
  // Vite's file goes on with the tools inside Vite, none of which reaches a build.
  const texts = files.map((file) => readFileSync(file, "utf8").split("# Licenses of bundled dependencies")[0]!.trim());
  return [`=== ${name} ${version} (${license ?? "see below"})`, ...texts].join("\n\n");
}

/** `collect` goes into the build and into that of each worker, and `write` after it into the build alone. */
export function licences(): { collect: () => Plugin; write: () => Plugin } {
  const folders = new Set<string>();
  return {
    collect: () => ({
      name: "collect-licences",
      generateBundle(_, bundle) {
        for (const output of Object.values(bundle))
          for (const id of output.type === "chunk" ? output.moduleIds : output.originalFileNames) {
            const folder = packageFolder(id);
            if (folder) folders.add(resolve(folder));
          }
      },
    }),
    write: () => ({
      name: "write-licences",
      generateBundle() {
        const bundled = [...new Set([...folders].map(licenceOf))].toSorted();
        // Some static hosts name no encoding, and a browser then goes by this mark.
        const source = `\uFEFFÉtabli's licence, then those of all that this build bundles.\n\n${[licenceOf("."), ...bundled].join("\n\n\n")}\n`;
        this.emitFile({ type: "asset", fileName: "LICENSES.txt", source });
      },
    }),
  };
}
