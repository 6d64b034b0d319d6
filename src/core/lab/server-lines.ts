// The lines of a terminal that start a server, or add it to another host, as that host's entries.
import { split } from "shlex";
import { asObject, asText, parseJson, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { nameOf } from "../files/files";
import { isFromRoot } from "./server-config";

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const ADDRESS = /^(https?:\/\/|localhost:\d)\S+$/;
/** What a README has beside the line that starts the server. */
const SETUP =
  /^(git|pip3?|mkdir|source|cp|brew|curl) |^\S+ (i|ci|add|sync|init|venv|pip|pull|(run )?build|-m (pip|venv))( |$)| install( |$)|\/inspector\b/;
const STARTS = [
  /^(npx|uvx|bunx|pnpx|tsx) ./,
  /^(uv|pipx|poetry|docker|podman|deno|bun|go|cargo|dotnet|npm|pnpm|yarn|fastmcp|mcp) (.+ )?(run|dlx|exec|start)( |$)/,
  /^(python[\d.]*|py|node|bun|ruby|php|java|bash|sh) (-\S+ )*(-m \S|-jar \S|\S*[./\\]\w)/,
  /^(etabli (mcp|notes-server)|cmd \/c|[\w.]+-mcp\S*|mcp-\S+)( |$)/,
];
/** "npx is slow" starts nothing. */
const PROSE =
  /^(is|are|was|the|my|not|does|and|with|fails|crashes|hangs|gives|says|est|ne|pas|le|la|les|mon|et|plante|.*\w[?!,]|[?!])$/i;
const OF_A_SHELL = /^(\|\|?|;|&|\d?>.*|<)$|\$\(|^`/;
const BACKSLASH = "\u{f0000}";
/** As on Windows. Splitting a longer line, such as a whole data set, would take seconds. */
const LONGEST_LINE = 8191;

/** A Windows path keeps its backslashes, and a variable gets the braces that a lab wants. */
function wordsOf(line: string): string[] {
  const prepared = line
    .replace(/\\(?=[\w.])/g, BACKSLASH)
    .replace(/'[^']*'|\$\(pwd\)|\$\{?PWD\b\}?/g, (text) => (text.startsWith("'") ? text : "."))
    .replace(/'[^']*'|\$([A-Za-z_]\w*)/g, (text, name?: string) => (name ? `\${${name}}` : text))
    .replace(/"[^"]*"|'[^']*'|\s#.*/g, (text) => (/^\s/.test(text) ? "" : text));
  try {
    return split(prepared).map((word) => word.replaceAll(BACKSLASH, "\\").replace(/(?<=^|=)~(?=\/|$)/, "${HOME}"));
  } catch {
    return [];
  }
}

const withKey = (key: string, texts: JsonObject): JsonObject => (Object.keys(texts).length > 0 ? { [key]: texts } : {});

function entryOf([command = "", ...args]: string[], env: JsonObject): JsonObject {
  if (ADDRESS.test(command)) return { url: command.replace(/^localhost/, "http://localhost") };
  const word = [command, ...args].find((each) => OF_A_SHELL.test(each));
  if (word) fail({ code: "needs-shell", word });
  // `docker run -e NAME` passes on a variable of the terminal, which a server does not inherit.
  const passed = args.filter((arg, index) => /^(-e|--env)$/.test(args[index - 1] ?? "") && /^[A-Z_\d]+$/.test(arg));
  const all = { ...Object.fromEntries(passed.map((name) => [name, `\${${name}}`])), ...env };
  return { command, ...(args.length > 0 && { args }), ...withKey("env", all) };
}

/** What follows `claude mcp add`, and the like of other hosts. Their own flags may stand anywhere before `--`. */
function added(words: string[]): JsonObject {
  const [env, headers, own]: [JsonObject, JsonObject, JsonObject] = [{}, {}, {}];
  const plain: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const [, flag = word, joined] = /^(--\w+)=(.*)$/s.exec(word) ?? [];
    const value = () => joined ?? rest.shift() ?? "";
    if (/^(-e|--env)$/.test(flag) && ASSIGNMENT.test(joined ?? rest[0] ?? "") && plain.length < 2) {
      const settings = [value()];
      while (ASSIGNMENT.test(rest[0] ?? "")) settings.push(rest.shift()!);
      for (const [, name, text] of settings.map((each) => ASSIGNMENT.exec(each)!)) env[name!] = text!;
    } else if (plain.length > 1 && !ADDRESS.test(plain[1]!)) plain.push(word);
    else if (/^(-H|--header)$/.test(flag)) {
      const [name = "", text = ""] = value().split(/: *(.*)/s);
      headers[name] = text;
    } else if (/^(-t|--transport)$/.test(flag)) own.type = value();
    else if (/^(-s|--scope)$/.test(flag)) value();
    else plain.push(flag === "--url" ? value() : word);
  }
  const [name = "", ...line] = [...plain, ...rest];
  const entry = line[0]?.startsWith("{") ? asObject(parseJson(line[0])) : entryOf(line, env);
  return { name, ...own, ...entry, ...withKey("headers", headers) };
}

function startsServer([program = "", ...args]: string[]): boolean {
  if (ADDRESS.test(program)) return args.length === 0;
  const line = [nameOf(program.replaceAll("\\", "/")).replace(/\.(exe|cmd)$/, ""), ...args].join(" ");
  const isOwnProgram = /^(\.?\/|\$\{HOME\}|[a-z]:\\)\S*(mcp|server)/i.test(program);
  return (isOwnProgram || STARTS.some((start) => start.test(line))) && !args.some((arg) => PROSE.test(arg));
}

/**
 * Each server that the lines start, with its `name` if they give one. Any other line means that this is some other
 * text, and gives none, unless the lines are known to be code.
 */
export function serversInLines(text: string, isCode = false): JsonObject[] {
  const lines = text
    .replace(/[ \t][\\^`][ \t]*\n/g, " ")
    .split("\n")
    .map((line) => line.trim().replace(/^[$>%] +/, ""))
    .filter((line) => line !== "" && !line.startsWith("#"))
    .flatMap((line) => line.match(/(?:"[^"]*"|'[^']*'|(?! && ).)+/g)?.map((part) => part.replace(/^&& /, "")) ?? []);
  if (lines.some(({ length }) => length > LONGEST_LINE)) return [];
  const [found, exported, place]: [JsonObject[], JsonObject, JsonObject] = [[], {}, {}];
  for (const line of lines) {
    const words = wordsOf(line);
    if (words[0] === "export" || words[0] === "env") words.shift();
    const env: JsonObject = {};
    for (let match; (match = ASSIGNMENT.exec(words[0] ?? "")); words.shift()) env[match[1]!] = match[2]!;
    if (words.length === 0 && Object.keys(env).length > 0) Object.assign(exported, env);
    else if (words[0] === "cd" && words.length === 2)
      place.cwd = [isFromRoot(words[1]!) ? "" : asText(place.cwd), words[1]].filter(Boolean).join("/");
    else if (words[1] === "mcp" && /^add(-json)?$/.test(words[2] ?? "") && words.length > 4)
      found.push(added(words.slice(3)));
    else if (words[1] === "--add-mcp") found.push(asObject(parseJson(words[2] ?? "")));
    else if (SETUP.test(words.join(" "))) continue;
    else if (startsServer(words) && (lines.length === 1 || !ADDRESS.test(words[0]!)))
      found.push({ ...entryOf(words, { ...exported, ...env }), ...place });
    else if (!isCode) return [];
  }
  return found;
}
