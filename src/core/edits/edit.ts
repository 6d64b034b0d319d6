// Edits of a lab as a whole and of its list of variants. Each takes files and gives new files.
import { asList, asObject, own, sameJson, valueAt, type Json, type JsonPath } from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, fail } from "../base/problem";
import { fileStem, freeName } from "../base/text";
import { withValue } from "../files/document-edit";
import { findVariant, manifestOf, manifestText, writtenManifest, type LabFiles } from "../lab/lab-files";
import { DEFAULT_SETTINGS, LAB_VERSION } from "../lab/manifest";

export function withFile(lab: LabFiles, path: string, text: string | null): LabFiles {
  const files = new Map(lab.files);
  if (text === null) files.delete(path);
  else files.set(path, text);
  return { ...lab, files };
}

export const withManifestValue = (lab: LabFiles, path: JsonPath, value: Json | undefined): LabFiles =>
  withFile(lab, lab.manifest, withValue(lab.manifest, manifestText(lab), path, value));

export function freePath(lab: LabFiles, folder: string, name: string, extension: string): string {
  const pathOf = (stem: string) => `${folder && `${folder}/`}${stem}.${extension}`;
  // Windows and macOS ignore letter case.
  const taken = new Set([...lab.files.keys(), ...(lab.neighbours ?? [])].map((path) => path.toLowerCase()));
  return pathOf(freeName(fileStem(name) || "untitled", (stem) => taken.has(pathOf(stem))));
}

/** Writes the key only where it differs from what the variant would inherit. */
export function setVariantKey(lab: LabFiles, name: string, key: string, value: Json): LabFiles {
  const inherited = own(own(writtenManifest(lab), "defaults"), key) ?? own({ ...DEFAULT_SETTINGS }, key) ?? null;
  return withManifestValue(
    lab,
    ["variants", findVariant(lab, name).index, key],
    sameJson(value, inherited) ? undefined : value,
  );
}

/** Offers a server's tools to a variant, or stops doing so. */
export function setOffered(lab: LabFiles, variant: string, server: string, isOffered: boolean): LabFiles {
  const others = findVariant(lab, variant).spec.servers.flatMap(({ name }) => (name === server ? [] : [name]));
  const names = isOffered ? [...others, server] : others;
  return setVariantKey(lab, variant, "servers", names.length > 0 ? names : null);
}

export function removeServer(start: LabFiles, server: string): LabFiles {
  const written = writtenManifest(start);
  const holders: JsonPath[] = [
    ["defaults"],
    ...asList(own(written, "variants")).map((_, index) => ["variants", index]),
  ];
  const lab = holders.reduce((next, holder) => {
    const names = asList(valueAt(written, [...holder, "servers"]));
    const others = names.filter((name) => name !== server);
    const value = others.length > 0 || own(own(written, "defaults"), "servers") ? others : undefined;
    return others.length < names.length ? withManifestValue(next, [...holder, "servers"], value) : next;
  }, start);
  const isLast = Object.keys(asObject(own(written, "mcpServers"))).length === 1;
  return withManifestValue(lab, isLast ? ["mcpServers"] : ["mcpServers", server], undefined);
}

/** A copy of a variant, or with `blank` a new one on the lab's defaults. Either has a prompt file of its own. */
export function addVariant(
  lab: LabFiles,
  from: string,
  wanted: string,
  blank: boolean,
): { lab: LabFiles; name: string } {
  const { spec, index, all } = findVariant(lab, from);
  if (all.length >= LIMITS.variants) fail({ code: "too-many-variants", limit: LIMITS.variants });
  const name = freeName(wanted, (taken) => all.some((other) => other.name === taken));
  const prompt = freePath(lab, "prompts", name, "txt");
  const written = blank ? {} : asObject(asList(own(writtenManifest(lab), "variants"))[index]);
  const text = blank ? "" : (lab.files.get(spec.files.prompt ?? "") ?? "");
  return {
    lab: withManifestValue(withFile(lab, prompt, text), ["variants", all.length], { ...written, name, prompt }),
    name,
  };
}

/** The lab's cases file, which is created if it has none. */
export function withCasesFile(lab: LabFiles): { lab: LabFiles; path: string } {
  const { cases } = manifestOf(lab);
  if (cases !== null) return { lab, path: cases };
  const path = freePath(lab, "", "cases", "jsonl");
  return { lab: withManifestValue(withFile(lab, path, ""), ["cases"], path), path };
}

export function blankLab(title: string, variant = "first"): LabFiles {
  const manifest = "lab.lab.yaml";
  const prompt = `prompts/${fileStem(variant)}.txt`;
  const text = `version: ${LAB_VERSION}\ntitle: ${JSON.stringify(title)}\ncases: cases.jsonl\nvariants:\n  - { name: ${variant}, prompt: ${prompt} }\n`;
  return {
    manifest,
    files: new Map([
      [manifest, text],
      ["cases.jsonl", ""],
      [prompt, ""],
    ]),
  };
}

/** Undefined if the manifest cannot be read. */
export const titleOf = (lab: LabFiles): string | undefined => attempt(() => manifestOf(lab).title).value;
