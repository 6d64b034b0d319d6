// A lab made of a promptfooconfig.yaml: a variant for each prompt, and a case for each test.
import { stringify, visit, type Document } from "yaml";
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
import { LEFT_OUT } from "../cases/column-names";
import { isExpanded, logicIn, rendered, TAG } from "../cases/promptfoo-templates";
import { promptfooTest, testInRow } from "../cases/promptfoo-tests";
import { placeholdersIn } from "../cases/variables";
import { cutAtHash, forYaml, isYaml, parseJsonFile, parseYamlFile, type DataFile } from "../files/document";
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

/** To promptfoo, a date with no quotes is no text. As a tag, it is left out with whatever uses it. */
function withoutDates(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (node.type === "PLAIN" && /^\d{4}-\d\d-\d\d($|[T ]\d\d?:\d\d:\d\d)/.test(node.source ?? ""))
        node.value = `{% ${node.source} %}`;
    },
  });
}

const dataIn = (path: string, text: string): DataFile =>
  isYaml(path) ? parseYamlFile(path, text, withoutDates) : parseJsonFile(path, text);

/** A reader of the configuration, which notes what it cannot take over. */
function configReader(source: FileSource, root: Json) {
  const leftOut: string[] = [];
  const leave = (what: string): never[] => (leftOut.push(shorten(what, 60)), []);
  const pathOf = (reference: string) => attempt(() => labPath(reference.replace(FILE, ""))).value ?? "";
  const textOf = (reference: string) => attempt(() => source.read(pathOf(reference))).value;
  /** A variable gets nothing but text. Whether promptfoo fills or trims an assertion's file depends on how it came to it. */
  function loaded(reference: string, keys: readonly string[]): Json {
    const text = /^file:\/\/.*\.(txt|md|json|ya?ml)$/i.test(reference) ? textOf(reference) : undefined;
    if (text === undefined || keys.at(-1) === "vars") return reference;
    const data = () => dataIn(pathOf(reference), text).value;
    if (keys.includes("vars")) return isYaml(reference) ? jsonText(data()) : text.trim();
    if (keys.includes("value") && TAG.test(text)) return reference;
    if (!/\.(txt|md)$/i.test(reference)) return data();
    return keys.includes(FILE) && text !== text.trim() ? reference : text.trim();
  }
  /** With each `$ref` to its own parts, and each `file://` to data or text, in its place. `keys` lead to the value. */
  function resolved(value: Json, keys: readonly string[] = []): Json {
    const target = asText(own(value, "$ref"));
    const inner = (member: Json, key: string) => resolved(member, [...keys, key]);
    if (keys.length > LIMITS.jsonDepth || ++steps > MOST_VALUES) fail({ code: "too-deep", limit: LIMITS.jsonDepth });
    const part = target.startsWith("#/") ? valueAt(root, fromPointer(target)) : undefined;
    if (part !== undefined) return inner(part, "$ref");
    if (Array.isArray(value)) return value.map((item) => inner(item, ""));
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, inner(each, key)]));
    return typeof value === "string" ? loaded(value, keys) : value;
  }
  let steps = 0;
  return { leftOut, leave, pathOf, textOf, resolved };
}

const MOST_VALUES = 2_000_000;

type Reader = ReturnType<typeof configReader>;

type Prompt = { label: string; messages: JsonObject[]; isChat: boolean };

/** promptfoo takes such a text for a list of messages, once its variables are filled. */
const readsAsChat = (text: string): boolean => /^\s*- role:/.test(text) || Array.isArray(parseJson(text));

const isPlainMessage = ({ role, content, ...more }: JsonObject): boolean =>
  ["system", "user", "assistant"].includes(asText(role)) &&
  /^(?!file:\/\/)\s*\S/.test(asText(content)) &&
  Object.keys(more).length === 0;

