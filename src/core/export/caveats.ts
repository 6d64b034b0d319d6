// What an exported program cannot take from the bench.
import type { Task } from "../cases/task";
import type { VariantSpec } from "../lab/manifest";
import { realTools, type ReadVariant, type Variant } from "../lab/variant";
import { risksOfEnforcing } from "../schema/engine-safety";
import { subschemas } from "../schema/walk";

export type CaveatCode =
  | "realData"
  | "standIns"
  | "variables"
  | "serverFiles"
  | "missingFiles"
  | "unlistedPackages"
  | "localPackages"
  | "logins"
  | "pythonServers"
  | "needsEtabli"
  | "unsandboxed"
  | "conversations"
  | "unusableTools"
  | "exampleCalls"
  | "repairs"
  | "wholeReplies"
  | "schemaWords"
  | "riskySchema";

/** `names` are the things that it is about. */
export interface Caveat {
  code: CaveatCode;
  names: string[];
}

/** None, if it is about nothing. */
export const caveat = (code: CaveatCode, names: readonly string[]): Caveat[] =>
  names.length > 0 ? [{ code, names: [...new Set(names)] }] : [];

/** A server that has not listed its tools may have one that writes, unless it is Établi's own. */
export function realDataCaveats({ variant, unlisted }: ReadVariant, { servers }: VariantSpec): Caveat[] {
  const tools = realTools(variant);
  const writing = tools.flatMap(({ runner, confirm }) => (runner.kind === "mcp" && confirm ? runner.server : []));
  const unknown = servers.flatMap(({ name, config }) =>
    unlisted.includes(name) && !("command" in config && config.command === "etabli") ? name : [],
  );
  const stoodIn = tools.filter((tool) => !variant.tools.includes(tool)).map(({ name }) => name);
  return [...caveat("realData", [...writing, ...unknown]), ...caveat("standIns", stoodIn)];
}

/** The rules of a schema that main.py does not put in the bench's words. */
const RARE_RULE =
  /^(anyOf|oneOf|not|if|exclusiveM..imum|multipleOf|uniqueItems|contains|m..Properties|propertyNames|dependen.*|unevaluated.*)$/;

export function variantCaveats(variant: Variant, cases: readonly Task[], isPython: boolean): Caveat[] {
  const { name, examples, tools, schema, settings } = variant;
  const scripts = tools.filter(({ runner }) => runner.kind === "script").map((tool) => tool.name);
  const schemas = [...(schema ? [schema] : []), ...tools.map(({ parameters }) => parameters)];
  const rules = schemas.flatMap((each) => [...subschemas(each)].flatMap(([part]) => Object.keys(part)));
  const risks = schema && settings.constrain ? risksOfEnforcing(schema) : [];
  return [
    ...caveat(isPython ? "needsEtabli" : "unsandboxed", scripts),
    ...caveat("conversations", cases.some(({ history, turns }) => history.length > 0 || turns) ? [name] : []),
    ...caveat("exampleCalls", examples.some(({ role }) => role === "tool") ? [name] : []),
    ...caveat("repairs", settings.repairs > 0 ? [name] : []),
    ...caveat("wholeReplies", settings.decide ? [name] : []),
    ...caveat("schemaWords", isPython ? rules.filter((rule) => RARE_RULE.test(rule)) : []),
    ...caveat(
      "riskySchema",
      risks.map(({ path }) => path.join("/")),
    ),
  ];
}
