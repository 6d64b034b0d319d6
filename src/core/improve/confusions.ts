// Failures that are the same mistake, and the edits that such a mistake suggests by itself.
import { asList, asObject, jsonText, plain } from "../base/json";
import type { Case } from "../cases/task";
import { checkName } from "../checks/expect";
import { schemasByPath } from "../checks/json-paths";
import { offeredAs } from "../lab/describe";
import type { Variant } from "../lab/variant";
import { ABOUT_JSON } from "../run/findings/finding";
import { resolvedRoot } from "../schema/root";
import type { Result } from "../score/score";

export interface Failure {
  case: Case;
  result: Result;
}

/** Cases and scores have each tool's earlier name. Advice for the model must have the one that it sees. */
export function underShownNames({ tools }: Variant, failures: readonly Failure[]): Failure[] {
  const shown = <Value>(value: Value): Value =>
    JSON.parse(JSON.stringify(value), (key, part) => (key !== "key" && offeredAs(tools, part)?.name) || part);
  return failures.map(({ case: each, result }) => ({
    case: { ...each, expect: shown(each.expect) },
    result: { ...result, checks: shown(result.checks), calls: shown(result.calls) },
  }));
}

/** Its words are for the proposer. */
export interface Confusion {
  what: string;
  /** How many cases have it. `shown` has a few of them. */
  count: number;
  shown: Failure[];
}

/** A line to add to the system prompt, or to the description of `tool`. */
export interface ReadyEdit {
  tool: string | null;
  text: string;
}

export const LONGEST_EDIT = 240;
const MOST_CONFUSIONS = 4;
const CASES_SHOWN = 2;

/** Only a choice among a few answers can be confused with another. Other checks are grouped by their name. */
const choiceIn = ({ checks, outcome }: Result) =>
  outcome === "wrong" ? checks.find(({ pass, key }) => !pass && /^(tool$|equals$|fields\.)/.test(key)) : undefined;

function mistakeIn(result: Result): string {
  const finding = result.findings.find(({ decisive }) => decisive);
  if (finding) return `rejected: ${finding.code}`;
  const choice = choiceIn(result);
  if (!choice) return `failed: ${result.checks.flatMap(({ pass, key }) => (pass ? [] : key)).join(", ")}`;
  return `${checkName(choice.key)} should be ${jsonText(choice.expected)}, but was ${jsonText(choice.actual)}`;
}

/** The commonest first. Each round shows other cases of each, or a proposer at temperature 0 would keep to one idea. */
export function confusionsAmong(failures: readonly Failure[], round: number): Confusion[] {
  const groups = new Map<string, Failure[]>();
  for (const failure of failures) {
    const what = mistakeIn(failure.result);
    groups.set(what, [...(groups.get(what) ?? []), failure]);
  }
  return [...groups]
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_CONFUSIONS)
    .map(([what, all]) => {
      const from = (round * CASES_SHOWN) % all.length;
      return { what, count: all.length, shown: [...all.slice(from), ...all.slice(0, from)].slice(0, CASES_SHOWN) };
    });
}

const inPrompt = (text: string): ReadyEdit => ({ tool: null, text });
const quoted = (values: readonly unknown[]): string => values.map((value) => jsonText(value)).join(", ");

function aboutFormat({ schema }: Variant): ReadyEdit[] {
  const keys = Object.keys(asObject(resolvedRoot(schema ?? {}).properties));
  const choices = [...schemasByPath(schema ? [schema] : [])].flatMap(([path, { enum: values }]) =>
    asList(values).length > 0 ? `${path} is one of ${quoted(asList(values))}.` : [],
  );
  return [
    `Reply with one JSON object and nothing else${keys.length > 0 ? `, with the keys ${quoted(keys)}` : ""}.`,
    "Start your reply with { and use no code fence.",
    ...(choices.length > 0 ? [choices.join(" ")] : []),
  ].map(inPrompt);
}

function editsFor(variant: Variant, { result }: Failure): ReadyEdit[] {
  const finding = result.findings.find(({ decisive }) => decisive);
  if (finding && ABOUT_JSON.includes(finding.code)) return aboutFormat(variant);
  if (finding?.code === "truncated") return [inPrompt("Keep your reply short.")];
  const choice = choiceIn(result);
  if (!choice) return [];
  const [expected, actual] = [plain(choice.expected), plain(choice.actual)];
  if (choice.key !== "tool") {
    const subject = choice.key === "equals" ? "the answer" : checkName(choice.key);
    return choice.actual === null || typeof choice.expected === "object"
      ? []
      : [inPrompt(`If ${subject} could be "${expected}" or "${actual}", choose "${expected}".`)];
  }
  if (choice.expected === null) return [{ tool: actual, text: "Do not call this if you can answer without it." }];
  if (choice.actual === null) return [inPrompt(`When ${expected} could help, call it rather than answer yourself.`)];
  return [
    { tool: expected, text: `When in doubt, prefer this to ${actual}.` },
    { tool: actual, text: `Do not call this where ${expected} would do.` },
  ];
}

export function readyEdits(variant: Variant, confusions: readonly Confusion[]): ReadyEdit[] {
  const edits = confusions.flatMap(({ shown }) => editsFor(variant, shown[0]!));
  return [...new Map(edits.map((edit) => [edit.text, edit])).values()].filter(
    ({ tool, text }) =>
      text.length <= LONGEST_EDIT &&
      !/[\r\n]/.test(text) &&
      (tool === null || variant.tools.some(({ name }) => name === tool)),
  );
}
