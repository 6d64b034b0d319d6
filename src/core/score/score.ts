import type { JsonObject } from "../base/json";
import { toProblem, type Problem } from "../base/problem";
import { evaluateChecks, onlyFirstCall, type Check, type Expect } from "../lab/checks";
import { eventsOf, type EventOf, type RunEvent } from "../run/events";
import { ABOUT_JSON, invalidates, type Finding } from "../run/findings/finding";
import { findJson } from "../run/findings/json-reply";
import type { Validator } from "../schema/validator";
import { observe, reportedCall } from "./observe";

export const OUTCOMES = ["pass", "wrong", "invalid", "error"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Tokens {
  prompt: number | null;
  completion: number | null;
}

/** `decisive` marks the findings that gave the run its outcome. */
export type StepFinding = Finding & { step: number; decisive: boolean };

export interface Score {
  outcome: Outcome;
  repaired: boolean;
  /** How often the reply was sent back. */
  repairs: number;
  reply: string;
  calls: JsonObject[];
  steps: number;
  ms: number;
  tokens: Tokens;
  checks: Check[];
  findings: StepFinding[];
  warnings: Problem[];
  error?: Problem;
}

/** One unknown figure makes the sum unknown. */
export function sumTokens(all: readonly Tokens[]): Tokens {
  const sum = (part: keyof Tokens) =>
    all.length === 0 || all.some((tokens) => tokens[part] === null)
      ? null
      : all.reduce((total, tokens) => total + (tokens[part] ?? 0), 0);
  return { prompt: sum("prompt"), completion: sum("completion") };
}

/** Without a schema the loop does not ask for JSON, but a case that checks fields does. */
function findingsOfJudged({ reply, findings }: EventOf<"replied">, expect: Expect): Finding[] {
  if (findings.length > 0 || reply.calls.length > 0 || !(expect.fields || expect.replySchema)) return findings;
  const { finding } = findJson(reply.content);
  return finding ? [finding] : [];
}

/** Scores a run that has ended, and was not stopped. Running is apart from this, so a stored run can be scored again. */
export async function scoreRun(events: readonly RunEvent[], expect: Expect, validator: Validator): Promise<Score> {
  const asked = eventsOf(events, "asked");
  const replies = eventsOf(events, "replied");
  const steps = asked.at(-1)?.step ?? 0;
  const [last] = eventsOf(events, "ended");
  // The Run panel lets a first-call case go on, but what follows the first reply does not count.
  const first = onlyFirstCall(expect) ? replies[0] : undefined;
  const ended = first ? undefined : last;
  const judged = first ?? (ended?.reason === "answered" ? replies.at(-1) : undefined);
  const decides = (finding: Finding) => invalidates(finding) && !(first && ABOUT_JSON.includes(finding.code));
  const findings = replies.flatMap((replied) =>
    (replied === judged ? findingsOfJudged(replied, expect) : replied.findings).map((finding): StepFinding => ({
      ...finding,
      step: replied.step,
      decisive: replied === judged && decides(finding),
    })),
  );
  if (ended && "finding" in ended) findings.push({ ...ended.finding, step: steps, decisive: true });

  const facts = {
    repaired:
      !first &&
      asked.at(-1)?.purpose === "repair" &&
      judged !== undefined &&
      !findings.some(({ decisive }) => decisive),
    repairs: asked.filter(({ purpose }) => purpose === "repair").length,
    reply: replies.at(-1)?.reply.content ?? "",
    calls: replies.flatMap(({ reply }) => reply.calls.map(reportedCall)),
    steps,
    ms: last?.at ?? 0,
    tokens: sumTokens(replies.map(({ reply }) => reply.usage)),
    findings,
    warnings: eventsOf(events, "warned").map(({ problem }) => problem),
  };
  if (ended?.reason === "error") return { outcome: "error", ...facts, checks: [], error: ended.problem };
  try {
    const checks = await evaluateChecks(expect, observe(replies, validator));
    if (ended?.reason === "step-limit") return { outcome: "wrong", ...facts, checks };
    if (findings.some(({ decisive }) => decisive)) {
      return { outcome: "invalid", ...facts, checks: checks.map((check) => ({ ...check, pass: false })) };
    }
    return { outcome: checks.every(({ pass }) => pass) ? "pass" : "wrong", ...facts, checks };
  } catch (error) {
    return { outcome: "error", ...facts, checks: [], error: toProblem(error) };
  }
}

/** The score of one run of one case. */
export interface Result extends Score {
  case: string;
  caseHash: string;
  repeat: number;
  input: string;
}
