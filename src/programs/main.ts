// Answers one input with a model. What the model is sent is in the files beside this one.
//
//   npm install
//   ENGINE_URL=http://127.0.0.1:8080 MODEL=name node main.mjs "your input"
//
// @if variables
// Each variable of settings.json follows the input, as NAME=VALUE.
// @end
// The reply goes to standard output, and a line for each step to standard error.
// An API key goes in ENGINE_KEY.
// main.mjs is main.ts without its types. Node 22.18 and later run either.
import { readFileSync } from "node:fs";
// @if approval
import { createInterface } from "node:readline/promises";
// @end
// @if servers
import { fileURLToPath } from "node:url";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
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

type Message = OpenAI.ChatCompletionMessageParam;
type Reply = OpenAI.ChatCompletion.Choice;
// @if schema|tools
type Fields = Record<string, unknown>;
// @end

const TIMEOUT_MS = 300_000;
const read = (name: string) => readFileSync(new URL(name, import.meta.url), "utf8");
const settings = JSON.parse(read("settings.json"));
// @if schema
const schema: Fields = JSON.parse(read("schema.json"));
// @end

const address = new URL(process.env.ENGINE_URL || "http://127.0.0.1:8080");
const engine = new OpenAI({
  baseURL: address.pathname === "/" ? `${address.origin}/v1` : address.href,
  apiKey: process.env.ENGINE_KEY || "none",
  timeout: TIMEOUT_MS,
  maxRetries: 2,
});

/** Text from a model or a tool is quoted, so that it cannot repaint the terminal. */
const log = (step: string, text: string) => console.error(`${step}: ${JSON.stringify(text.slice(0, 300))}`);

// @if variables|message
/** One pass, so that a value is never expanded again. */
const fill = (text: string, values: Map<string, string>) =>
  text.replace(/\{\{([^{}\r\n]+)\}\}/g, (whole, name: string) => values.get(name.trim()) ?? whole);

// @end
function openingMessages(input: string): Message[] {
  // @if variables|message
  const values = new Map<string, string>();
  // @end
  // @if variables
  for (const name of settings.variables) {
    const given = process.argv.slice(3).find((pair) => pair.startsWith(`${name}=`));
    const value = settings.inputNames.includes(name) ? input : given?.slice(name.length + 1);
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
    ...clients.map((client) => client.getInstructions()?.trim() ?? ""),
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
    messages.push(example);
  }
  // @end
  // @if message
  return [...messages, { role: "user", content: fill(read("message.txt"), values.set("input", input)) }];
  // @else return [...messages, { role: "user", content: input }];
  // @end
}

