// What a server's scripts need to have installed.
import { asObject, asText, parseJson, type JsonObject } from "../base/json";
import { folderOf, nameOf, type Files } from "../files/files";

/** The files that list it. They may be in any folder above a script. */
export const PACKAGE_LISTS = ["package.json", "requirements.txt", "pyproject.toml", "uv.lock"];

const IMPORT =
  /(?:^\s*(?:import|export)\s(?!type\s)(?:[\w\s{},*$]*\bfrom\s*)?|\b(?:require|import)\(\s*)["']([^"'\n]+)/gm;
const PACKAGE = /^(@[\w.-]+\/)?[a-z\d][\w.-]*(?=\/|$)/;
/** A script may import these without `node:`. */
const OF_NODE = `assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns
  domain events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
  stream string_decoder timers tls tty url util v8 vm wasi worker_threads zlib`.split(/\s+/);
const ON_DISK = /^(file:|link:|workspace:|\.{0,2}\/)/;
/** One that comes from a variable may stay. */
const LOGIN = /(?<=https?:\/\/)(?![^/@\s]*\$\{)[^/@\s"']+@/g;

export const withoutLogins = (text: string): string => text.replace(LOGIN, "");

export const foldersDownTo = (folder: string): string[] =>
  folder === "" ? [""] : [...foldersDownTo(folderOf(folder)), folder];

/** Without its `scripts`, which an installation would run. */
export function modulesOf(text: string): JsonObject {
  return Object.fromEntries(Object.entries(asObject(parseJson(text))).filter(([key]) => /^(type|imports)$/.test(key)));
}

/** `unlisted` are imported with no known version. `local` cannot be had from a registry. */
export function npmPackages(files: Files) {
  const listed = (key: string) =>
    [...files]
      .filter(([path]) => nameOf(path) === "package.json")
      .flatMap(([, text]) => Object.entries(asObject(asObject(parseJson(text))[key])))
      .map(([name, version]) => [name, asText(version)] as const);
  const imported = [...files]
    .filter(([path]) => /\.[cm]?[jt]s$/.test(path))
    .flatMap(([, text]) => [...text.matchAll(IMPORT)].flatMap(([, name]) => PACKAGE.exec(name!)?.[0] ?? []))
    .filter((name) => !OF_NODE.includes(name));
  const known = new Map([
    ...listed("devDependencies").filter(([name]) => imported.includes(name)),
    ...listed("dependencies"),
  ]);
  const unlisted = [...new Set(imported)].filter((name) => !known.has(name));
  const local = [...known].flatMap(([name, version]) => (ON_DISK.test(version) ? [name] : []));
  const versions = [...known, ...unlisted.map((name) => [name, "latest"] as const)];
  return { dependencies: Object.fromEntries(versions.filter(([name]) => !local.includes(name))), unlisted, local };
}
