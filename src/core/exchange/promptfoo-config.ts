// A lab made of a promptfooconfig.yaml: a variant for each prompt, and a case for each test.
import { stringify } from "yaml";
import {
  asList,
  asObject,
  asText,
  fromPointer,
  isObject,
  jsonText,
  own,
  parseJson,
  plain,
  valueAt,
  type Json,
  type JsonObject,
} from "../base/json";
import { LIMITS } from "../base/limits";
import { attempt, fail } from "../base/problem";
import { freeName, shorten, slug } from "../base/text";
import { CASES_EXTENSIONS, parseRows } from "../cases/case-files";
import { promptfooTest, testInRow } from "../cases/promptfoo-tests";
import { fill, placeholdersIn, RESERVED_NAMES } from "../cases/variables";
import { asTyped } from "../cases/yaml-rows";
import { cutAtHash, forYaml, isYaml, parseDataFile, parseYamlFile } from "../files/document";
import { Field } from "../files/field";
import { checkSizes, extensionOf, labPath, readFile, type FileSource } from "../files/files";
import { stemOf } from "../lab/course";
import type { LabFiles } from "../lab/lab-files";
import { FROM_PROMPTFOO, LAB_VERSION } from "../lab/manifest";
import { innerPath, innerSchema } from "../schema/wrapped";

const MANIFEST = "promptfoo.lab.yaml";
const FILE = "file://";
const SETTINGS = new Map([
  ["temperature", "temperature"],
  ["seed", "seed"],
  ["max_tokens", "maxTokens"],
]);

export const isPromptfooConfig = (path: string): boolean => /(^|[/\\])promptfooconfig[^/\\]*\.ya?ml$/i.test(path);
export const readsAsPromptfoo = (text: string): boolean =>
  /^prompts *:/m.test(text) && /^(tests|providers) *:/m.test(text);

/** A reader of the configuration, which notes what it cannot take over. */
function configReader(source: FileSource, root: Json) {
  const leftOut: string[] = [];
  const leave = (what: string): never[] => (leftOut.push(shorten(what, 60)), []);
  const pathOf = (reference: string) => attempt(() => labPath(reference.replace(FILE, ""))).value ?? "";
  const textOf = (reference: string) => attempt(() => source.read(pathOf(reference))).value;
  /** With each `$ref` to its own parts, and each `file://` to data or text, in its place. */
  function resolved(value: Json, depth = 0): Json {
    const target = asText(own(value, "$ref"));
    if (depth > LIMITS.jsonDepth || ++steps > MOST_VALUES) return fail({ code: "too-deep", limit: LIMITS.jsonDepth });
    if (target.startsWith("#/")) return resolved(valueAt(root, fromPointer(target)) ?? { type: target }, depth + 1);
    if (Array.isArray(value)) return value.map((item) => resolved(item, depth + 1));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, resolved(member, depth + 1)]));
    const text =
      typeof value === "string" && /^file:\/\/.*\.(txt|md|json|ya?ml)$/i.test(value) ? textOf(value) : undefined;
    if (text === undefined) return value;
    return /\.(txt|md)$/i.test(plain(value)) ? text.trim() : parseDataFile(pathOf(plain(value)), text).value;
  }
  let steps = 0;
  return { leftOut, leave, pathOf, textOf, resolved };
}

const MOST_VALUES = 2_000_000;

type Reader = ReturnType<typeof configReader>;

