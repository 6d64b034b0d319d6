// The files of the lab that an exported program's servers need.
import { attempt } from "../base/problem";
import { folderOf, isPrivate, joinPath, nameOf, normalPath, type FileSource } from "../files/files";
import type { VariantSpec } from "../lab/manifest";
import { isFromRoot, scriptsOf, type Command, type ServerConfig } from "../lab/server-config";
import { BASE64, broughtFiles, serverFiles } from "../lab/server-files";
import { caveat, type Caveat } from "./caveats";
import { json } from "./json-file";
import { foldersDownTo, modulesOf, npmPackages, PACKAGE_LISTS, withoutLogins } from "./server-packages";
import { SERVERS_FOLDER, serverVariables } from "./servers";

const textAt = (source: FileSource, path: string) => attempt(() => source.read(path)).value;
const filesIn = (source: FileSource, folder: string) => attempt(() => source.list(folder)).value ?? [];

/** The paths in the lab that these words of a command may stand for. */
const pathsOf = ({ cwd }: Command, words: readonly string[]): string[] =>
  words.flatMap((word) =>
    /^([/\\]|$)/.test(word) ? [] : (attempt(() => normalPath(joinPath(cwd, word))).value ?? []),
  );

/** A server's scripts with what those import, the lists of their packages, and the notes that it may be given. */
function neededBy(source: FileSource, config: Command & ServerConfig, notes: string | null): string[] {
  const scripts = serverFiles(source, config);
  const folders = scripts.length > 0 ? [config.cwd, ...scripts.map(folderOf)].flatMap(foldersDownTo) : [];
  const lists = folders.flatMap((folder) => PACKAGE_LISTS.map((name) => joinPath(folder, name)));
  const served = config.command === "etabli" ? pathsOf(config, [config.env.NOTES_DIR ?? ""]) : [];
  const noteFolders = [notes, ...served].filter((folder): folder is string => Boolean(folder) && !isPrivate(folder!));
  return [...scripts, ...lists, ...noteFolders.flatMap((folder) => filesIn(source, folder))];
}

/** What a command names in the lab and does not get. It may hold keys, so it is the user who copies it. */
function missingFrom(source: FileSource, config: Command, copied: ReadonlyMap<string, string>): string[] {
  const words = [config.command, ...config.args, ...Object.values(config.env)];
  return pathsOf(config, words).filter((path) => {
    if (isPrivate(path)) return /^(\.venv|\.env|node_modules)\b/.test(path);
    const files = textAt(source, path) === undefined ? filesIn(source, path) : [path];
    return path !== "" && files.some((file) => !copied.has(file));
  });
}

export const isPython = ({ command, args }: Command): boolean =>
  /^(python|py$)/.test(nameOf(command)) || [command, ...args].some((word) => word.endsWith(".py"));

/** The files of `servers/`, by their path from the program. */
export function serversFolder(source: FileSource, spec: VariantSpec, notes: string | null) {
  const commands = spec.servers.flatMap(({ name, config }) => ("url" in config ? [] : [{ name, ...config }]));
  const files = new Map<string, string>();
  const withLogins: string[] = [];
  for (const path of commands.flatMap((config) => [
    ...neededBy(source, config, notes),
    ...broughtFiles(source, config.name),
  ])) {
    const text = textAt(source, path);
    if (text === undefined) continue;
    files.set(path, PACKAGE_LISTS.includes(nameOf(path)) ? withoutLogins(text) : text);
    if (files.get(path) !== text) withLogins.push(path);
  }
  const { dependencies, unlisted, local } = npmPackages(files);
  const serversWhere = (holds: (config: Command & ServerConfig) => boolean) =>
    commands.filter(holds).map(({ name }) => name);
  const ours = serversWhere(({ command }) => command === "etabli");
  const pythonServers = serversWhere(isPython);
  const packed = [...files.keys()].flatMap((path) => (path.endsWith(BASE64) ? [path.slice(0, -BASE64.length)] : []));
  const caveats: Caveat[] = [
    ...caveat(
      "variables",
      serverVariables(spec).flatMap(({ name, hasDefault }) => (hasDefault ? [] : [name])),
    ),
    ...caveat("needsEtabli", ours),
    ...caveat(
      "serverFiles",
      serversWhere((config) => scriptsOf(config).length > 0),
    ),
    ...caveat("missingFiles", [
      ...new Set([...commands.flatMap((config) => missingFrom(source, config, files)), ...packed]),
    ]),
    ...caveat("pythonServers", pythonServers),
    ...caveat("unlistedPackages", unlisted),
    ...caveat("localPackages", local),
    ...caveat("logins", withLogins),
    ...caveat(
      "unusableTools",
      spec.servers.map(({ name }) => name).filter((name) => !ours.includes(name)),
    ),
  ];
  for (const [path, text] of files) if (nameOf(path) === "package.json") files.set(path, json(modulesOf(text)));
  // These make each working folder exist, and keep the program's own package.json from deciding how a script is read.
  for (const { cwd } of commands) {
    if (!isFromRoot(cwd)) files.set(joinPath(cwd, ".keep"), "");
    files.set("package.json", json({ ...modulesOf(files.get("package.json") ?? ""), dependencies }));
  }
  return {
    files: Object.fromEntries([...files].map(([path, text]) => [`${SERVERS_FOLDER}/${path}`, text])),
    hasPackages: Object.keys(dependencies).length > 0,
    hasPython: pythonServers.length > 0,
    caveats,
  };
}
