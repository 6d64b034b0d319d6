// Another host's configuration, as entries for a lab. Secrets are moved out, since a lab gets shared.
import { parse, type ParseError } from "jsonc-parser";
import { asObject, asText, isObject, own, tooDeepAt, type Json, type JsonObject } from "../base/json";
import { attempt, fail } from "../base/problem";
import { freeName, slug } from "../base/text";
import { parseJsonFile } from "./document";
import { Field } from "./field";
import { LOOKS_SECRET, PASSWORD_IN_URL, readServer, SECRET_NAME } from "./server-config";

export interface ImportedServer {
  name: string;
  entry: JsonObject;
  /** What the entry's new variables stand for. */
  values: Record<string, string>;
  leftOut: string[];
}

const FILE = "mcpServers";
const KEPT_KEYS = ["command", "args", "env", "cwd", "url", "headers"];
/** Inside a longer text: `?api_key=…`, a header given as an argument, or JSON. */
const NAMED_SECRET = new RegExp(
  String.raw`(?<![\w$-]|\$\{)([\w-]*(?:${SECRET_NAME.source})[\w-]*)(["']?\s*[:=]\s*["']?(?:(?:Bearer|Basic|Token) )?)([^&\s"']+)`,
  "gi",
);

/** With comments and trailing commas, as editors allow, and with or without the outer braces. */
function parseLoosely(pasted: string): Json {
  const text = /^\s*"/.test(pasted) ? `{${pasted}}` : pasted;
  const errors: ParseError[] = [];
  const value: Json = tooDeepAt(text) === -1 ? parse(text, errors, { allowTrailingComma: true }) : undefined;
  return value !== undefined && errors.length === 0 ? value : parseJsonFile(FILE, text).value;
}

const variableName = (text: string): string =>
  slug(text)
    .replaceAll("-", "_")
    .toUpperCase()
    .replace(/^(?=\d|$)/, "V_");

const ownSpelling = (text: string): string =>
  text
    .replace(/\$\{workspaceFolder\}/g, ".")
    .replace(/\$\{userHome\}/g, "${HOME}")
    .replace(/\$\{env:(\w+)\}/g, "${$1}")
    .replace(/\$\{input:([^}]+)\}/g, (_, id: string) => `\${${variableName(id)}}`);

function importServer(name: string, given: JsonObject): ImportedServer {
  const values: Record<string, string> = {};
  function moved(hint: string, secret: string): string {
    if (secret === "" || secret.includes("${")) return secret;
    const variable = freeName(variableName(hint), (taken) => taken in values, "_");
    values[variable] = secret;
    return `\${${variable}}`;
  }
  function cleaned(key: string, value: Json): Json {
    if (typeof value !== "string") return value;
    const text = ownSpelling(value);
    const [, scheme = "", rest = text] = /^((?:Bearer|Basic|Token) )(.*)$/is.exec(text) ?? [];
    if (scheme || SECRET_NAME.test(key) || LOOKS_SECRET.test(text)) return scheme + moved(key || name, rest);
    return text
      .replace(PASSWORD_IN_URL, (password) => moved(`${name} password`, password))
      .replace(NAMED_SECRET, (_, hint: string, sign: string, secret: string) => hint + sign + moved(hint, secret))
      .replace(/(?<=^https?:\/\/.*\/)[^/?]+/g, (part) => (LOOKS_SECRET.test(part) ? moved(`${name} key`, part) : part));
  }
  function cleanedAll(value: Json): Json {
    const flagBefore = (list: Json[], index: number) => /^--?[\w-]+$/.exec(asText(list[index - 1]))?.[0] ?? "";
    if (Array.isArray(value))
      return value.map((arg, index) => (/^-[\w-]+$/.test(asText(arg)) ? arg : cleaned(flagBefore(value, index), arg)));
    if (!isObject(value)) return cleaned("", value);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, cleaned(key, member)]));
  }

  const { serverUrl, type, ...rest } = given;
  const written = Object.entries<Json>({ ...(serverUrl !== undefined && { url: serverUrl }), ...rest });
  const isKept = ([key, value]: [string, Json]) =>
    KEPT_KEYS.includes(key) && !(key === "cwd" && /^([/\\~]|[a-z]:)/i.test(asText(value)));
  const entry = Object.fromEntries(written.filter(isKept).map(([key, value]) => [key, cleanedAll(value)]));
  readServer(new Field({ value: { ...entry, type: type ?? null }, placeOf: () => ({ file: name }) }));
  return { name, entry, values, leftOut: written.filter((each) => !isKept(each)).map(([key]) => `${name}.${key}`) };
}

export function importServers(pasted: string): ImportedServer[] {
  if (/^\s*https?:\/\/\S+\s*$/.test(pasted)) return [importServer("server", { url: pasted.trim() })];
  const root = parseLoosely(pasted);
  const isEntry = (value: Json | undefined) =>
    ["command", "url", "serverUrl"].some((key) => own(value, key) !== undefined);
  if (isEntry(root)) return [importServer("server", asObject(root))];
  const servers = Object.entries(
    asObject(own(root, "mcpServers") ?? own(root, "servers") ?? own(own(root, "mcp"), "servers") ?? root),
  );
  if (!servers.some(([, entry]) => isEntry(entry))) fail({ code: "no-servers" });
  // One entry that cannot be used does not hold back the others.
  const tried = servers.map(([name, entry]) => ({ name, ...attempt(() => importServer(name, asObject(entry))) }));
  const [first, ...rest] = tried.flatMap(({ value }) => value ?? []);
  if (!first) return fail(tried[0]!.problem!);
  return [
    { ...first, leftOut: [...first.leftOut, ...tried.flatMap(({ name, problem }) => (problem ? [name] : []))] },
    ...rest,
  ];
}