async function ask(messages: Message[], options: object = {}): Promise<Reply> {
  const { choices, usage } = await engine.chat.completions.create({
    model: process.env.MODEL || settings.model,
    messages,
    ...settings.sampling,
    // llama-server's own settings. Delete this line for a server that refuses them.
    ...settings.llama,
    ...options,
  });
  const reply = choices[0]!;
  log(`model (${usage?.prompt_tokens} tokens in, ${usage?.completion_tokens} out)`, reply.message.content ?? "");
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

/** What is wrong with a value, in words for the model. Empty if nothing is. */
function schemaErrors(rules: Fields, value: unknown): string {
  const Dialect = /draft-07|"items":\[/.test(JSON.stringify(rules)) ? Ajv : Ajv2020;
  const ajv = new Dialect({ strict: false, allErrors: true, validateSchema: false, multipleOfPrecision: 9 });
  // @if formats
  formats.default(ajv);
  // @end
  ajv.validate(rules, value);
  const sentences = (ajv.errors ?? []).map(({ instancePath, message, params }) => {
    const detail = JSON.stringify(params.allowedValues ?? params.allowedValue ?? params.additionalProperty);
    return `${instancePath.slice(1) || "the value"} ${message}${detail ? `: ${detail}` : ""}`;
  });
  return sentences.slice(0, 8).join("; ");
}

// @end
function replyFaults({ message, finish_reason }: Reply): string[] {
  const text = message.content?.trim() ?? "";
  if (finish_reason === "length") return ["it was cut off at the token limit; be shorter"];
  if (text === "") return ["it is empty"];
  // @if schema
  const json = parseJson(text) === undefined ? (/[{[].*[}\]]/s.exec(text)?.[0] ?? "") : text;
  if (parseJson(json) === undefined) return ["it is not valid JSON"];
  const wrapping = text.startsWith("```")
    ? "the JSON is inside a code fence; remove the fence"
    : "there is text around the JSON; remove it";
  return [json === text ? "" : wrapping, schemaErrors(schema, parseJson(json))].filter(Boolean);
  // @else return [];
  // @end
}

// @if tools
interface Tool {
  name: string;
  description: string;
  parameters: Fields;
  /** Whether it may change something, and so needs a person's approval. */
  confirm?: boolean;
  call: (args: Fields) => unknown;
}

// @if notes
const notes: Record<string, string> = JSON.parse(read("notes.json"));

// @end
// @if builtins
function required(args: Fields, parameter: string): string {
  const value = args[parameter];
  if (typeof value !== "string" || !value.trim()) throw new Error(`"${parameter}" must be text, and not empty`);
  return value.trim();
}

function readNote(name: string): string {
  if (!Object.hasOwn(notes, name)) throw new Error(`no note named "${name}"`);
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
  if (hits.length > 5) hits.splice(5, Infinity, `[${hits.length - 5} more not shown]`);
  return hits.join("\n") || "no match";
}

// @end
// @if skills
function loadSkill({ name, file }: Fields): string {
  const { body, files } = JSON.parse(read("skills.json"))[name as string];
  const path = ((file as string) ?? "").replace(/^\.\//, "");
  if (path === "" || path === "SKILL.md") return body;
  if (Object.hasOwn(files, path)) return files[path];
  throw new Error(`no file named "${path}". Files: ${Object.keys(files).join(", ") || "none"}`);
}

// @end
// @if scripts
/** The scripts share this for the length of a conversation. */
const state = {};
console.log = console.error;

// @end
// @if ownTools
/** Runs a tool of tools.json. Call your own functions here, by `entry.name`. */
async function callOwn(entry: Record<string, string>, args: Fields): Promise<unknown> {
  // @if scripts
  // No sandbox holds a script here: it can do all that this program can.
  // @if notes
  if (entry.run) return (await import(`./${entry.run}`)).default(args, { notes, state });
  // @else if (entry.run) return (await import(`./${entry.run}`)).default(args, { notes: {}, state });
  // @end
  // @end
  // @if builtins
  if (entry.builtin === "list_notes") return Object.keys(notes).join("\n") || "no notes";
  if (entry.builtin === "read_note") return readNote(required(args, "name"));
  if (entry.builtin === "search_notes") return searchNotes(required(args, "query"));
  // @end
  // @if skills
  if (entry.skills) return loadSkill(args);
  // @end
  if (entry.result === undefined) throw new Error("this tool has no implementation");
  return entry.result;
}

// @end
const tools: Tool[] = [];
// @if ownTools
for (const entry of JSON.parse(read("tools.json"))) tools.push({ ...entry, call: (args) => callOwn(entry, args) });
// @end

// @if servers
const clients: Client[] = [];

/** `${NAME}` in servers.json comes from the environment, so that no key is in a file. */
function fromEnvironment(_key: string, value: unknown): unknown {
  if (typeof value !== "string") return value;
  return value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback?: string) => {
    if (!process.env[name] && fallback === undefined) throw new Error(`Set ${name} in the environment.`);
    return process.env[name] || fallback!;
  });
}

async function callServer(client: Client, name: string, args: Fields): Promise<string> {
  const { content, structuredContent, isError } = await client.callTool({ name, arguments: args });
  const texts = content.flatMap((block) => (block.type === "text" ? [block.text] : []));
  const text = texts.length > 0 ? texts.join("\n") : (JSON.stringify(structuredContent) ?? "");
  if (isError) throw new Error(text);
  return text;
}

/** Starts each server, and adds its tools as wording.json rewords or hides them. */
async function addServerTools(): Promise<void> {
  const plain = (name: string) =>
    name
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/[^\w-]/g, "_");
  const listed = [];
  for (const server of JSON.parse(read("servers.json"), fromEnvironment)) {
    const client = new Client({ name: "main", version: "1.0.0" });
    clients.push(client);
    const transport = server.url
      ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit: { headers: server.headers } })
      : new StdioClientTransport({ ...server, cwd: fileURLToPath(new URL(server.cwd, import.meta.url)) });
    await client.connect(transport, { timeout: TIMEOUT_MS });
    for (const tool of (await client.listTools()).tools) listed.push({ server: server.name, client, tool });
  }
  const names = [...tools.map(({ name }) => name), ...listed.map(({ tool }) => plain(tool.name))];
  const wording = JSON.parse(read("wording.json"));
  for (const { server, client, tool } of listed) {
    const [short, long] = [plain(tool.name), plain(`${server}_${tool.name}`)];
    const key = long in wording ? long : short;
    const { hidden, description = tool.description ?? "", parameters: texts = {} } = wording[key] ?? {};
    delete wording[key];
    if (hidden) continue;
    for (const [name, property] of Object.entries(tool.inputSchema.properties ?? {}))
      if (name in texts) Object.assign(property as Fields, { description: texts[name] });
    tools.push({
      name: names.indexOf(short) === names.lastIndexOf(short) ? short : long,
      description,
      parameters: tool.inputSchema,
      confirm: !tool.annotations?.readOnlyHint,
      call: (args) => callServer(client, tool.name, args),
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
  if (!process.stdin.isTTY) throw new Error("this tool needs approval, and none was given");
  const terminal = createInterface(process.stdin, process.stderr);
  const answer = await terminal.question("Allow this call? [y/N] ").finally(() => terminal.close());
  if (answer.trim().toLowerCase() !== "y") throw new Error("the user refused this call");
}

// @end
/** The model only asks for a call. The program checks it, and throws the reason if it is not to be run. */
async function runCall(name: string, text: string): Promise<unknown> {
  const tool = tools.find((each) => each.name === name);
  if (!tool) throw new Error(`no tool named "${name}". Available: ${tools.map((each) => each.name).join(", ")}`);
  const args = parseJson(text.trim() || "{}") as Fields | undefined;
  if (args === undefined) throw new Error(`the arguments are not valid JSON: ${text}`);
  if (args?.constructor !== Object) throw new Error("invalid arguments: the value must be object");
  const { properties, additionalProperties, patternProperties, allOf, anyOf, oneOf } = tool.parameters;
  const known = Object.keys(properties ?? args);
  const takesAny = additionalProperties || patternProperties || allOf || anyOf || oneOf;
  const invented = Object.keys(args).filter((key) => !takesAny && !known.includes(key));
  for (const key of invented) delete args[key];
  const errors = schemaErrors(tool.parameters, args);
  const faults = [
    invented.length > 0 && `no parameter named ${invented.join(", ")}. Parameters: ${known.join(", ") || "none"}`,
    errors && `invalid arguments: ${errors}`,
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
  const value = await runCall(name, text).catch((error) => `error: ${error?.message ?? error}`);
  const result = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
  log("result", result);
  // @if skills
  if (name === "load_skill") return result;
  // @end
  const notice = `\n[cut at 4000 characters; the whole has ${result.length}]`;
  return result.length > 4000 ? result.slice(0, 4000 - notice.length) + notice : result;
}

/** The tool loop: ask, run the calls, add their results, and ask again with the whole list. */
async function toolLoop(messages: Message[]): Promise<Reply> {
  const offered = tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  for (let step = 1; ; step++) {
    const reply = await ask(messages, { tools: offered });
    const calls = reply.message.tool_calls?.filter((call) => call.type === "function") ?? [];
    if (calls.length === 0) return reply;
    if (step >= settings.maxSteps) throw new Error(`The model still calls tools after ${step} steps.`);
    messages.push({ role: "assistant", content: reply.message.content ?? "", tool_calls: calls });
    for (const { id, function: call } of calls) {
      messages.push({ role: "tool", tool_call_id: id, content: await resultOf(call.name, call.arguments) });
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
  await toolLoop(messages);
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
      "Your reply was not accepted:",
      ...replyFaults(reply).map((fault) => `- ${fault}`),
      // @if schema
      "Reply again with the corrected JSON and nothing else.",
      // @else "Reply again.",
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

try {
  const input = process.argv[2];
  if (input === undefined) throw new Error("Give the input as the first argument.");
  // @if servers
  await addServerTools();
  // @end
  const reply = await answer(openingMessages(input));
  process.stdout.write(`${reply.message.content ?? ""}\n`);
  const faults = replyFaults(reply);
  if (faults.length > 0) throw new Error(`The reply is not valid: ${faults.join("; ")}`);
} catch (error) {
  log("failed", error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
// @if servers
await Promise.all(clients.map((client) => client.close()));
// @end
