// The files of a lab that a server's process is made of.
import { attempt } from "../base/problem";
import { slug } from "../base/text";
import {
  extensionOf,
  folderOf,
  isTextFile,
  joinPath,
  labPath,
  nameOf,
  normalPath,
  type FileSource,
} from "../files/files";
import { isSecretName } from "./secrets";
import { scriptsOf, type ServerConfig } from "./server-config";

const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*["'](\.{1,2}\/[^"'\n]+)["']/g;
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+\(?([\w., \t]+)/gm;

/** A lab's files are text, so a binary file travels under its name with this added. */
export const BASE64 = ".base64";
export const BROUGHT_FOLDER = "servers";

/** The ways from a Python file to the folders that its imports start from: its own, above its package, and `src`. */
function pythonRoots(folder: string, has: (path: string) => boolean): string[] {
  let up = "";
  for (let each = folder; each !== "" && has(`${each}/__init__.py`); each = folderOf(each)) up += "../";
  return ["", up || "src/"];
}

/** Where what a script imports may be, from its own folder. */
function importedBy(path: string, text: string, has: (path: string) => boolean): string[] {
  if (extensionOf(path) !== "py")
    return [...text.matchAll(JS_IMPORT)].flatMap(([, name = ""]) => [
      ...["", ".js", ".ts", "/index.js"].map((end) => name + end),
      name.replace(/js$/, "ts"),
    ]);
  const roots = pythonRoots(folderOf(path), has);
  return [...text.matchAll(PYTHON_IMPORT)]
    .flatMap(([, from = "", names = ""]) => {
      const starts = from.startsWith(".") ? ["../".repeat(from.search(/[^.]|$/) - 1)] : roots;
      return [from, ...names.split(",").map((name) => `${from}.${name.trim().split(/\s/, 1).join()}`)]
        .map((module) => module.split(".").filter(Boolean).join("/"))
        .flatMap((module) => (module === "" ? [] : [`${module}.py`, `${module}/__init__.py`]))
        .flatMap((file) => starts.map((start) => start + file));
    })
    .concat("__init__.py");
}

/** The scripts, whether or not they exist, and then what they import. */
export function withImports(scripts: readonly string[], textOf: (path: string) => string | undefined): string[] {
  const has = (path: string) => textOf(path) !== undefined;
  const paths = [...scripts];
  for (const path of paths) {
    for (const name of importedBy(path, textOf(path) ?? "", has)) {
      const found = attempt(() => normalPath(joinPath(folderOf(path), name))).value;
      if (found !== undefined && !paths.includes(found) && has(found)) paths.push(found);
    }
  }
  return paths;
}

export const serverFiles = (source: FileSource, config: ServerConfig): string[] =>
  withImports(scriptsOf(config), (path) => attempt(() => source.read(labPath(path))).value);

export const isSecretFile = (name: string): boolean =>
  /^\.env|\.(env|pem|key|p12|pfx)$|^id_(rsa|ed25519)|^service.?account/i.test(name) ||
  (isSecretName(name) && !/\.([cm]?[jt]s|py|md)$/.test(name));

export const broughtFolder = (server: string): string => `${BROUGHT_FOLDER}/${slug(server) || "server"}`;

/** What is in a server's own folder belongs to the lab, though no command names it: its data, and its project's files. */
export const broughtFiles = (source: FileSource, server: string): string[] =>
  (attempt(() => source.list(broughtFolder(server))).value ?? []).filter(
    (path, _, all) =>
      isTextFile(path) &&
      !isSecretFile(nameOf(path)) &&
      !/\.(sqlite3?|log)$|-(wal|shm|journal)$/.test(path) &&
      !all.includes(path + BASE64),
  );
