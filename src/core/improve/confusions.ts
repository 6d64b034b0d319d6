// Failures that are the same mistake, for a proposer to read.
import { jsonText } from "../base/json";
import { phrasebook, type ModelLanguage } from "../base/model-language";
import { groupsOf } from "../cases/copies";
import { checkName } from "../checks/expect";
import { offeredAs } from "../lab/describe";
import type { Variant } from "../lab/variant";
import type { Result } from "../score/score";
import type { CaseRun } from "./step";

/** Cases and scores have each tool's earlier name. Advice for the model must have the one that it sees. */
export function underShownNames({ tools }: Variant, failures: readonly CaseRun[]): CaseRun[] {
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
  shown: CaseRun[];
}

const MOST_CONFUSIONS = 4;
const CASES_SHOWN = 2;

/** Only a choice among a few answers can be confused with another. Other checks are grouped by their name. */
const choiceIn = ({ checks, outcome }: Result) =>
  outcome === "wrong" ? checks.find(({ pass, key }) => !pass && /^(tool$|equals$|fields\.)/.test(key)) : undefined;

const say = phrasebook({
  "rejected: {}": "refusée : {}",
  "failed: {}": "en échec : {}",
  "{} should be {}, but was {}": "{} devrait valoir {}, mais valait {}",
});

function mistakeIn(result: Result, language?: ModelLanguage): string {
  const finding = result.findings.find(({ decisive }) => decisive);
  if (finding) return say(language, "rejected: {}", finding.code);
  const choice = choiceIn(result);
  if (!choice)
    return say(language, "failed: {}", result.checks.flatMap(({ pass, key }) => (pass ? [] : key)).join(", "));
  return say(
    language,
    "{} should be {}, but was {}",
    checkName(choice.key),
    jsonText(choice.expected),
    jsonText(choice.actual),
  );
}

/** The commonest first. Each round shows other cases of each, or a proposer at temperature 0 would keep to one idea. */
export function confusionsAmong(failures: readonly CaseRun[], round: number, language?: ModelLanguage): Confusion[] {
  return groupsOf(failures, ({ result }) => mistakeIn(result))
    .toSorted((a, b) => b.length - a.length)
    .slice(0, MOST_CONFUSIONS)
    .map((all) => {
      const what = mistakeIn(all[0]!.result, language);
      const from = (round * CASES_SHOWN) % all.length;
      return { what, count: all.length, shown: [...all.slice(from), ...all.slice(0, from)].slice(0, CASES_SHOWN) };
    });
}
