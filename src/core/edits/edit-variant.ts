// Edits of the files behind one variant, which other variants may share.
import { stringify } from "yaml";
import { asList, asObject, asText, isObject, parseJson, valueAt, type Json } from "../base/json";
import { freeName } from "../base/text";
import { isYaml, parseDataFile } from "../files/document";
import { withValue } from "../files/document-edit";
import { extensionOf } from "../files/files";
import { overlaidDescription } from "../lab/describe";
import { AGENTS_FILE, filesOf, findVariant, hasAgentsFile, type LabFiles } from "../lab/lab-files";
import type { FileKey } from "../lab/manifest";
import { RUNNER_KEYS, toolEntries, toolListsIn, type ToolEntry, type WrittenKind } from "../lab/tools-file";
import { freePath, setVariantKey, withFile } from "./edit";
import { withoutOrphans } from "./references";

export type VariantChange =
  | { type: "file"; key: FileKey; text: string }
  /** `path` leads into the `describe` file. With no value, the tool is as it comes again. */
  | { type: "describe"; path: string[]; value: Json | undefined }
  | { type: "add-tool"; name: string }
  | { type: "remove-tool"; tool: number }
  | { type: "tool-key"; tool: number; key: string; value: Json | undefined }
  | { type: "tool-parameters"; tool: number; text: string }
  | { type: "tool-runner"; tool: number; kind: WrittenKind }
  | { type: "tool-script"; tool: number; text: string };

export interface VariantEdit {
  lab: LabFiles;
  /** The shared files that this variant now has copies of, and who still uses them. */
  copied: string[];
  sharedWith: string[];
}

const NEW_FILES: Record<FileKey, [folder: string, extension: string]> = {
  prompt: ["prompts", "txt"],
  message: ["messages", "txt"],
  instructions: ["instructions", "md"],
  examples: ["prompts", "json"],
  schema: ["schemas", "json"],
  grammar: ["schemas", "gbnf"],
  tools: ["tools", "yaml"],
  describe: ["tools", "yaml"],
};
const NEW_PARAMETERS = {
  type: "object",
  properties: { text: { type: "string", description: "" } },
  required: ["text"],
};
const NEW_SCRIPT = "export default function (args, { notes, state }) {\n  return args.text;\n}\n";

/** Removing a tool's last key removes the tool's entry too. */
function withOverlay(file: string, text: string, path: string[], value: Json | undefined): string {
  const isEmpty = /^\s*(\{\s*\}\s*)?$/.test(text);
  if (isEmpty && value === undefined) return text;
  if (isEmpty && isYaml(file))
    return stringify(
      path.reduceRight<unknown>((inner, key) => ({ [key]: inner }), value),
      { lineWidth: 0 },
    );
  const written = isEmpty ? {} : parseDataFile(file, text).value;
  if (value !== undefined) return withValue(file, isEmpty ? "{}" : text, path, value);
  if (valueAt(written, path) === undefined) return text;
  const isLast = path.length > 1 && Object.keys(asObject(valueAt(written, path.slice(0, -1)))).length === 1;
  return isLast ? withOverlay(file, text, path.slice(0, -1), undefined) : withValue(file, text, path, undefined);
}

