// Answers an input with a model. What the model is sent is in the files beside this one.
//
//   npm install
//   node main.mjs "your input"
//
// @if variables
// Each variable of settings.json follows the input, as NAME=VALUE.
// @end
// The reply goes to standard output, and a line for each step to standard error.
// With --inputs FILE in place of the input, each row of the file gets a line of JSON.
// It asks the engine and the model of settings.json, or those in ENGINE_URL and MODEL.
// An API key goes in ENGINE_KEY.
// main.mjs is main.ts without its types. Node 22.18 and later run either.
import { readFileSync } from "node:fs";
import { extname } from "node:path";
// @if approval
import { createInterface } from "node:readline/promises";
// @end
// @if servers
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Client, ProtocolError, SdkErrorCode, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { ContentBlock, Tool as ServerTool } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
// @end
// @if schema|tools
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
// @end
// @if formats
import formats from "ajv-formats";
// @end
import OpenAI from "openai";
import Papa from "papaparse";

type Message = OpenAI.ChatCompletionMessageParam;
type Reply = OpenAI.ChatCompletion.Choice;
type Fields = Record<string, unknown>;
type Row = Record<string, string>;
type Values = Map<string, string>;
type Body = Fields & { messages: Message[]; response_format?: OpenAI.ResponseFormatJSONSchema };

const TIMEOUT_MS = 300_000;
const CUT_OFF = ["length", "model_length", "max_tokens", "model_context_window_exceeded"];
const NORMAL_END = /^(stop|tool_calls|function_call|end_turn|stop_sequence|tool_use|complete|eos|eos_token)$/;
// @if schema|tools
// JSON.parse would round a 19-digit id. The libraries call it too, so it is replaced by one that keeps the digits.
const { parse, stringify } = JSON;
const keepDigits = (token: string) =>
  /^-?[1-9]\d{15,}$/.test(token) && !Number.isSafeInteger(Number(token)) ? `{"#digits":"${token}"}` : token;
JSON.parse = (text, reviver) => parse(`${text}`.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[\d.eE+-]+/g, keepDigits), reviver);
JSON.stringify = (value, replacer, indent) =>
  stringify(value, replacer as never, indent)?.replace(/\{\s*"#digits": ?"(-?\d+)"\s*\}/g, "$1");
// @end
const read = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");
const settings = JSON.parse(read("settings.json"));
// @if schema
const schema: Fields = JSON.parse(read("schema.json"));
// @end

// @if french
const french: Record<"phrases" | "rules", Row> = JSON.parse(read("french.json"));
// @end
/** What this program itself tells the model. The variant was scored with these words. */
function say(phrase: string, ...values: unknown[]): string {
  // @if french
  return french.phrases[phrase]!.replaceAll("{}", () => String(values.shift()));
  // @else return phrase.replaceAll("{}", () => String(values.shift()));
  // @end
}

const address = new URL(process.env.ENGINE_URL || settings.engine);
const model: string = process.env.MODEL || settings.model;
const engine = new OpenAI({
  baseURL: address.pathname === "/" ? `${address.origin}/v1` : address.href,
  apiKey: process.env.ENGINE_KEY || "none",
  timeout: TIMEOUT_MS,
  maxRetries: 2,
});
// The SDK drops a complaint that is not under `error`, as Gemini's and Mistral's are not.
engine["makeStatusError"] = (status, body, ...rest) => OpenAI.APIError.generate(status, { error: body }, ...rest);
const root = engine.baseURL.replace(/(\/v1)?\/?$/, "");

// @if servers
/** Each way to spell a server's secret, with what is shown in its place. */
const secrets = new Map<string, string>();
const blot = (text: string) => [...secrets].reduce((rest, [secret, name]) => rest.replaceAll(secret, () => name), text);

// @end
/** Text from a model or a tool is quoted, so that it cannot repaint the terminal. Gives it without secrets. */
function log(step: string, text: string): string {
  if (engine.apiKey!.length >= 6) text = text.replaceAll(engine.apiKey!, "***");
  // @if servers
  text = blot(text);
  // @end
  console.error(`${step}: ${JSON.stringify(text.slice(0, 300))}`);
  return text;
}

// @if variables|message
/** One pass, so that a value is never expanded again. */
const fill = (text: string, values: Map<string, string>) =>
  text.replace(/\{\{([^{}\r\n]+)\}\}/g, (whole, name: string) => values.get(name.trim()) ?? whole);