/** Each as its messages. A text file may hold several, between lines of three dashes. */
function promptsOf(entry: Json, { leave, textOf }: Reader): { label: string; messages: JsonObject[] }[] {
  const written = asText(own(entry, "raw") ?? own(entry, "id") ?? entry);
  const isFile = written.startsWith(FILE) || /^\S+\.(txt|md|j2|json|ya?ml|js|py|ts)(:\w+)?$/.test(written);
  const text = !isFile ? written : /\.(txt|md|j2|json|ya?ml)$/i.test(written) ? textOf(written) : undefined;
  if (!text) return leave(`prompt ${plain(entry)}`);
  const label = asText(own(entry, "label")) || (isFile ? stemOf(written) : "prompt");
  const chat = asList(
    isFile && isYaml(written) ? attempt(() => parseYamlFile(written, text)).value?.value : parseJson(text),
  ).map(asObject);
  if (chat.length > 0)
    return chat.at(-1)?.role === "user" && chat.every(({ content }) => typeof content === "string")
      ? [{ label, messages: chat }]
      : leave(`prompt ${label}`);
  return (written.endsWith(".txt") ? text.split(/^---\s*$/m) : [text])
    .filter((content) => content.trim() !== "")
    .map((content) => ({ label, messages: [{ role: "user", content: isFile ? content.trim() : content }] }));
}

const MOST_COMBINATIONS = 1000;

/** promptfoo makes a test of each combination of the lists of texts among its variables. */
function combinations(vars: JsonObject): JsonObject[] {
  return Object.entries(vars).reduce<JsonObject[]>(
    (made, [name, value]) => {
      const values = Array.isArray(value) && typeof value[0] === "string" ? value : [value];
      if (made.length * values.length > MOST_COMBINATIONS) fail({ code: "too-many-cases", limit: MOST_COMBINATIONS });
      return made.flatMap((each) => values.map((one) => ({ ...each, [name]: one })));
    },
    [{}],
  );
}

/** A table's rows are promptfoo's already. */
function testsOf(entry: Json, shared: JsonObject, reader: Reader): JsonObject[] {
  const { leave, textOf, pathOf, resolved } = reader;
  if (typeof entry !== "string") {
    const { vars, assert, ...rest } = asObject(resolved(entry));
    if (typeof vars === "string" || "path" in rest) return leave(`tests ${plain(vars ?? entry)}`);
    return [
      {
        ...rest,
        vars: { ...asObject(shared.vars), ...asObject(vars) },
        assert: [...asList(shared.assert), ...asList(assert)],
      },
    ];
  }
  const [path, text] = [pathOf(entry), CASES_EXTENSIONS.includes(extensionOf(entry)) ? textOf(entry) : undefined];
  if (text === undefined) return leave(`tests ${entry}`);
  const table = parseRows(path, text);
  return table.rows.flatMap(({ values }) =>
    testsOf(
      table.format === "table" || !("vars" in values || "assert" in values) ? testInRow(values) : values,
      shared,
      reader,
    ),
  );
}

/** What the first provider that has it says of sampling, tools and the reply's schema. */
function sharedSettings(
  providers: readonly Json[],
  files: Map<string, string>,
  { leave, resolved }: Reader,
): JsonObject {
  const config = providers.reduceRight<JsonObject>(
    (all, provider) => ({ ...all, ...asObject(own(provider, "config")) }),
    {},
  );
  const defaults: JsonObject = {};
  for (const [key, written] of Object.entries(config)) {
    const value = ["tools", "response_format"].includes(key) ? resolved(written) : written;
    const schema = key === "response_format" && innerPath(value).length > 0 ? innerSchema(value) : undefined;
    if (SETTINGS.has(key) && typeof value === "number") defaults[SETTINGS.get(key)!] = value;
    else if (key === "tools" && Array.isArray(value))
      files.set((defaults.tools = "tools/tools.json"), `${jsonText(value, 2)}\n`);
    else if (schema) {
      files.set((defaults.schema = "schemas/reply.json"), `${jsonText(schema, 2)}\n`);
      defaults.constrain = true;
    } else leave(`config.${key}`);
  }
  return defaults;
}

