// The servers in a pasted text: another host's configuration, a line of a terminal, an address, or a README with those.
import { parse, type ParseError } from "jsonc-parser";
import { asList, asObject, asText, isObject, own, sameJson, tooDeepAt, type Json, type JsonObject } from "../base/json";
import { attempt, fail } from "../base/problem";
import { freeName } from "../base/text";
import { parseJsonFile, parseYamlFile } from "../files/document";
import { serversInLines } from "../lab/server-lines";
import { importServer, serverFrom, type Corrections, type ImportedServer } from "./server-entry";

const FILE = "mcpServers";
/** Where hosts keep their servers. */
const LISTS = ["mcpServers", "mcp_servers", "servers", "context_servers", "mcp.servers", "extensions", "mcp"];
const SYNONYMS = new Map([
  ...["serverUrl", "httpUrl", "uri"].map((key) => [key, "url"] as const),
  ...["environment", "envs"].map((key) => [key, "env"] as const),
  ...["transport", "transportType"].map((key) => [key, "type"] as const),
  ["cmd", "command"],
]);
const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n`]*\n([^]*?)(?:^[ \t]*\1|(?![^]))/gm;

/** With comments, trailing commas and a `...` for the rest, and with or without the outer braces. */
function parseLoosely(pasted: string): Json {
  const whole = pasted.replace(/^[ \t]*(\.\.\.|…),?[ \t]*$/gm, "");
  const text = /^\s*"/.test(whole.replace(/^[ \t]*\/\/.*/gm, "")) ? `{${whole}\n}` : whole;
  const errors: ParseError[] = [];
  const value: Json = tooDeepAt(text) === -1 ? parse(text, errors, { allowTrailingComma: true }) : undefined;
  return value !== undefined && errors.length === 0 ? value : parseJsonFile(FILE, text).value;
}

/** Some hosts have the whole line in `command`, as a list or as one text. */
function inOurWords(given: Json): JsonObject {
  const entry = Object.fromEntries(
    Object.entries(asObject(given)).map(([key, value]) => [SYNONYMS.get(key) ?? key, value]),
  );
  const { command, args } = entry;
  if (Array.isArray(command))
    return { ...entry, command: command[0] ?? "", args: [...command.slice(1), ...asList(args)] };
  const [line] = !args && /^[\w-]+ /.test(asText(command)) ? serversInLines(asText(command)) : [];
  return line
    ? { ...entry, ...line, ...(line.env && { env: { ...asObject(line.env), ...asObject(entry.env) } }) }
    : entry;
}

const isEntry = ({ command, url }: JsonObject): boolean => command !== undefined || url !== undefined;

/** Outside a list of servers, a `command` or a `url` may well be a column of someone's data. */
const isPlainlyEntry = (entry: JsonObject): boolean =>
  isEntry(entry) &&
  (["args", "env", "cwd", "headers", "disabled", "enabled", "autoApprove"].some((key) => key in entry) ||
    Object.entries(entry).every(
      ([key, value]) => /^(name|type|url)$/.test(key) || (key === "command" && !/^\w+ /.test(asText(value))),
    ));

function serversInData(root: Json): JsonObject[] {
  const named = (list: Json) =>
    Array.isArray(list)
      ? list.map(inOurWords)
      : Object.entries(asObject(list)).map(([name, entry]) => ({ ...inOurWords(entry), name }));
  const listed = [own(root, "mcp"), root]
    .flatMap((holder) => LISTS.map((key) => named(own(holder, key) ?? null)))
    .find((list) => list.some(isEntry));
  const isList = Array.isArray(root) && root.every((each) => own(each, "name") && own(each, "command"));
  const others = [[inOurWords(root)], isObject(root) || isList ? named(root) : []];
  return listed ?? others.find((list) => list.some(isPlainlyEntry)) ?? [];
}

function serversInText(text: string, isCode: boolean): JsonObject[] {
  if (/^\s*(\/\/.*\s*|\/\*[^]*?\*\/\s*)?(\{|"[^"\n]*"\s*:|\/\/)/.test(text)) return serversInData(parseLoosely(text));
  if (/^[ \t-]*(command|cmd|url|uri|serverUrl|mcpServers):\s|: *\{ *(command|url):/m.test(text))
    return serversInData(parseYamlFile(FILE, text).value);
  return serversInLines(text.trim().replace(/^`([^`]+)`$/, "$1"), isCode);
}

/** A README gives several ways to start one server. The first configuration is taken, or else the first line. */
function serversIn(pasted: string): JsonObject[] {
  const text = pasted
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=^\s{0,80})\u00a0/gm, " ")
    .replace(/^\ufeff/, "");
  const blocks = [...text.matchAll(FENCED)].map((match) => match[2]!);
  // Copied from a web page, a block has no fence.
  const start = text.indexOf("\n{\n");
  const braced = start === -1 ? [] : [text.slice(start, text.indexOf("\n}", start) + 2)];
  const tried = (blocks.length > 0 ? blocks : [text, ...braced]).map((block) =>
    attempt(() => serversInText(block, blocks.length > 0)),
  );
  const lists = tried.flatMap(({ value }) => (value?.length ? [value] : []));
  const found = lists.find(([first]) => first!.name) ?? lists[0];
  return found ?? fail(tried.find(({ problem }) => problem)?.problem ?? { code: "no-servers" });
}

/** One server's entry, as it was edited by hand. What a paste would leave out is refused, so that a slip loses nothing. */
export function editedServer(name: string, text: string, corrections?: Corrections): ImportedServer {
  const given = parseLoosely(text);
  serverFrom(name, given);
  return importServer(name, asObject(given), corrections);
}

/** `known` are the lab's own entries. It fails on any text that has no server. */
export function importServers(pasted: string, corrections?: Corrections, known: JsonObject = {}): ImportedServer[] {
  const taken = new Set<string>();
  // One entry that cannot be used does not hold back the others.
  const tried = serversIn(pasted).map(({ name: written, ...given }) => {
    const read = (name: string) => attempt(() => importServer(name, given, corrections));
    // With no name of its own, it replaces no server but that very one.
    const isOther = (name: string) =>
      !written && name in known && !sameJson(known[name], { ...asObject(known[name]), ...read(name).value?.entry });
    const name = freeName(asText(written) || "server", (each) => taken.has(each) || isOther(each));
    taken.add(name);
    return { name, ...read(name) };
  });
  const [first, ...rest] = tried.flatMap(({ value }) => value ?? []);
  if (!first) return fail(tried[0]!.problem!);
  return [
    { ...first, leftOut: [...first.leftOut, ...tried.flatMap(({ name, problem }) => (problem ? [name] : []))] },
    ...rest,
  ];
}
