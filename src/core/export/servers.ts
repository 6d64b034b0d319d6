// A variant's MCP servers, as its exported program starts them.
import { asObject, type JsonObject } from "../base/json";
import { attempt } from "../base/problem";
import { parseDataFile } from "../lab/document";
import { Field } from "../lab/field";
import { readFile, type FileSource } from "../lab/files";
import { importServer } from "../lab/import-servers";
import type { VariantSpec } from "../lab/manifest";
import { notePath } from "../lab/notes";
import { readServer, withoutSecretDefaults, type ServerConfig } from "../lab/server-config";
import { serverFiles } from "../lab/server-files";
import type { OwnCommand } from "../lab/share/served";
import type { Variant } from "../lab/variant";
import { launchOf } from "./hosts";

/** The lab's own files go here, where none can replace one of the program's. */
const FOLDER = "servers";

/** A key that was typed into the lab becomes a variable. */
function withoutSecrets(name: string, config: ServerConfig): ServerConfig {
  const { legacy: _legacy, ...given } = withoutSecretDefaults(config);
  const { entry } = importServer(
    name,
    "url" in given ? given : { command: given.command, args: given.args, env: given.env },
  );
  return readServer(new Field({ value: entry, placeOf: () => ({ file: name }) }));
}

export function serverEntries({ servers }: VariantSpec, own: OwnCommand): JsonObject[] {
  return servers.map(({ name, config }): JsonObject => {
    const safe = withoutSecrets(name, config);
    if ("url" in safe) return { name, url: safe.url, headers: safe.headers };
    const { command, args, env } = safe;
    const cwd = `${FOLDER}/${"cwd" in config ? config.cwd : ""}`;
    return { name, ...launchOf(command === "etabli" ? own : [command], args), env, cwd };
  });
}

/** Their scripts with what those import, and the notes, which a server may well be given. */
export function filesOfServers(source: FileSource, spec: VariantSpec, notes: string | null): [string, string][] {
  const commands = spec.servers.flatMap(({ config }) => ("url" in config ? [] : [config]));
  if (commands.length === 0) return [];
  const paths = [...commands.flatMap((config) => serverFiles(source, config)), ...(notes ? source.list(notes) : [])];
  const found = ["package.json", ...paths].flatMap((path): [string, string][] => {
    const text = attempt(() => source.read(path)).value;
    return text === undefined ? [] : [[path, text]];
  });
  // These make each working folder exist, and keep the program's own package.json from deciding how a script is read.
  const markers = commands.map(({ cwd }): [string, string] => [notePath(cwd, ".keep"), ""]);
  return [["package.json", "{}\n"], ...markers, ...found].map(([path, text]) => [`${FOLDER}/${path}`, text!]);
}

/** The variant's own tools have their wording already. */
export function serverWording(source: FileSource, { files }: VariantSpec, own: Variant["tools"]): JsonObject {
  const text = files.describe === undefined ? "" : readFile(source, files.describe);
  const wording = text.trim() === "" ? {} : asObject(parseDataFile(files.describe!, text).value);
  return Object.fromEntries(Object.entries(wording).filter(([key]) => own.every(({ name }) => name !== key)));
}