/** `source` is the configuration's folder. */
export function labFromPromptfoo(source: FileSource, path: string): LabFiles {
  const text = readFile(source, path);
  const root = new Field(parseYamlFile(path, text, asTyped));
  const { description, prompts = [], providers = [], tests = [], defaultTest = {}, ...others } = root.object();
  const reader = configReader(source, root.object());
  const { leftOut, leave } = reader;
  const files = new Map<string, string>();
  const entries = isObject(prompts) ? Object.entries(prompts).map(([id, label]) => ({ id, label })) : [prompts].flat();
  const read = entries.flatMap((entry) => promptsOf(entry, reader));
  for (const { label } of read.splice(LIMITS.variants)) leave(`prompt ${label}`);
  if (read.length === 0) root.at("prompts").fail({ code: "no-prompts", leftOut });

  const names: string[] = [];
  const variants = read.map(({ label, messages }) => {
    const name = freeName(slug(label).slice(0, 40) || "prompt", (taken) => names.includes(taken));
    const system = messages[0]?.role === "system" ? messages[0] : undefined;
    const examples = messages.slice(Number(Boolean(system)), -1);
    const file = (folder: string, extension: string, content: string) => (
      files.set(`${folder}/${name}.${extension}`, content),
      `${folder}/${name}.${extension}`
    );
    names.push(name);
    return {
      name,
      prompt: file("prompts", "txt", asText(system?.content)),
      message: file("messages", "txt", asText(messages.at(-1)?.content)),
      ...(examples.length > 0 && { examples: file("prompts", "json", `${jsonText(examples, 2)}\n`) }),
    };
  });

  const { vars, assert, ...sharedOptions } = asObject(reader.resolved(defaultTest));
  const templates = read.flatMap(({ messages }) => messages.map(({ content }) => asText(content))).join("\n");
  const given = [tests].flat().flatMap((entry) => testsOf(entry, { vars: vars ?? {}, assert: assert ?? [] }, reader));
  const known = new Set(given.flatMap((test) => Object.keys(asObject(test.vars))));
  const variables = [...new Set(placeholdersIn(templates).map(({ name }) => name))].filter(
    (name) => !RESERVED_NAMES.includes(name) && (known.has(name) || !name.includes(".")),
  );
  for (const name of variables) if (!known.has(name) && given.length > 0) leave(`{{${name}}}, which no test has`);
  const isIndirect = (test: JsonObject) =>
    Object.values(asObject(test.vars))
      .flat()
      .some((value) => asText(value).startsWith(FILE));
  if (given.some(isIndirect)) leave("tests whose vars come from code or media");
  const rows = given
    .filter((test) => !isIndirect(test))
    .flatMap((test) => combinations(asObject(test.vars)).map((values) => promptfooTest({ ...test, vars: values })))
    .map(({ vars: values, ...row }, index) => ({
      ...(variables.length === 0 && { input: `test ${index + 1}` }),
      vars: Object.fromEntries(variables.map((name) => [name, own(values, name) ?? ""])),
      expect: {},
      ...row,
    }));
  files.set("cases.jsonl", rows.map((row) => `${jsonText(row)}\n`).join(""));

  const unfilled = fill(templates, Object.fromEntries(variables.map((name) => [name, ""])));
  for (const [logic] of unfilled.matchAll(/\{\{.*?\}\}|\{%.*?%\}/g)) leave(logic);
  for (const provider of [providers].flat())
    leave(`provider ${asText(own(provider, "id") ?? provider) || Object.keys(asObject(provider)).join()}`);
  const defaults = sharedSettings([providers].flat(), files, reader);
  for (const key of Object.keys(sharedOptions)) leave(`defaultTest.${key}`);
  for (const key of Object.keys(others)) if (key !== "assertionTemplates") leave(key);
  for (const cut of cutAtHash(path, text)) if (cut.code === "cut-at-hash") leave(cut.cut);
  const manifest = {
    version: LAB_VERSION,
    title: asText(description).trim() || "promptfoo",
    cases: "cases.jsonl",
    ...(variables.length > 0 && { variables }),
    ...(Object.keys(defaults).length > 0 && { defaults }),
    variants,
    [FROM_PROMPTFOO]: [...new Set(leftOut)],
  };
  files.set(MANIFEST, stringify(manifest, forYaml, { lineWidth: 0 }));
  checkSizes(files);
  return { manifest: MANIFEST, files };
}