// @end
function openingMessages(given: Values): Message[] {
  const input = given.get("input") ?? "";
  // @if variables|message
  const values = new Map<string, string>();
  // @end
  // @if variables
  for (const name of settings.variables) {
    const value = settings.inputNames.includes(name) ? input : given.get(name);
    if (value === undefined) throw new Error(`Add ${name}=VALUE after the input.`);
    values.set(name, value);
  }
  const prompt = fill(read("prompt.txt"), values);
  // @else const prompt = read("prompt.txt");
  // @end
  // @if instructions|serverInstructions|appendix
  const parts = [
    prompt,
    // @if instructions
    read("instructions.md"),
    // @end
    // @if serverInstructions
    ...clients.map((client) => blot(client.getInstructions() ?? "").trim()),
    // @end
    // @if appendix
    read("appendix.txt"),
    // @end
  ].filter((part) => part.trim());
  const system = parts.reduce((text, part) => (text && `${text.replace(/[\r\n]+$/, "")}\n\n`) + part, "");
  const messages: Message[] = system ? [{ role: "system", content: system }] : [];
  // @else const messages: Message[] = prompt.trim() ? [{ role: "system", content: prompt }] : [];
  // @end
  // @if examples
  for (const example of JSON.parse(read("examples.json"))) {
    // @if variables
    example.content = fill(example.content, values);
    // @end
    // @if exampleCalls
    for (const { function: call } of example.tool_calls ?? [])
      call.name = tools.find(({ original }) => original === call.name)?.name ?? call.name;
    // @end
    messages.push(example);
  }
  // @end
  // @if message
  return [...messages, { role: "user", content: fill(read("message.txt"), values.set("input", input)) }];
  // @else return [...messages, { role: "user", content: input }];
  // @end
}

let send: Awaited<ReturnType<typeof findEngine>>;

async function ask(messages: Message[], options: object = {}): Promise<Reply> {
  send ??= await findEngine();
  const { choices, usage } = await send({ model, messages, ...options });
  const reply = choices[0] as Reply;
  const reason = String(reply.finish_reason).toLowerCase();
  if (CUT_OFF.includes(reason)) reply.finish_reason = "length";
  else if (!NORMAL_END.test(reason)) throw new Error(`The engine gave up: ${reply.finish_reason}`);
  // Some services give the content as a list of parts.
  const parts = [reply.message.content, reply.message.refusal].flat() as (string | { text?: string } | null)[];
  reply.message.content = parts.map((part) => (typeof part === "string" ? part : part?.text)).join("");
  log(`model (${usage?.prompt_tokens} tokens in, ${usage?.completion_tokens} out)`, reply.message.content);
  return reply;
}

