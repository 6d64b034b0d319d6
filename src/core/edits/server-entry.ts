// Another host's entry for a server, as a lab's. Secrets are moved out, since a lab gets shared.
import { asText, isObject, type Json, type JsonObject } from "../base/json";
import { attempt } from "../base/problem";
import { freeName, slug } from "../base/text";
import { Field } from "../files/field";
import { isSecretName, looksSecret, PASSWORD_IN_URL, SCHEME } from "../lab/secrets";
import { readServer, type ServerConfig } from "../lab/server-config";

export interface ImportedServer {
  name: string;
  entry: JsonObject;
  /** What the entry's new variables stand for. */
  values: Record<string, string>;
  leftOut: string[];
  /** The other host had it switched off. Here, that is a server which no variant is offered. */
  isDisabled: boolean;
  settings: Setting[];
}

/** One value of a server's configuration, and what the lab gets in its place. */
export interface Setting {
  id: string;
  /** Its key, or the flag before it. */
  name: string;
  written: string;
  isSecret: boolean;
}

/** By a setting's id, whether the user says that it is secret. */
export type Corrections = ReadonlyMap<string, boolean>;

/** Inside a longer text: `?api_key=…`, a header given as an argument, or JSON. */
const NAMED_VALUE = /(?<![\w$-]|\$\{)([\w-]+)(["']?\s*[:=]\s*["']?(?:(?:Bearer|Basic|Token) )?)(?=([^&\s"']+))/gi;

const variableName = (text: string): string =>
  slug(text)
    .replaceAll("-", "_")
    .toUpperCase()
    .replace(/^(?=\d|$)/, "V_");

const ownSpelling = (text: string): string =>
  text
    .replace(/\$\{workspaceFolder\}/g, ".")
    .replace(/\$\{userHome\}|^~(?=\/)/g, "${HOME}")
    .replace(/\$\{env:(\w+)\}/g, "${$1}")
    .replace(/\$\{input:([^}]+)\}/g, (_, id: string) => `\${${variableName(id)}}`);

/** Replaces the values that have a secret's name. A value that has none may hold one that does: `--env=API_KEY=…`. */
function withNamedSecrets(text: string, replace: (name: string, secret: string) => string): string {
  let [result, from] = ["", 0];
  for (const { 0: lead, 1: name = "", 3: value = "", index } of text.matchAll(NAMED_VALUE)) {
    if (index < from || !isSecretName(name)) continue;
    result += text.slice(from, index) + lead + replace(name, value);
    from = index + lead.length + value.length;
  }
  return result + text.slice(from);
}

export const serverFrom = (name: string, value: Json): ServerConfig =>
  readServer(new Field({ value, placeOf: () => ({ file: name }) }));

const isKnownKey = (key: string): boolean =>
  ["command", "url"].some((kind) => attempt(() => serverFrom("", { [key]: null, [kind]: "x" })).value);

export function importServer(name: string, given: JsonObject, corrections: Corrections = new Map()): ImportedServer {
  const values: Record<string, string> = {};
  const settings: Setting[] = [];
  function moved(hint: string, secret: string): string {
    if (secret === "" || secret.includes("${")) return secret;
    // Its name is what tells, wherever the lab goes, that its value is to be hidden.
    const wanted = variableName(hint);
    const isTaken = (taken: string) => taken in values || JSON.stringify(given).includes(`\${${taken}}`);
    const variable = freeName(isSecretName(wanted) ? wanted : `${wanted}_SECRET`, isTaken, "_");
    values[variable] = secret;
    return `\${${variable}}`;
  }
  function movedWhole(key: string, text: string): string {
    const scheme = SCHEME.exec(text)?.[0] ?? "";
    // Under the header's own name, the variable would pass for the whole header, and be set with a second `Bearer`.
    return scheme + moved(scheme ? `${name} token` : key || name, text.slice(scheme.length));
  }
  function guessed(key: string, text: string): string {
    if (/^(true|false|\d)$/i.test(text)) return text;
    if (SCHEME.test(text) || isSecretName(key) || looksSecret(text)) return movedWhole(key, text);
    return withNamedSecrets(
      text.replace(PASSWORD_IN_URL, (password) => moved(`${name} password`, password)),
      moved,
    ).replace(/(?<=^https?:\/\/.*\/)[^/?]+/g, (part) => (looksSecret(part) ? moved(`${name} key`, part) : part));
  }
  function cleaned(key: string, value: Json): Json {
    if (typeof value !== "string") return value;
    const [text, id] = [ownSpelling(value), JSON.stringify([name, key, value])];
    const said = corrections.get(id);
    const guess = said === false ? text : guessed(key, text);
    const written = said && guess === text ? movedWhole(key, text) : guess;
    if (written !== text || (text !== "" && !text.includes("${")))
      settings.push({ id, name: key, written, isSecret: written !== text });
    return written;
  }
  function cleanedAll(value: Json, under = ""): Json {
    const flagBefore = (list: Json[], index: number) => /^--?[\w-]+$/.exec(asText(list[index - 1]))?.[0] ?? "";
    if (Array.isArray(value))
      return value.map((arg, index) =>
        /^-[\w-]+$/.test(asText(arg)) ? arg : cleanedAll(arg, flagBefore(value, index)),
      );
    if (!isObject(value)) return cleaned(under, value);
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, cleanedAll(member, key)]));
  }

  const { type, disabled, enabled, ...rest } = given;
  const written = Object.entries<Json>(rest);
  const isKept = ([key]: [string, Json]) => isKnownKey(key);
  const entry = Object.fromEntries(
    written.filter(isKept).map(([key, value]) => [key, cleanedAll(value, key === "cwd" ? key : "")]),
  );
  serverFrom(name, { ...entry, type: type ?? null });
  return {
    name,
    entry,
    values,
    isDisabled: [true, "true"].some((yes) => yes === disabled) || enabled === false,
    settings: settings.filter((each) => each.isSecret || each.written !== entry.command),
    leftOut: written.filter((each) => !isKept(each)).map(([key]) => `${name}.${key}`),
  };
}
