// Writing servers into the manifest.
import { asObject, own, sameJson, type JsonObject } from "../base/json";
import { manifestOf, writtenManifest, type LabFiles } from "../lab/lab-files";
import { setOffered, withManifestValue } from "./edit";
import type { ImportedServer } from "./server-entry";

/** No other host has these, so their absence from a paste says nothing. */
const OUR_KEYS = ["reset", "legacy"];

export const writtenServers = (lab: LabFiles): JsonObject => asObject(own(writtenManifest(lab), "mcpServers"));

/** Writes only the keys that differ, so that the others keep their comments. */
export function withServer(lab: LabFiles, name: string, entry: JsonObject): LabFiles {
  const before = own(writtenServers(lab), name);
  if (!before) return withManifestValue(lab, ["mcpServers", name], entry);
  return Object.keys({ ...entry, ...asObject(before) })
    .filter((key) => !sameJson(own(before, key), own(entry, key)))
    .reduce((next, key) => withManifestValue(next, ["mcpServers", name, key], own(entry, key)), lab);
}

/** Each replaces the server of its name. One new server is added to be tried; of a host's whole list, the user picks. */
export function withPastedServers(start: LabFiles, servers: readonly ImportedServer[]): LabFiles {
  let lab = start;
  for (const { name, entry, isDisabled } of servers) {
    const before = own(writtenServers(start), name);
    const kept = Object.entries(asObject(before)).filter(([key]) => OUR_KEYS.includes(key));
    lab = withServer(lab, name, { ...Object.fromEntries(kept), ...entry });
    if (isDisabled ? before : !before && servers.length === 1)
      for (const variant of manifestOf(start).variants) lab = setOffered(lab, variant.name, name, !isDisabled);
  }
  return lab;
}
