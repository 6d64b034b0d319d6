// A variant's MCP servers, as its exported program starts them.
import { asObject, type JsonObject } from "../base/json";
import { withoutHomes } from "../edits/for-sharing";
import { withoutSecrets } from "../edits/typed-secrets";
import type { OwnCommand } from "../exchange/served";
import { parseDataFile } from "../files/document";
import { readFile, type FileSource } from "../files/files";
import type { VariantSpec } from "../lab/manifest";
import { isFromRoot, variablesOf } from "../lab/server-config";
import { launchOf } from "./hosts";

/** The lab's own files go here, where none can replace one of the program's. */
export const SERVERS_FOLDER = "servers";

export function serverEntries({ servers }: VariantSpec, own: OwnCommand): JsonObject[] {
  return servers.map(({ name, config }): JsonObject => {
    const safe = withoutSecrets(name, config);
    const common = { name, ...(config.legacy && { legacy: true }) };
    if ("url" in safe) return { ...common, url: safe.url, headers: safe.headers };
    const { command, args, env, cwd: folder } = safe;
    const cwd = isFromRoot(folder) ? folder : `${SERVERS_FOLDER}/${folder}`;
    return withoutHomes({ ...common, ...launchOf(command === "etabli" ? own : [command], args), env, cwd });
  });
}

export const serverVariables = ({ servers }: VariantSpec) =>
  servers.flatMap(({ name, config }) => variablesOf(withoutHomes(withoutSecrets(name, config))));

/** The variant's own tools have their wording already. A program stands in for no tool. */
export function serverWording(source: FileSource, { files }: VariantSpec, ownNames: readonly string[]): JsonObject {
  const text = files.describe === undefined ? "" : readFile(source, files.describe);
  const wording = text.trim() === "" ? {} : asObject(parseDataFile(files.describe!, text).value);
  const entries = Object.entries(wording).map(([key, entry]) => {
    const { result: _result, ...words } = asObject(entry);
    return [key, words] as const;
  });
  return Object.fromEntries(entries.filter(([key]) => !ownNames.includes(key)));
}
