// Whether a run failed at calling a tool, and at which: what "find out which" starts from.
import { asText, isObject } from "../base/json";
import { CHECKS, isOfFirstCall } from "../checks/expect";
import type { Variant } from "../lab/variant";
import type { FindingCode } from "../run/findings/finding";
import type { Score } from "../score/score";
import type { Subject } from "./find-out";

const ABOUT_TOOLS: readonly FindingCode[] = [
  "call-as-text",
  "arguments-not-json",
  "arguments-invalid",
  "invented-parameter",
  "unknown-tool",
  "empty-reply",
  "engine-rejected-call",
];

/** The tool that the run should have called, if it failed at calling one. */
export function suspectOf({ tools }: Variant, { checks, findings, warnings, error, calls }: Score): string | undefined {
  const isAboutCall = (key: string) => isOfFirstCall(key) || CHECKS.get(key)?.expectedTools !== undefined;
  const failed = checks.filter(({ pass, key, expected }) => !pass && expected !== null && isAboutCall(key));
  const faults = findings.filter(({ code }) => ABOUT_TOOLS.includes(code));
  const isRefused =
    warnings.some(({ code }) => code === "template-drops-tools" || code === "template-drops-calls") ||
    (error?.code === "http-error" && /\btools?\b/i.test(error.detail));
  if (failed.length === 0 && faults.length === 0 && !isRefused) return undefined;
  const made = calls.map((call) => call.tool);
  const expected = checks.flatMap((check) => CHECKS.get(check.key)?.expectedTools?.(check.expected) ?? []);
  const tried = faults.flatMap((finding) =>
    "tools" in finding ? finding.tools : "tool" in finding ? [finding.tool] : [],
  );
  const candidates = [...expected.filter((name) => !made.includes(name)), ...expected, ...tried, ...made].map(asText);
  return candidates.find((name) => tools.some((tool) => tool.name === name)) ?? tools[0]?.name;
}

export function argumentChecks({ checks }: Score): Subject["expect"] {
  const expected = (key: string) => checks.find((check) => check.key === key)?.expected;
  const [keyword, args, argsSchema] = ["keyword", "args", "argsSchema"].map(expected);
  return {
    ...(typeof keyword === "string" && { keyword }),
    ...(isObject(args) && { args }),
    ...(isObject(argsSchema) && { argsSchema }),
  };
}