// @if schema|tools
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Also as Python and Rust write it, since a schema may come from Pydantic. */
function regExp(pattern: string): RegExp {
  const ours: Fields = { "\\A": "(?<![^])", "\\z": "(?![^])", "\\Z": "(?![^])", "(?P<": "(?<" };
  const [, flags = "", source = ""] = /^(?:\(\?([ims]+)\))?(.*)/s.exec(pattern)!;
  return new RegExp(
    source.replace(/\\.|\(\?P</g, (part) => (ours[part] as string) ?? part),
    `u${flags}`,
  );
}

/** What is wrong with a value, in words for the model. Empty if nothing is. */
function schemaErrors(rules: Fields, value: unknown): string {
  const Dialect = /draft-07|"items":\[/.test(JSON.stringify(rules)) ? Ajv : Ajv2020;
  const options = { verbose: true, code: { regExp: Object.assign(regExp, { code: "regExp" }) } };
  const ajv = new Dialect({
    strict: false,
    allErrors: true,
    validateSchema: false,
    multipleOfPrecision: 9,
    ...options,
  });
  // @if formats
  formats.default(ajv);
  // @end
  ajv.validate(parse(JSON.stringify(rules)), parse(JSON.stringify(value)));
  const sentences = (ajv.errors ?? []).map((error) => {
    const { instancePath, params, data } = error;
    // @if french
    const wanted = params.limit ?? Object.values(params)[0];
    const [known, isJson] = [french.rules[error.keyword], ["const", "enum"].includes(error.keyword)];
    let rule = known?.replace("{}", () => (isJson ? JSON.stringify(wanted) : String(wanted)));
    rule ??= french.rules.other!.replace("{}", error.keyword);
    // @else let rule = error.message;
    // @end
    // @if !french
    const detail = JSON.stringify(params.allowedValues ?? params.allowedValue ?? params.additionalProperty);
    if (detail) rule += `: ${detail}`;
    // @end
    if (/^(date-)?time$/.test(params.format) && /(^|[T ])\d\d:\d\d[\d:.]*$/i.test(data as string))
      rule += say(", but the time zone is missing (as in 09:30:00Z or 09:30:00+01:00)");
    return `${instancePath.slice(1) || say("the value")} ${rule}`;
  });
  return sentences.slice(0, 8).join("; ");
}

// @end
function replyFaults({ message, finish_reason }: Reply): string[] {
  const text = message.content?.trim() ?? "";
  if (finish_reason === "length") return [say("it was cut off at the token limit; be shorter")];
  if (text === "") return [say("it is empty")];
  // @if schema
  const json = parseJson(text) === undefined ? (/[{[].*[}\]]/s.exec(text)?.[0] ?? "") : text;
  if (parseJson(json) === undefined) return [say("it is not valid JSON")];
  const wrapping = text.startsWith("```")
    ? say("the JSON is inside a code fence; remove the fence")
    : say("there is text around the JSON; remove it");
  return [json === text ? "" : wrapping, schemaErrors(schema, parseJson(json))].filter(Boolean);
  // @else return [];
  // @end
}

// @if tools
interface Tool {
  name: string;
  /** What the examples call it, if that differs. */
  original?: string;
  description: string;
  parameters: Fields;
  /** Whether it may change something, and so needs a person's approval. */
  confirm?: boolean;
  call: (args: Fields) => unknown;
}

/** Pydantic puts the parameters of a recursive model behind a `$ref`. */
function resolvedRoot(schema: Fields): Fields {
  const path = schema.properties ? [] : String(schema.$ref).split("/").slice(1);
  return path.reduce((part, key) => (part[key] ?? schema) as Fields, schema);
}

function freeName(base: string, taken: string[]): string {
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}_${count}`;
  return name;
}

// @if notes
const notes: Record<string, string> = JSON.parse(read("notes.json"));

// @end
// @if builtins
function required(args: Fields, parameter: string): string {
  const value = args[parameter];
  if (typeof value !== "string" || !value.trim()) throw new Error(say('"{}" must be text, and not empty', parameter));
  return value.trim();
}

function readNote(name: string): string {
  if (!Object.hasOwn(notes, name)) throw new Error(say('no note named "{}"', name));
  return notes[name]!;
}

/** The five lines that hold the most words of the query, whatever their case and accents. */
function searchNotes(query: string): string {
  const fold = (text: string) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const all = [...new Set(fold(query).match(/[\p{L}\p{N}]+/gu))];
  const words = all.some((word) => word.length > 2) ? all.filter((word) => word.length > 2) : all;
  const hits = Object.entries(notes)
    .flatMap(([name, text]) => text.split("\n").map((line) => ({ name, line: line.trim() })))
    .map((hit) => ({ ...hit, score: words.filter((word) => fold(`${hit.name} ${hit.line}`).includes(word)).length }))
    .filter(({ line, score }) => line && score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ name, line }) => `${name}: ${line.length > 300 ? `${line.slice(0, 299)}…` : line}`);
  if (hits.length > 5) hits.splice(5, Infinity, say("[{} more not shown]", hits.length - 5));
  return hits.join("\n") || say("no match");
}

// @end
// @if skills
function loadSkill({ name, file }: Fields): string {
  const { body, files } = JSON.parse(read("skills.json"))[name as string];
  const path = ((file as string) ?? "").replace(/^\.\//, "");
  if (path === "" || path === "SKILL.md") return body;
  if (Object.hasOwn(files, path)) return files[path];
  throw new Error(say('no file named "{}". Files: {}', path, Object.keys(files).join(", ") || say("none")));
}

// @end
// @if scripts
/** The scripts share this for the length of a conversation. */
let state = {};
/** In the address of a script, it loads the script afresh for each conversation. */
let conversation = 0;
console.log = console.error;

// @end
// @if ownTools
/** Runs a tool of tools.json. Call your own functions here, by `entry.name`. */
async function callOwn(entry: Record<string, string>, args: Fields): Promise<unknown> {
  // @if scripts
  // No sandbox holds a script here: it can do all that this program can.
  // @if notes
  if (entry.run) return (await import(`./${entry.run}?${conversation}`)).default(args, { notes, state });
  // @else if (entry.run) return (await import(`./${entry.run}?${conversation}`)).default(args, { notes: {}, state });
  // @end
  // @end
  // @if builtins
  if (entry.builtin === "list_notes") return Object.keys(notes).join("\n") || say("no notes");
  if (entry.builtin === "read_note") return readNote(required(args, "name"));
  if (entry.builtin === "search_notes") return searchNotes(required(args, "query"));
  // @end
  // @if skills
  if (entry.skills) return loadSkill(args);
  // @end
  if (entry.result === undefined) throw new Error(say("this tool has no implementation"));
  return entry.result;
}

// @end
const tools: Tool[] = [];
// @if ownTools
for (const entry of JSON.parse(read("tools.json"))) tools.push({ ...entry, call: (args) => callOwn(entry, args) });
// @end

// @if servers
const clients: Client[] = [];
/** What the servers wrote to standard error. It is kept whole, since a secret may come in two pieces. */
const serverLogs: Buffer[][] = [];
/** Unlike a tool's failure, this is not for the model to read. */
class ServerFailure extends Error {}

/** A variable is a secret if settings.json lists it, or if it looks like a key. So is the password in an address. */
function noteSecret(name: string, value: string): void {
  const isMixed = (part: string) => part.length >= 12 && /\d/.test(part) && /[a-z]/i.test(part);
  const isKey = settings.secrets.includes(name) || (/^[\w+=-]{20,}$/.test(value) && value.split(/[_-]/).some(isMixed));
  const secret = isKey ? value : (/:\/\/[^/:@\s]*:([^/@\s]+)@/.exec(value)?.[1] ?? "");
  if (secret.length < 6) return;
  for (const spelling of [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)])
    secrets.set(spelling, `\${${name}}`);
}

/** `${NAME}` in servers.json comes from the environment, so that no key is in a file. */
function fromEnvironment(_key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.replace(/\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    if (!process.env[name] && fallback === undefined) throw new Error(`Set ${name} in the environment.`);
    noteSecret(name, process.env[name] ?? "");
    return process.env[name] || fallback!;
  });
}

function blockText(block: ContentBlock): string {
  if (block.type === "resource_link") return say("[resource {}: {}]", block.name, block.uri);
  const part = block.type === "resource" ? block.resource : block;
  if ("text" in part) return part.text;
  const size = Buffer.byteLength("blob" in part ? part.blob : part.data, "base64");
  return say("[{}, {} bytes, not shown]", part.mimeType ?? "binary", size);
}

/** With a space around each word, sign and number, and with one spelling for 12.5 and 12.50, or True and true. */
function spaced(text: string): string {
  const parts = text.toLowerCase().match(/-?\d+(?:\.\d+)?(?:e[+-]?\d+)?|\p{L}+|\S/gu) ?? [];
  return ["", ...parts.map((part) => (/\d[.e]/.test(part) ? Number(part) : part)), ""].join(" ");
}

function holdsValues(text: string, structured: unknown): boolean {
  const unescaped = text.replace(/(\\u[\da-fA-F]{4}|\\["\\/bfnrt])+/g, (escapes) => parse(`"${escapes}"`));
  const said = spaced(`${text} ${unescaped}`);
  const holds = (value: unknown): boolean =>
    typeof value === "object"
      ? Object.values(value ?? {}).every(holds)
      : said.includes(spaced(typeof value === "string" ? value : stringify(value)));
  return text.length > 4000 || (text.trim() !== "" && holds(structured));
}

async function callServer(client: Client, tool: ServerTool, args: Fields): Promise<string> {
  const { name } = tool;
  // A result that breaks the tool's own schema is passed on.
  const toolDefinition = { ...tool, outputSchema: undefined };
  const { content, structuredContent, isError } = await client
    .callTool({ name, arguments: args }, { timeout: TIMEOUT_MS, toolDefinition })
    .catch((error) => {
      const isAnswer = error instanceof ProtocolError || error.code === SdkErrorCode.InvalidResult;
      throw isAnswer ? new Error(blot(error.message)) : new ServerFailure(`The server of ${name}: ${error.message}`);
    });
  const texts = content.map(blockText);
  if (structuredContent !== undefined && !holdsValues(texts.join("\n"), structuredContent))
    texts.push(JSON.stringify(structuredContent));
  const text = blot(texts.join("\n"));
  if (isError) throw new Error(text);
  return text;
}

type Server = { legacy?: boolean; url?: string; headers?: Record<string, string>; command: string; cwd: string };

async function connect(server: Server): Promise<Client> {
  const client = new Client(
    { name: "main", version: "1.0.0" },
    {
      capabilities: { elicitation: { form: {} } },
      versionNegotiation: server.legacy ? undefined : { mode: "auto", probe: { timeoutMs: 30_000 } },
    },
  );
  client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
  clients.push(client);
  const transport = server.url
    ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
    : new StdioClientTransport({
        ...server,
        cwd: resolve(fileURLToPath(import.meta.url), "..", server.cwd),
        stderr: "pipe",
      });
  const written: Buffer[] = [];
  serverLogs.push(written);
  if ("stderr" in transport) transport.stderr?.on("data", (chunk) => written.push(chunk));
  await client.connect(transport, { timeout: TIMEOUT_MS });
  return client;
}

/** What every engine takes as a tool's name. */
const plain = (name: string) =>
  name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, 64);

/** Starts each server. Tools that would share a name get their server's in front. */
async function listServerTools() {
  const listed = [];
  for (const server of JSON.parse(read("servers.json"), fromEnvironment)) {
    const client = await connect(server);
    const { tools: found } = await client.listTools(undefined, { timeout: TIMEOUT_MS });
    for (const tool of found)
      listed.push({ client, tool, short: plain(tool.name), long: plain(`${server.name}_${tool.name}`).slice(0, 61) });
  }
  const taken: string[] = [...settings.takenNames];
  const wanted = [...taken, ...listed.map(({ short }) => short)];
  return listed.map(({ short, long, ...rest }) => {
    const name = freeName(wanted.indexOf(short) === wanted.lastIndexOf(short) ? short : long, taken);
    taken.push(name);
    return { ...rest, name, short, long };
  });
}

type Wording = { hidden?: boolean; name?: string; description?: string; parameters?: Record<string, string> };

/** Adds the servers' tools as wording.json renames, rewords or hides them. Their calls act on real data. */
async function addServerTools(): Promise<void> {
  const listed = await listServerTools();
  const wording = new Map<string, Wording>(Object.entries(JSON.parse(read("wording.json"))));
  for (const { client, tool, name, short, long } of listed) {
    const isFirst = listed.find((other) => other.short === short)?.name === name;
    const keys = [long, name, ...(isFirst ? [short] : [])];
    const isMine = (key: string) => key === name || !listed.some((other) => other.name === key);
    const words = wording.get(keys.find((key) => wording.has(key) && isMine(key)) ?? name) ?? {};
    if (words.hidden) continue;
    const parameters = JSON.parse(JSON.stringify(tool.inputSchema), (key, value) =>
      key === "description" && typeof value === "string" ? blot(value) : value,
    );
    for (const [key, description] of Object.entries(words.parameters ?? {}))
      Object.assign((resolvedRoot(parameters).properties as Fields)?.[key] ?? {}, { description });
    tools.push({
      name: words.name ?? name,
      original: name,
      description: words.description ?? blot(tool.description ?? ""),
      parameters,
      confirm: !tool.annotations?.readOnlyHint,
      call: (args) => callServer(client, tool, args),
    });
  }
  // @if skills
  tools.sort((a, b) => Number("skills" in a) - Number("skills" in b));
  // @end
}

// @end
// @if approval
/** With nobody at the terminal, only ALLOW_CHANGES=1 approves. */
async function approve(): Promise<void> {
  if (process.env.ALLOW_CHANGES === "1") return;
  if (!process.stdin.isTTY) throw new Error(say("this tool needs approval, and none was given"));
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question("Allow this call? [y/N] ").finally(() => terminal.close());
  if (answer.trim().toLowerCase() !== "y") throw new Error(say("the user refused this call"));
}

// @end
/** The model only asks for a call. The program checks it, and throws the reason if it is not to be run. */
async function runCall(name: string, text: string): Promise<unknown> {
  const tool = tools.find((each) => each.name === name);
  if (!tool) throw new Error(say('no tool named "{}". Available: {}', name, tools.map((each) => each.name).join(", ")));
  const args = parseJson(text.trim() || "{}") as Fields | undefined;
  if (args === undefined)
    throw new Error(say("the arguments are not valid JSON: {}", text.length > 200 ? `${text.slice(0, 199)}…` : text));
  if (args?.constructor !== Object)
    throw new Error(say("invalid arguments: {}", schemaErrors({ type: "object" }, args)));
  const rules = resolvedRoot(tool.parameters);
  const known = Object.keys(rules.properties ?? args);
  const openings = ["additionalProperties", "unevaluatedProperties", "patternProperties", "allOf", "anyOf", "oneOf"];
  const takesAny = [...openings, "$ref", "if"].some((key) => rules[key]);
  const invented = Object.keys(args).filter((key) => !takesAny && !known.includes(key));
  for (const key of invented) delete args[key];
  const errors = schemaErrors(tool.parameters, args);
  const faults = [
    invented.length > 0 &&
      say("no parameter named {}. Parameters: {}", invented.join(", "), known.join(", ") || say("none")),
    errors && say("invalid arguments: {}", errors),
  ].filter(Boolean);
  if (faults.length > 0) throw new Error(faults.join("; "));
  // @if approval
  if (tool.confirm) await approve();
  // @end
  return tool.call(args);
}

/** A failure is a result too, so that the model can try something else. */
async function resultOf(name: string, text: string): Promise<string> {
  log("call", `${name} ${text}`);
  const value = await runCall(name, text).catch((error) => {
    // @if servers
    if (error instanceof ServerFailure) throw error;
    // @end
    return say("error: {}", error?.message ?? error);
  });
  const result = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  log("result", result);
  // @if skills
  if (tools.some((tool) => tool.name === name && "skills" in tool)) return result;
  // @end
  const notice = say("\n[cut at {} characters; the whole has {}]", 4000, result.length);
  if (result.length <= 4000) return result;
  // Half of an emoji is not text.
  return result.slice(0, 4000 - notice.length).replace(/[\ud800-\udbff]$/, "") + notice;
}

/** The tool loop: ask, run the calls, add their results, and ask again with the whole list. */
async function toolLoop(messages: Message[]): Promise<Reply> {
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  for (let step = 1; ; step++) {
    const reply = await ask(messages, offered.length > 0 ? { tools: offered } : {});
    const calls = reply.message.tool_calls?.filter((call) => call.type === "function") ?? [];
    if (calls.length === 0) return reply;
    if (step >= settings.maxSteps) throw new Error(`The model still calls tools after ${step} steps.`);
    // Without its reasoning, a model that thinks loses its plan.
    const given: Fields = { ...reply.message };
    const key = ["reasoning_content", "reasoning", "thinking"].find((each) => given[each]);
    const reasoning = { ...(key && { [key]: given[key] }), reasoning_details: given.reasoning_details ?? undefined };
    messages.push({ role: "assistant", content: reply.message.content, tool_calls: calls, ...reasoning });
    for (const made of calls) {
      const call = made.function;
      // Some engines give no id, or the same one twice.
      made.id = freeName(
        made.id || "call",
        messages.flatMap((each) => (each.role === "tool" ? each.tool_call_id : [])),
      );
      const isCut = reply.finish_reason === "length" && parseJson(call.arguments.trim() || "{}") === undefined;
      const content = isCut ? say("error: {}", replyFaults(reply)[0]) : await resultOf(call.name, call.arguments);
      messages.push({ role: "tool", tool_call_id: made.id, content });
      // Engines refuse a history with broken arguments.
      if (parseJson(call.arguments)?.constructor !== Object) call.arguments = "{}";
    }
  }
}

// @end
async function answer(messages: Message[]): Promise<Reply> {
  // @if constrain|grammar
  const constraint = {
    // @if constrain
    response_format: { type: "json_schema", json_schema: { name: "reply", schema } },
    // @end
    // @if grammar
    grammar: read("grammar.gbnf"),
    // @end
  };
  // @if tools
  // A constraint would keep the model from calling tools, so the final reply is asked for again under it.
  if (tools.length > 0) await toolLoop(messages);
  // @end
  let reply = await ask(messages, constraint);
  // @end
  // @if constrain|grammar|!tools
  // @else let reply = await toolLoop(messages);
  // @end
  // @if constrain|grammar|tools
  // @else let reply = await ask(messages);
  // @end
  for (let repairs = 0; repairs < settings.repairs && replyFaults(reply).length > 0; repairs++) {
    const request = [
      say("Your reply was not accepted:"),
      ...replyFaults(reply).map((fault) => `- ${fault}`),
      // @if schema
      say("Reply again with the corrected JSON and nothing else."),
      // @else say("Reply again."),
      // @end
    ].join("\n");
    log("repair", request);
    messages.push({ role: "assistant", content: reply.message.content ?? "" }, { role: "user", content: request });
    // @if constrain|grammar
    reply = await ask(messages, constraint);
    // @else reply = await ask(messages);
    // @end
  }
  return reply;
}

/** Answers one input from a fresh start. Gives the reply, and the error if there is one. */
async function run(given: Values): Promise<{ reply: string | null; error: string | null }> {
  let text = null;
  // @if scripts
  state = {};
  conversation++;
  // @end
  // @if servers
  const ownTools = [...tools];
  // @end
  try {
    // @if servers
    await addServerTools();
    // @end
    const reply = await answer(openingMessages(given));
    text = reply.message.content ?? "";
    const faults = replyFaults(reply);
    if (faults.length > 0) throw new Error(`The reply is not valid: ${faults.join("; ")}`);
    return { reply: text, error: null };
  } catch (error) {
    // @if servers
    for (const written of serverLogs)
      for (const line of (blot(String(Buffer.concat(written))).match(/.+/g) ?? []).slice(-20)) log("server", line);
    // @end
    return { reply: text, error: log("failed", error instanceof Error ? error.message : String(error)) };
    // @if servers
  } finally {
    await Promise.allSettled(clients.splice(0).map((client) => client.close()));
    serverLogs.length = 0;
    tools.splice(0, Infinity, ...ownTools);
    // @end
  }
}

/** The rows of a file, as texts by their headings. */
function rowsIn(path: string): Row[] {
  const [text, kind] = [new TextDecoder().decode(readFileSync(path)), extname(path).toLowerCase()];
  if (![".csv", ".tsv", ".jsonl", ".txt"].includes(kind) || text.includes("\0") || text.includes("\ufffd"))
    throw new Error("Save the file in UTF-8, as .csv, .tsv, .jsonl or .txt.");
  const lines = text.split(/[\r\n]/).filter((line) => line.trim());
  if (kind === ".txt" || !lines[0])
    return lines.map((line) => ({ [Object.keys(settings.columns)[0] ?? "input"]: line }));
  if (kind === ".jsonl") return lines.map((line, index) => jsonRow(line, index + 1));
  const [delimiter] = [",", ";", "\t"].sort((a, b) => lines[0]!.split(b).length - lines[0]!.split(a).length);
  // Line ends may be mixed. Those inside quotes are the cell's own.
  const table = text.replace(/(?<![^,;\t\r\n])((?:"[^"]*")+)|\r\n?/g, (_, quoted) => quoted ?? "\n");
  const { data, errors } = Papa.parse<string[]>(table, { delimiter, newline: "\n", skipEmptyLines: "greedy" });
  if (errors[0]) throw new Error("A quote in the file is not closed, or has text after it.");
  const [header = [], ...rows] = data;
  const long = rows.findIndex((cells) => cells.slice(header.length).join("").trim());
  if (long >= 0) throw new Error(`Row ${long + 1} has more cells than the header. Put quotes around its text.`);
  return rows.map((cells) => Object.fromEntries(header.map((heading, index) => [heading, cells[index] ?? ""])));
}

function jsonRow(line: string, number: number): Row {
  // A number keeps its digits: 1.50 is sent as that.
  const quoted = line.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|-?\d[\d.eE+-]*/g, (token, text) => text ?? `"${token}"`);
  try {
    if (!line.trim().startsWith("{")) throw new TypeError();
    const [row, texts] = [line, quoted].map((text) => JSON.parse(text)).map((each) => ({ ...each, ...each.vars }));
    const spelt = (key: string) => (typeof texts[key] === "string" ? texts[key] : JSON.stringify(row[key]));
    return Object.fromEntries(Object.keys(row).flatMap((key) => (row[key] === null ? [] : [[key, spelt(key)]])));
  } catch {
    throw new Error(`Row ${number} is not a JSON object on one line.`);
  }
}

/** What a row gives the input and the variables, under the headings of settings.json or under their own names. */
function valuesIn(row: Row): Values {
  const filled = Object.entries(row).filter(([, cell]) => cell.trim());
  const cells = new Map(filled.map(([heading, cell]) => [heading.trim().toLowerCase(), cell]));
  const values: Values = new Map();
  for (const [name, heading] of Object.entries<string>({ history: "history", turns: "turns", ...settings.columns })) {
    const cell = cells.get(heading.toLowerCase()) ?? cells.get(name.toLowerCase());
    if (cell) values.set(name, name === "input" ? cell : cell.trim());
  }
  return values;
}

function rowFault(row: Values): string | undefined {
  if ((row.get("history") ?? "[]") !== "[]" || /^\[[^\]]/.test(row.get("turns") ?? ""))
    return "The row is a conversation, and this program answers single inputs.";
  const missing = Object.keys(settings.columns).find((name) => !row.has(name));
  return missing && `The row has no "${settings.columns[missing]}".`;
}

/** Prints each row's result as soon as it has it. */
async function runFile(path: string, given: Values): Promise<void> {
  const rows = rowsIn(path).map((row) => new Map([...given, ...valuesIn(row)]));
  for (const [name, heading] of Object.entries<string>(settings.columns))
    if (!rows.some((row) => row.has(name)))
      throw new Error(`No row has "${heading}". In a table, the first line must name the columns.`);
  let failed = 0;
  for (const [index, row] of rows.entries()) {
    const fault = rowFault(row);
    const result = fault ? { reply: null, error: log("failed", fault) } : await run(row);
    process.stdout.write(`${JSON.stringify({ row: index + 1, input: row.get("input") ?? "", ...result })}\n`);
    if (result.error !== null) failed++;
  }
  if (failed > 0) throw new Error(`${failed} of ${rows.length} rows.`);
}

try {
  const hasFile = process.argv[2] === "--inputs";
  const [first, ...pairs] = process.argv.slice(hasFile ? 3 : 2);
  if (first === undefined) throw new Error("Give the input as the first argument, or --inputs FILE.");
  const given: Values = new Map();
  for (const [name, value] of pairs.map((pair) => pair.split(/=(.*)/s)))
    if (value !== undefined) given.set(name!, value);
  if (hasFile) await runFile(first, given);
  else {
    const { reply, error } = await run(given.set("input", first));
    if (reply !== null) process.stdout.write(`${reply}\n`);
    if (error !== null) process.exitCode = 1;
  }
} catch (error) {
  log("failed", (error as Error).message);
  process.exitCode = 1;
}

// The rest is how each kind of engine is spoken to.

/** Changes the one setting that an engine complains of. False if there is none. */
function giveWay(body: Body, complaint: string): boolean {
  // @if constrain
  const format = body.response_format?.json_schema;
  if (format?.strict && /strict|invalid (json\s)?schema/i.test(complaint)) return delete format.strict;
  // @end
  // @if tools
  if (complaint.includes("set reasoning_effort to 'none'") && !body.reasoning_effort) {
    body.reasoning_effort = "none";
    return true;
  }
  // @end
  if (!/support|unknown|unrecogni|unexpected|permitted|allowed|deprecated|unavailable|both/i.test(complaint))
    return false;
  const optional = ["seed", "top_p", "temperature", "max_tokens", "think", "response_format", "typical_p"];
  // @if tools
  optional.push("reasoning_content", "reasoning_details", "reasoning");
  // @end
  for (const name of optional.filter((each) => new RegExp(`\\b${each}(ing)?\\b`).test(complaint))) {
    const holders = ([body, body.options ?? {}, ...body.messages] as Fields[]).filter((part) => name in part);
    if (name === "max_tokens" && complaint.includes("max_completion_tokens")) body.max_completion_tokens ??= body[name];
    for (const part of holders) delete part[name];
    if (holders.length > 0) return true;
  }
  return false;
}

async function post<Answer = OpenAI.ChatCompletion>(route: string, body: Body): Promise<Answer> {
  return engine.post<Answer>(route, { body }).catch((error) => {
    if (![400, 422].includes(error.status) || !giveWay(body, error.message)) throw error;
    log("refused", error.message);
    return post<Answer>(route, body);
  });
}

/** What an engine says of itself. Empty if it has no such route. */
async function about<Answer = Fields>(route: string, body?: object): Promise<Partial<Answer>> {
  return engine.request<Answer>({ method: body ? "post" : "get", path: route, body }).catch((error) => {
    if (!error.status || error.status === 503) throw error;
    return {};
  });
}

/** Some models have levels of thinking in place of a switch. */
function llamaEffort(props: Fields): string | undefined {
  const template = String(props.chat_template);
  if (template.includes("enable_thinking")) return undefined;
  let levels = (props.chat_template_caps as Record<string, string[]> | undefined)?.reasoning_effort_levels;
  // An older server lists none, and a template that prints any word seems to have them all.
  if (!levels || (levels.includes("none") && !/["']none["']/.test(template)))
    levels = template.includes("reasoning_effort") ? ["low", "medium"] : [];
  const [lowest, ...higher] = levels;
  return settings.think ? (higher.find((level) => level === "medium") ?? higher.at(-1)) : lowest;
}

async function toLlama(props: Fields) {
  if (props.role === "router") props = await about(`${root}/props?model=${encodeURIComponent(model)}`);
  const chat_template_kwargs = { enable_thinking: settings.think, reasoning_effort: llamaEffort(props) };
  return (body: Body) =>
    post("/chat/completions", { ...body, ...settings.sampling, ...settings.llama, chat_template_kwargs });
}

interface OllamaAnswer {
  message: { tool_calls?: OpenAI.ChatCompletionMessageFunctionToolCall[] };
  done_reason: string;
  prompt_eval_count: number;
  eval_count: number;
}

interface OllamaModel {
  thinking: { values?: unknown[]; default?: unknown };
  details: { family: string };
  parameters: string;
}

function ollamaThink({ thinking, details }: Partial<OllamaModel>): unknown {
  const levels = thinking?.values ?? (/^gpt-?oss$/.test(details?.family ?? "") ? ["low", "medium"] : []);
  if (typeof levels[0] !== "string" || levels.includes(false)) return settings.think;
  if (!settings.think) return levels[0];
  return levels.slice(1).find((level) => level === thinking?.default) ?? levels.at(-1);
}

/** Only Ollama's own API takes all the settings. Its messages differ a little from OpenAI's. */
async function toOllama() {
  const shown = await about<OllamaModel>(`${root}/api/show`, { model });
  const { max_tokens, ...sampling } = settings.sampling;
  const options = { ...sampling, num_predict: max_tokens, ...settings.ollama };
  // Some versions refuse this one, so it is turned off only for a model that turns it on.
  if (/^typical_p\s/m.test(shown.parameters ?? "")) options.typical_p = 1;
  return async ({ messages, tools, response_format }: Body) => {
    const answer = await post<OllamaAnswer>(`${root}/api/chat`, {
      model,
      // @if tools|examples
      messages: ollamaMessages(messages),
      // @else messages,
      // @end
      tools,
      format: response_format?.json_schema.schema,
      think: ollamaThink(shown),
      truncate: false,
      shift: false,
      stream: false,
      options,
    });
    // @if tools
    for (const call of answer.message.tool_calls ?? [])
      Object.assign(call, { type: "function" }).function.arguments = JSON.stringify(call.function.arguments);
    // @end
    const usage = { prompt_tokens: answer.prompt_eval_count, completion_tokens: answer.eval_count };
    return { choices: [{ message: answer.message, finish_reason: answer.done_reason }], usage };
  };
}

// @if tools|examples
function ollamaMessages(messages: Message[]): Message[] {
  const names = new Map<string, string>();
  return JSON.parse(JSON.stringify(messages), (_key, part) => {
    if (part?.role === "tool") return { ...part, tool_name: names.get(part.tool_call_id) };
    if (part?.type !== "function") return part;
    names.set(part.id, part.function.name);
    return { id: part.id, function: { name: part.function.name, arguments: JSON.parse(part.function.arguments) } };
  });
}

// @end
async function toService() {
  // @if constrain
  // OpenAI, Mistral and OpenRouter take a schema as a mere hint, unless it is `strict`.
  const models = JSON.stringify(await about("/models"));
  const needsStrict = /"owned_by":"(system|openai[^"]*|mistralai)"|"canonical_slug"/.test(models);
  // @end
  return ({ grammar: _grammar, ...body }: Body) => {
    // @if constrain
    if (needsStrict && body.response_format) body.response_format.json_schema.strict = true;
    // @end
    return post("/chat/completions", { ...body, ...settings.sampling });
  };
}

/** Gives a function that sends a request, with the settings in the form that this engine takes. */
async function findEngine() {
  const props = await about(`${root}/props`);
  if (props.default_generation_settings || props.role === "router") return toLlama(props);
  const isOllama = (await about(`${root}/api/version`)).version && (await about(`${root}/api/tags`)).models;
  return isOllama ? toOllama() : toService();
}
