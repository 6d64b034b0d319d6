// A request's prompt, tools and settings, as a variant has them.
import type { ToolOffer } from "../base/chat";
import { asNumber, asText, own } from "../base/json";
import { DEFAULT_SETTINGS, type Settings } from "../lab/manifest";
import type { Tool } from "../lab/tools-file";
import { plainVariant, type Variant } from "../lab/variant";
import { systemOf, type Sent } from "./sent";

/** The keys of a request that give a variant its parts. */
export const PART_KEYS = ["tools", "functions", "response_format", "json_schema", "format", "grammar", "options"];

/** Only the program can run them. */
export const asTools = (offers: readonly ToolOffer[]): Tool[] =>
  offers.map((offer) => ({ ...offer, runner: { kind: "manual" }, confirm: false }));

/** The keys of a request that are settings of ours, at its top or among Ollama's `options`. */
export const SETTING_NAMES = new Map<string, keyof Settings>([
  ["temperature", "temperature"],
  ["seed", "seed"],
  ["max_tokens", "maxTokens"],
  ["max_completion_tokens", "maxTokens"],
  ["num_predict", "maxTokens"],
  ["num_ctx", "contextSize"],
  ["think", "think"],
]);

/** A value such as -1 for "no limit" has no place among them. */
export function settingsOf({ body }: Sent): Partial<Settings> {
  return Object.fromEntries(
    [...SETTING_NAMES].flatMap(([name, key]) => {
      const value = own(body.options, name) ?? own(body, name);
      const number = asNumber(value) ?? -1;
      const isValid =
        key === "think"
          ? typeof value === "boolean"
          : key === "temperature"
            ? number >= 0
            : Number.isSafeInteger(number) && number >= Number(key !== "seed");
      return isValid ? [[key, value]] : [];
    }),
  );
}

/** What a fork of the conversation runs with. */
export const variantOf = (name: string, sent: Sent): Variant =>
  plainVariant(name, {
    prompt: systemOf(sent),
    schema: sent.schema,
    grammar: asText(sent.body.grammar) || null,
    tools: asTools(sent.tools),
    settings: { ...DEFAULT_SETTINGS, ...settingsOf(sent), constrain: sent.schema !== null },
  });