/** A text file may hold several, between lines of three dashes. */
function promptsOf(entry: Json, { leave, textOf }: Reader): Prompt[] {
  const written = asText(own(entry, "raw") ?? own(entry, "id") ?? entry);
  const isFile = /^(file:\/\/|exec:|(portkey|langfuse|helicone):\/\/)|^\S+\.\w{2,5}(:\w+)?$/.test(written);
  const text = !isFile ? written : /\.(txt|md|j2|json|ya?ml)$/i.test(written) ? textOf(written) : undefined;
  if (!text) return leave(`prompt ${written}`);
  const label = asText(own(entry, "label")) || (isFile ? stemOf(written) : "prompt");
  if (own(entry, "config")) return leave(`prompt ${label}: config`);
  const isText = isFile && written.endsWith(".txt");
  const parts = isText ? text.replaceAll("\r\n", "\n").split(/^[ \t]*---[ \t]*$/m) : [text];
  return parts.flatMap((part) => {
    const content = isText ? part.trim() : part;
    if (content === "") return [];
    const data =
      isFile && isYaml(written) ? (attempt(() => dataIn(written, content).value).value ?? []) : parseJson(content);
    const isChat = data !== undefined || readsAsChat(content);
    const messages = isChat ? asList(data).map(asObject) : [{ role: "user", content }];
    if (messages.at(-1)?.role !== "user" || !messages.every(isPlainMessage)) return leave(`prompt ${label}`);
    const logic = messages.map((message) => logicIn(asText(message.content))).find(Boolean);
    return logic ? leave(`prompt ${label}: ${logic}`) : { label, messages, isChat };
  });
}

const MOST_COMBINATIONS = 1000;

/** promptfoo makes a test of each combination of the lists of texts among its variables. */
function combinations(vars: JsonObject): JsonObject[] {
  return Object.entries(vars).reduce<JsonObject[]>(
    (made, [name, value]) => {
      const values = isExpanded(value) ? value : [value];
      if (made.length * values.length > MOST_COMBINATIONS) fail({ code: "too-many-cases", limit: MOST_COMBINATIONS });
      return made.flatMap((each) => values.map((one) => ({ ...each, [name]: one })));
    },
    [{}],
  );
}

/** `keys` has `file://` for a test that is in a file of its own. */
function testsOf(entry: Json, reader: Reader, keys: string[] = []): JsonObject[] {
  const { leave, textOf, pathOf, resolved } = reader;
  if (typeof entry !== "string") {
    const test = asObject(resolved(entry, keys));
    return isObject(test.vars ?? {}) && !("path" in test) ? [test] : leave(`tests ${plain(test.vars ?? entry)}`);
  }
  const [path, text] = [pathOf(entry), CASES_EXTENSIONS.includes(extensionOf(entry)) ? textOf(entry) : undefined];
  if (text === undefined) return leave(`tests ${entry}`);
  // Our reader of cases keeps `1.50` as it is typed, where promptfoo sends 1.5.
  const rows = isYaml(path)
    ? [dataIn(path, text).value ?? []].flat().map(asObject)
    : parseRows(path, text).rows.map(({ values }) => values);
  return rows.flatMap((row) =>
    isObject(row.vars) || "assert" in row ? testsOf(row, reader, [FILE]) : testsOf(testInRow(row), reader),
  );
}

function withDefaults(test: JsonObject, shared: JsonObject): JsonObject {
  const inherited = own(test.options, "disableDefaultAsserts") === true ? [] : asList(shared.assert);
  return {
    ...shared,
    ...test,
    vars: { ...asObject(shared.vars), ...asObject(test.vars) },
    options: { ...asObject(shared.options), ...asObject(test.options) },
    assert: [...inherited, ...asList(test.assert)],
  };
}

