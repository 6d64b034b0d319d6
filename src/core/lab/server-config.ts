// A lab's `mcpServers`, and the variables in them.
import { isLongInteger, plain, type JsonObject } from "../base/json";
import { attempt, fail } from "../base/problem";
import { hash } from "../base/text";
import type { Field } from "../files/field";
import { joinPath, labPath } from "../files/files";
import { isSecretName, looksSecret, PASSWORD_IN_URL } from "./secrets";

type Texts = Record<string, string>;

export interface Command {
  command: string;
  args: string[];
  env: Texts;
  /** From the lab's folder, unless it `isFromRoot`. */
  cwd: string;
}

export type ResetStep = { tool: string; args: JsonObject } | Pick<Command, "command" | "args">;

export type ServerConfig = (Command | { url: string; headers: Texts }) & {
  /** Skips the question about the newer protocol, which some old servers do not survive. */
  legacy: boolean;
  /** Puts back, before each run, what a copy of the lab does not hold. */
  reset?: ResetStep[];
};

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** A path that does not start from the lab's folder, or may not once its variable has a value. */
export const isFromRoot = (path: string): boolean => /^([/\\]|[a-z]:|\$\{)/i.test(path);

/** YAML reads a port as a number, and a flag as a boolean. */
const scalar = (field: Field): string =>
  typeof field.value === "object" && !isLongInteger(field.value) ? field.text() : plain(field.value ?? "");

const textsOf = (field: Field): Texts =>
  Object.fromEntries(Object.keys(field.isSet ? field.object() : {}).map((key) => [key, scalar(field.at(key))]));

const readCommand = (field: Field) => ({
  command: field.at("command").name(),
  args: field.at("args").optional((list) => list.items().map(scalar)) ?? [],
});

function readResetStep(step: Field): ResetStep {
  step.only(["tool", "command", "args"]);
  if (!step.at("command").isSet)
    return { tool: step.at("tool").name(), args: step.at("args").optional((field) => field.object()) ?? {} };
  return step.at("tool").isSet ? step.fail({ code: "exclusive-keys", keys: ["tool", "command"] }) : readCommand(step);
}

export function readServer(server: Field): ServerConfig {
  server.object();
  const legacy = server.at("legacy").optional((field) => field.boolean()) ?? false;
  const reset = server.at("reset").optional((list) => list.items().map(readResetStep)) ?? [];
  const common = { legacy, ...(reset.length > 0 && { reset }) };
  if (server.at("type").value === "sse") server.at("type").fail({ code: "server-sse" });
  if (server.at("url").isSet) {
    if (server.at("command").isSet) server.fail({ code: "exclusive-keys", keys: ["command", "url"] });
    server.only(["type", "legacy", "reset", "url", "headers"]);
    return { url: server.at("url").name(), headers: textsOf(server.at("headers")), ...common };
  }
  server.only(["type", "legacy", "reset", "command", "args", "env", "cwd"]);
  return {
    ...readCommand(server),
    env: textsOf(server.at("env")),
    cwd: server.at("cwd").optional((field) => (isFromRoot(field.text()) ? field.text() : field.filePath())) ?? "",
    ...common,
  };
}

function mapTexts(config: ServerConfig, change: (text: string, key: string) => string): ServerConfig {
  const each = (texts: Texts) =>
    Object.fromEntries(Object.entries(texts).map(([key, text]) => [key, change(text, key)]));
  const wordsOf = ({ command, args }: Pick<Command, "command" | "args">) => ({
    command: change(command, ""),
    args: args.map((arg, index) => change(arg, args[index - 1] ?? "")),
  });
  const inJson = (key: string, value: unknown) => (typeof value === "string" ? change(value, key) : value);
  const reset = config.reset?.map((step): ResetStep =>
    "tool" in step ? { ...step, args: JSON.parse(JSON.stringify(step.args, inJson)) } : wordsOf(step),
  );
  const common = { ...config, ...(reset && { reset }) };
  return "url" in config
    ? { ...common, url: change(config.url, ""), headers: each(config.headers) }
    : { ...common, ...wordsOf(config), env: each(config.env), cwd: change(config.cwd, "") };
}

export interface Variable {
  name: string;
  hasDefault: boolean;
  isSecret: boolean;
}

export function variablesOf(config: ServerConfig): Variable[] {
  const found = new Map<string, Variable>();
  mapTexts(config, (text, key) => {
    for (const [, name = "", fallback] of text.matchAll(VARIABLE)) {
      const isSecret = isSecretName(name) || isSecretName(key) || ("url" in config && key !== "");
      found.set(name, {
        name,
        hasDefault: fallback !== undefined,
        isSecret: isSecret || found.get(name)?.isSecret === true,
      });
    }
    return text;
  });
  return [...found.values()];
}

export function withoutSecretDefaults(config: ServerConfig): ServerConfig {
  const secrets = variablesOf(config).flatMap(({ name, isSecret }) => (isSecret ? [name] : []));
  return mapTexts(config, (text) =>
    text.replace(VARIABLE, (whole, name: string, fallback = "") =>
      fallback !== "" && (secrets.includes(name) || looksSecret(fallback) || PASSWORD_IN_URL.test(fallback))
        ? `\${${name}}`
        : whole,
    ),
  );
}

export type Values = Readonly<Record<string, string | undefined>>;

const valueOf = (values: Values, name: string): string => (Object.hasOwn(values, name) && values[name]) || "";

export const withVariableValues = (server: string, config: ServerConfig, values: Values): ServerConfig =>
  mapTexts(config, (text) =>
    text.replace(
      VARIABLE,
      (_, name: string, fallback?: string) =>
        valueOf(values, name) || (fallback ?? fail({ code: "server-variable", server, name })),
    ),
  );

/** Each variable with the part of its value that is secret, which is empty if none is. */
function secretsOf(config: ServerConfig, values: Values): { name: string; value: string; secret: string }[] {
  return variablesOf(config).map(({ name, isSecret }) => {
    const value = valueOf(values, name);
    return {
      name,
      value,
      secret: isSecret || looksSecret(value) ? value : (PASSWORD_IN_URL.exec(value)?.[0] ?? ""),
    };
  });
}

/** Changes with the values that are no secret. Nothing is stored from which a secret could be guessed. */
export const valuesDigest = (config: ServerConfig, values: Values): string =>
  hash(JSON.stringify(secretsOf(config, values).map(({ value, secret }) => value.replace(secret, ""))));

/** Puts a secret's name wherever a server repeats its value. A very short one would blot out ordinary words. */
export function redactor(config: ServerConfig, values: Values): (text: string) => string {
  const secrets = secretsOf(config, values).filter(({ secret }) => secret.length >= 6);
  const spellings = (secret: string) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
  return (text) =>
    secrets.reduce(
      (next, { name, secret }) =>
        spellings(secret).reduce((part, each) => part.replaceAll(each, () => `\${${name}}`), next),
      text,
    );
}

const quoted = (word: string): string => (/^[\w@%+=:,./${}-]+$/.test(word) ? word : JSON.stringify(word));

function serverLine(config: ServerConfig): string {
  if ("url" in config)
    return [config.url, ...Object.entries(config.headers).map(([name, value]) => quoted(`${name}: ${value}`))].join(
      " ",
    );
  const env = Object.entries(config.env).map(([name, value]) => `${quoted(name)}=${quoted(value)}`);
  const words = [...env, ...[config.command, ...config.args].map(quoted)];
  return (config.cwd === "" ? "" : `cd ${quoted(config.cwd)} && `) + words.join(" ");
}

const resetLine = (step: ResetStep): string =>
  "tool" in step ? `${quoted(step.tool)}(${plain(step.args)})` : [step.command, ...step.args].map(quoted).join(" ");

/** What is launched or called, whole, with a line for each step of its reset. No shell ever reads it. */
export const sourceLine = (config: ServerConfig): string =>
  [serverLine(config), ...(config.reset ?? []).map((step) => `reset: ${resetLine(step)}`)].join("\n");

/** A command of its reset runs where the server does, and with its variables. */
export const besideServer = (config: ServerConfig, step: Pick<Command, "command" | "args">): Command =>
  "url" in config ? { ...step, env: {}, cwd: "" } : { ...step, env: config.env, cwd: config.cwd };

/** The words of its command, and of its reset, that may name a script in the lab. */
export const scriptsOf = (config: ServerConfig): string[] =>
  ("cwd" in config && isFromRoot(config.cwd) ? [] : [config, ...(config.reset ?? [])])
    .flatMap((part) => ("command" in part ? [part.command, ...part.args] : []))
    .filter((word) => /^[^/\\-].*\.([cm]?[jt]s|py|rb|sh)$/.test(word))
    .flatMap((word) => attempt(() => labPath(joinPath("cwd" in config ? config.cwd : "", word))).value ?? []);