/** Applies a change. A shared file is copied first, unless `changeForAll` says that the user chose otherwise. */
export function editVariant(
  start: LabFiles,
  name: string,
  change: VariantChange,
  changeForAll: (path: string) => boolean,
): VariantEdit {
  let lab = start;
  const copied: string[] = [];
  const sharedWith = new Set<string>();
  const { spec, all } = findVariant(start, name);

  /** Where to write what is now at `path`. */
  function writable(path: string | undefined, [folder, extension]: readonly [string, string], stem: string): string {
    if (path === undefined) return freePath(lab, folder, stem, extension);
    const others = all.filter((other) => other !== spec && filesOf(start, other).includes(path));
    if (others.length === 0 || changeForAll(path)) return path;
    copied.push(path);
    for (const other of others) sharedWith.add(other.name);
    return freePath(lab, folder, stem, extensionOf(path) || extension);
  }

  function writeFile(key: FileKey, text: string): void {
    const isFirstOfItsKind = key === "instructions" && !spec.files[key] && !hasAgentsFile(lab);
    const path = isFirstOfItsKind
      ? AGENTS_FILE
      : writable(spec.files[key], NEW_FILES[key], key === "describe" ? `${name}-describe` : name);
    lab = withFile(lab, path, text);
    if (path !== spec.files[key]) lab = setVariantKey(lab, name, key, path);
    // Whoever adds a schema expects the reply to follow it. With a grammar, that already holds the reply.
    const isFirstSchema = key === "schema" && spec.files.schema === undefined && text.trim() !== "";
    if (isFirstSchema && spec.files.grammar === undefined) lab = setVariantKey(lab, name, "constrain", true);
  }

  if (change.type === "file" || change.type === "describe") {
    if (change.type === "file") writeFile(change.key, change.text);
    else {
      const file = spec.files.describe ?? "new.yaml";
      writeFile(
        "describe",
        withOverlay(file, lab.files.get(spec.files.describe ?? "") ?? "", change.path, change.value),
      );
    }
    return { lab, copied, sharedWith: [...sharedWith] };
  }

  const toolsFile = spec.files.tools ?? "new.yaml";
  const toolsBefore = lab.files.get(spec.files.tools ?? "")?.trim() ? lab.files.get(toolsFile)! : "[]\n";
  let toolsText = toolsBefore;
  const entries = toolEntries(toolsFile, toolsText);
  const set = (tool: ToolEntry, key: string, value: Json | undefined) => {
    if (value !== undefined || tool.at(key).value !== undefined)
      toolsText = withValue(toolsFile, toolsText, tool.at(key).path, value);
  };

  function writeScript(tool: ToolEntry, text: string): void {
    const old = tool.at("run").optional((field) => field.filePath()) ?? undefined;
    const path = writable(old, ["tools", "js"], tool.at("name").text());
    lab = withFile(lab, path, text);
    if (path !== old) set(tool, "run", path);
  }

  /** A description that a `describe` file lays over the tool is the one that the model reads, so that one is edited. */
  function setKey(tool: ToolEntry, key: string, value: Json | undefined): void {
    const [file = "", toolName] = [spec.files.describe, asText(tool.at("name").value)];
    const overlay = lab.files.get(file) ?? "";
    if (key !== "description" || overlaidDescription(file, overlay, toolName) === null) return set(tool, key, value);
    writeFile("describe", withValue(file, overlay, [toolName, key], value));
  }

  function setRunner(tool: ToolEntry, kind: WrittenKind): void {
    for (const key of RUNNER_KEYS) set(tool, key, undefined);
    if (kind === "builtin") set(tool, "builtin", "search_notes");
    if (kind === "result") set(tool, "result", "");
    if (kind !== "script") return;
    // A script that the tool had before is still there, so that switching back loses nothing.
    const left = freePath({ manifest: lab.manifest, files: new Map() }, "tools", tool.at("name").text(), "js");
    if (lab.files.has(left) && !all.some((other) => filesOf(lab, other).includes(left))) set(tool, "run", left);
    else writeScript(tool, NEW_SCRIPT);
  }

  if (change.type === "add-tool") {
    const toolName = freeName(change.name, (taken) => entries.some((entry) => entry.at("name").value === taken), "_");
    const list = toolListsIn(toolsFile, toolsText).lists.at(-1);
    const run = freePath(lab, "tools", toolName, "js");
    lab = withFile(lab, run, NEW_SCRIPT);
    toolsText = withValue(toolsFile, toolsText, [...(list?.path ?? []), asList(list?.value).length], {
      name: toolName,
      description: "",
      run,
      parameters: NEW_PARAMETERS,
    });
  } else {
    const tool = entries[change.tool]!;
    if (change.type === "remove-tool") toolsText = withValue(toolsFile, toolsText, tool.entry.path, undefined);
    if (change.type === "tool-key") setKey(tool, change.key, change.value);
    if (change.type === "tool-runner") setRunner(tool, change.kind);
    if (change.type === "tool-script") writeScript(tool, change.text);
    if (change.type === "tool-parameters") {
      // Half-typed parameters are kept as text.
      const parsed = parseJson(change.text);
      set(tool, "parameters", isObject(parsed) ? parsed : change.text);
    }
  }
  if (toolsText !== toolsBefore) writeFile("tools", toolsText);
  if (change.type === "remove-tool") lab = withoutOrphans(lab, filesOf(start, spec));
  return { lab, copied, sharedWith: [...sharedWith] };
}
