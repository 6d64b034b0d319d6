// Keys that were typed straight into a manifest. What leaves this computer has a variable in the place of each.
import { own, sameJson } from "../base/json";
import { attempt } from "../base/problem";
import { Field } from "../files/field";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { readServer, withoutSecretDefaults, type ServerConfig } from "../lab/server-config";
import { withManifestValue } from "./edit";
import { importServer } from "./import-servers";

/** It has neither `cwd` nor `legacy` of the original. */
export function withoutSecrets(name: string, config: ServerConfig): ServerConfig {
  const { legacy: _legacy, ...given } = withoutSecretDefaults(config);
  const { entry } = importServer(
    name,
    "url" in given ? given : { command: given.command, args: given.args, env: given.env },
  );
  return readServer(new Field({ value: entry, placeOf: () => ({ file: name }) }));
}

/** The same object if it has none. */
export function withoutTypedSecrets(start: LabFiles): LabFiles {
  let lab = start;
  for (const [name, config] of Object.entries(attempt(() => manifestOf(start).servers).value ?? {})) {
    const safe = withoutSecrets(name, config);
    for (const key of ["url", "headers", "command", "args", "env"])
      if (!sameJson(own({ ...safe }, key), own({ ...config }, key)))
        lab = withManifestValue(lab, ["mcpServers", name, key], own({ ...safe }, key));
  }
  return lab;
}
