// How a derived variant differs from its source. That is what is shown, and what is written to the lab's files.
import { asObject, asText, jsonText, own, type Json, type JsonObject } from "../base/json";
import type { Settings } from "../lab/manifest";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { changedSources, textOf } from "./units";

export type Change =
  /** Of the prompt, which has no `tool`, of a tool's description, or of a parameter's. */
  | { part: "wording"; tool: string | null; parameter?: string; before: string; after: string }
  | { part: "schema"; schema: JsonObject }
  | { part: "setting"; key: keyof Settings; value: Json }
  | { part: "examples"; count: number };

const parameterTexts = (tool: Tool | undefined): Map<string, string> =>
  new Map(
    Object.entries(asObject(tool?.parameters.properties)).map(([name, part]) => [
      name,
      asText(own(part, "description")),
    ]),
  );

function parameterChanges(before: Variant, tool: Tool): Change[] {
  const earlier = parameterTexts(before.tools.find(({ name }) => name === tool.name));
  return [...parameterTexts(tool)]
    .filter(([parameter, text]) => text !== earlier.get(parameter))
    .map(([parameter, after]) => ({
      part: "wording",
      tool: tool.name,
      parameter,
      before: earlier.get(parameter) ?? "",
      after,
    }));
}

export function changesBetween(before: Variant, after: Variant): Change[] {
  const { schema, settings } = after;
  const count = after.examples.slice(before.examples.length).filter(({ role }) => role === "user").length;
  return [
    ...changedSources(before, after).map((tool): Change => ({
      part: "wording",
      tool,
      before: textOf(before, tool),
      after: textOf(after, tool),
    })),
    ...after.tools.flatMap((tool) => parameterChanges(before, tool)),
    ...(schema && jsonText(schema) !== jsonText(before.schema) ? [{ part: "schema" as const, schema }] : []),
    ...(Object.keys(settings) as (keyof Settings)[])
      .filter((key) => settings[key] !== before.settings[key])
      .map((key): Change => ({ part: "setting", key, value: settings[key] })),
    ...(count > 0 ? [{ part: "examples" as const, count }] : []),
  ];
}