/** What a provider says of sampling, tools and the reply's schema. */
function sharedSettings(config: JsonObject, files: Map<string, string>, { leave, resolved }: Reader): JsonObject {
  const defaults: JsonObject = {};
  for (const [key, written] of Object.entries(config)) {
    const value = ["tools", "response_format"].includes(key) ? resolved(written) : written;
    const schema = key === "response_format" && innerPath(value).length > 0 ? innerSchema(value) : undefined;
    if (SETTINGS.has(key) && typeof value === "number") defaults[SETTINGS.get(key)!] = value;
    else if (TAG.test(jsonText(value))) leave(`config.${key}`);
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
  const root = new Field(parseYamlFile(path, text, withoutDates));
  const { description, prompts, providers, tests, defaultTest = {}, ...others } = root.object();
  const reader = configReader(source, root.object());
  const { leftOut, leave } = reader;
  const files = new Map<string, string>();
  const entries = isObject(prompts)
    ? Object.entries(prompts).map(([id, label]) => ({ id, label }))
    : [prompts ?? []].flat();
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
      // Spelt so, it would be taken for no template at all, and lose its line ends.
      message: file(
        "messages",
        "txt",
        asText(messages.at(-1)?.content).replace(/^(\s*)\{\{input\}\}(?=\s+$)/, "$1{{ input }}"),
      ),
      ...(examples.length > 0 && { examples: file("prompts", "json", `${jsonText(examples, 2)}\n`) }),
    };
  });

  const listed = [providers ?? []].flat();
  const first = typeof listed[0] === "string" ? reader.resolved(listed[0]) : listed[0];
  // A provider may also be written under its name.
  const places = [first, ...Object.values(asObject(first))].flat().map(asObject);
  const provider = places.find((each) => each.config ?? each.transform) ?? {};
  const config = asObject(provider.config);
  for (const each of listed) leave(`provider ${asText(own(each, "id") ?? each) || Object.keys(asObject(each)).join()}`);
  const defaults = sharedSettings(config, files, reader);
  // With tools, promptfoo's assertions look at the call as the engine wrote it, and no tool is run.
  const unjudged = ["transform", "tools", "functions"].filter((key) => key in provider || key in config);

  const shared = asObject(reader.resolved(defaultTest));
  const given = [tests ?? []]
    .flat()
    .flatMap((entry) => testsOf(entry, reader).map((test) => withDefaults(test, shared)));
  const templates = read.flatMap(({ messages }) => messages.map(({ content }) => asText(content))).join("\n");
  const variables = [...new Set(placeholdersIn(templates).map(({ name }) => name))];
  const known = new Set(given.flatMap((test) => Object.keys(asObject(test.vars))));
  for (const name of variables) if (!known.has(name) && given.length > 0) leave(`{{${name}}}, which no test has`);
  const usesStored = given.some(({ options }) => variables.includes(asText(own(options, "storeOutputAs"))));
  function rowOf(test: JsonObject, vars: JsonObject): JsonObject {
    const becomesChat = read.some(
      ({ isChat, messages }) => !isChat && readsAsChat(rendered(asText(messages[0]?.content), vars) ?? ""),
    );
    const obstacles = [
      ...(asList(test.assert).length > 0 ? unjudged.map((key) => `assert + ${key}`) : []),
      ...(usesStored ? ["options.storeOutputAs"] : []),
      ...(becomesChat ? ["vars + role"] : []),
    ];
    return promptfooTest({ ...test, vars }, { names: variables, obstacles, hasSchema: "schema" in defaults });
  }
  const rows = given.flatMap((test) => {
    const vars = asObject(test.vars);
    return (own(test.options, "disableVarExpansion") ? [vars] : combinations(vars)).map((each) => rowOf(test, each));
  });
  // promptfoo passes a test that checks nothing. Here it would stop the bench of the others.
  const unchecked = rows.filter((row) => !row[LEFT_OUT] && jsonText(row.expect) === "{}");
  if (unchecked.length < rows.length) for (const row of unchecked) row[LEFT_OUT] = "assert: []";
  const inputOf = (index: number) => variables.length === 0 && { input: `test ${index + 1}` };
  files.set("cases.jsonl", rows.map((row, index) => `${jsonText({ ...inputOf(index), ...row })}\n`).join(""));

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
