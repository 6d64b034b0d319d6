// Keys that were typed straight into a manifest. What leaves this computer has a variable in the place of each.
import { asObject, own, parseJson, sameJson } from "../base/json";
import { attempt } from "../base/problem";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { withoutSecretDefaults, type ServerConfig } from "../lab/server-config";
import { withManifestValue } from "./edit";
import { importServer, serverFrom } from "./server-entry";

export function withoutSecrets(name: string, config: ServerConfig): ServerConfig {
  const given = asObject(parseJson(JSON.stringify({ ...withoutSecretDefaults(config), cwd: undefined })));
  return { ...serverFrom(name, importServer(name, given).entry), ...("cwd" in config && { cwd: config.cwd }) };
}

/** The same object if it has none. */
export function withoutTypedSecrets(start: LabFiles): LabFiles {
  let lab = start;
  for (const [name, config] of Object.entries(attempt(() => manifestOf(start).servers).value ?? {}))
    for (const [key, safe] of Object.entries(withoutSecrets(name, config)))
      if (!sameJson(safe, own({ ...config }, key))) lab = withManifestValue(lab, ["mcpServers", name, key], safe);
  return lab;
}
