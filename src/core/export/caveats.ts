// What an exported program cannot take from the bench.
import type { Task } from "../cases/task";
import type { Variant } from "../lab/variant";
import { risksOfEnforcing } from "../schema/engine-safety";
import { subschemas } from "../schema/walk";

export type CaveatCode =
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
    ...caveat("schemaWords", isPython ? rules.filter((rule) => RARE_RULE.test(rule)) : []),
    ...caveat(
      "riskySchema",
      risks.map(({ path }) => path.join("/")),
    ),
  ];
}
