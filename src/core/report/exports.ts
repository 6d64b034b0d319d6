// A report in the forms that other programs read. Whatever a model or a lab wrote stays text in each.
// JSON and XML come in pieces, since a whole report may be longer than a string can be.
import { isObject, jsonText } from "../base/json";
import { isMemorised } from "../score/changes";
import { shownOutcome } from "../score/score";
import { whyFailed } from "./gates";
import type { WordedReport, WordedResult, WordedVariant } from "./worded";

const XML_ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "\n": "&#10;",
  "\t": "&#9;",
  "\r": "&#13;",
};

/** XML has no way to write most control characters, or half of a surrogate pair. */
const xml = (text: string): string =>
  text.replace(/[&<>"\p{Cc}\p{Cs}\ufffe\uffff]/gu, (character) => XML_ESCAPES[character] ?? "\ufffd");

const junitOutcome = (result: WordedResult): string => (isMemorised(result) ? "seen" : result.outcome);
const SKIPPED = ["unchecked", "seen"];

function tallies(results: readonly WordedResult[]): string {
  const count = (...outcomes: string[]) => results.filter((result) => outcomes.includes(junitOutcome(result))).length;
  const seconds = results.reduce((sum, { ms }) => sum + ms, 0) / 1000;
  return `tests="${results.length}" failures="${count("wrong", "invalid")}" errors="${count("error")}"${count(...SKIPPED) > 0 ? ` skipped="${count(...SKIPPED)}"` : ""} time="${seconds}"`;
}

function junitSuite(lab: string, { name, engine, model, results }: WordedVariant): string[] {
  const hasRepeats = results.some(({ repeat }) => repeat > 1);
  const testCase = (result: WordedResult) => {
    const opening = `    <testcase classname="${xml(`${lab}.${name}`)}" name="${xml(result.case)}${hasRepeats ? ` #${result.repeat}` : ""}" time="${result.ms / 1000}"`;
    const outcome = junitOutcome(result);
    if (outcome === "pass") return `${opening}/>`;
    const tag = outcome === "error" ? "error" : SKIPPED.includes(outcome) ? "skipped" : "failure";
    const why =
      tag === "skipped" ? `message="${outcome}"` : `type="${shownOutcome(result)}" message="${xml(whyFailed(result))}"`;
    return `${opening}><${tag} ${why}>${xml(`Input: ${result.input}\nReply: ${result.reply}`)}</${tag}></testcase>`;
  };
  return [
    `  <testsuite name="${xml(name)}" ${tallies(results)}>`,
    `    <properties><property name="engine" value="${xml(engine)}"/><property name="model" value="${xml(model)}"/></properties>`,
    ...results.map(testCase),
    "  </testsuite>",
  ];
}

export const toJunit = ({ lab, variants }: WordedReport): string[] =>
  [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="${xml(lab)}" ${tallies(variants.flatMap(({ results }) => results))}>`,
    ...variants.flatMap((variant) => junitSuite(lab, variant)),
    "</testsuites>",
  ].map((line) => `${line}\n`);

/** As `JSON.stringify` indents it, taken apart down to `depth`. */
function* jsonPieces(value: unknown, depth: number, indent: string): Generator<string> {
  const isList = Array.isArray(value);
  const entries =
    depth > 0 && (isList || isObject(value)) ? Object.entries(value).filter(([, part]) => part !== undefined) : [];
  if (entries.length === 0) return yield jsonText(value, 2).replaceAll("\n", `\n${indent}`);
  for (const [index, [key, part]] of entries.entries()) {
    yield `${index > 0 ? "," : isList ? "[" : "{"}\n${indent}  ${isList ? "" : `${JSON.stringify(key)}: `}`;
    yield* jsonPieces(part, depth - 1, `${indent}  `);
  }
  yield `\n${indent}${isList ? "]" : "}"}`;
}

/** The report, its variants, a variant, its results. */
const RESULT_DEPTH = 4;

export function* toJson(report: WordedReport): Generator<string> {
  yield* jsonPieces(report, RESULT_DEPTH, "");
  yield "\n";
}
