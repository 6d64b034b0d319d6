// The files of a lab that a server's process is made of.
import { attempt } from "../base/problem";
import { extensionOf, folderOf, joinPath, labPath, type FileSource } from "../files/files";
import { scriptsOf, type ServerConfig } from "./server-config";

const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"'\n]+)["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+(\.?[\w.]*)[ \t]+)?import[ \t]+\(?([\w., \t]+)/gm;

/** Where what a script imports may be, from its own folder. */
function importedBy(path: string, text: string): string[] {
  if (extensionOf(path) !== "py")
    return [...text.matchAll(JS_IMPORT)].flatMap(([, name]) =>
      ["", ".js", ".ts", "/index.js"].map((end) => name + end),
    );
  return [...text.matchAll(PYTHON_IMPORT)]
    .flatMap(([, from = "", names = ""]) => [
      from,
      ...names.split(",").map((name) => `${from}.${name.trim().split(/\s/, 1).join()}`),
    ])
    .map((module) => module.split(".").filter(Boolean).join("/"))
    .flatMap((module) => (module === "" ? [] : [`${module}.py`, `${module}/__init__.py`]));
}

/** Its scripts, whether or not they exist, and then what they import. */
export function serverFiles(source: FileSource, config: ServerConfig): string[] {
  const textOf = (path: string) => attempt(() => source.read(path)).value;
  const paths = scriptsOf(config);
  for (const path of paths) {
    for (const name of importedBy(path, textOf(path) ?? "")) {
      const found = attempt(() => labPath(joinPath(folderOf(path), name))).value;
      if (found !== undefined && !paths.includes(found) && textOf(found) !== undefined) paths.push(found);
    }
  }
  return paths;
}
