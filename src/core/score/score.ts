import { withoutReasoning } from "../answers/reasoning";
import { isObject, own, type JsonObject } from "../base/json";
import { memo } from "../base/memo";
import { fail, toProblem, type Problem } from "../base/problem";
import { answerKey } from "../cases/answer-column";
import { criteriaOf, markOn, type Mark } from "../cases/marks";
import { hasNoCheck, hasOnlySharedChecks, labelOf, onlyFirstCall, turnsOf, type Case, type Task } from "../cases/task";
import { NO_RULES, withDecimals } from "../checks/compare";
import {
  checksIn,
  evaluateChecks,
  isOfFirstCall,
  partsOf,
  passesAtOnce,
  type Check,
  type Expect,
} from "../checks/expect";
import { schemasByPath } from "../checks/json-paths";
import { orCallError } from "../lab/check-calls";
import { byTurn, eventsOf, type EventOf, type Run, type RunEvent } from "../run/events";
import { ABOUT_JSON, ABOUT_TEXT, invalidates, type Finding, type FindingCode } from "../run/findings/finding";
import { findJson } from "../run/findings/json-reply";
import { checkServicesFor, type Scorers } from "./check-services";
import { callFacts, refusedTool, type CallFacts } from "./failed-calls";
import { exchangedIn, heldBefore, type Exchanged } from "./leaks";
import { wrongSoFar } from "./lost";
import { observe, reportedCall, type ScoredTool } from "./observe";

export const OUTCOMES = ["pass", "wrong", "invalid", "error", "unchecked"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface Tokens {
  prompt: number | null;
  completion: number | null;
}

/** `decisive` marks the findings that gave the run its outcome. */
export type StepFinding = Finding & { step: number; decisive: boolean };

export interface Score extends CallFacts {
  outcome: Outcome;
  repaired: boolean;
  /** How often the reply was sent back. */
  repairs: number;
  reply: string;
  /** In a conversation, the final replies to the turns before the last. */
  earlier?: string[];
  calls: JsonObject[];
  steps: number;
  ms: number;
  tokens: Tokens;
  checks: Check[];
  findings: StepFinding[];
  warnings: Problem[];
  /** What passed between the run and its servers, if anything did. */
  exchanged?: Exchanged[];
  /** Which checks of `afterwards` already held before the run, where they were tried then. */
  heldBefore?: boolean[];
  error?: Problem;
  /** The error is a check's, or a refusal. The run itself is whole, and need not be made again. */
  isUnscored?: true;
  /** The reply was cut once it had failed. All that is known of the run is that it did not pass. */
  isCut?: true;
  /** The user's verdict on this very reply, which decides between `pass` and `wrong`. */
  mark?: "right" | "wrong";
  /** It is `wrong` only by checks that code cannot judge. */
  unsure?: true;
  /** Its checks are all the whole lab's. */
  hasOnlySharedChecks?: true;
}

/** One unknown figure makes the sum unknown. */
export function sumTokens(all: readonly Tokens[]): Tokens {
  const sum = (part: keyof Tokens) =>
    all.length === 0 || all.some((tokens) => tokens[part] === null)
      ? null
      : all.reduce((total, tokens) => total + (tokens[part] ?? 0), 0);
  return { prompt: sum("prompt"), completion: sum("completion") };
}

/** The reply may then have any form that its own variant allows. */
const hasOnlyAnswerField = (expect: Expect, { answerField }: Task): boolean =>
  checksIn(expect).every(
    ({ key, entry }) => !entry.readsJson || (key === "fields" && Object.keys(expect.fields!).join() === answerField),
  );

/** Without a schema the loop does not ask for JSON, but a case that checks fields does. */
function findingsOfJudged({ reply, findings }: EventOf<"replied">, expect: Expect, task: Task): Finding[] {
  if (findings.length > 0 || reply.calls.length > 0 || !checksIn(expect).some(({ entry }) => entry.readsJson))
    return findings;
  const { json, finding } = findJson(reply.content);
  // An answer that was meant as JSON must be JSON alone.
  const isMeant =
    finding?.code === "fenced-json" ? isObject(json?.value) : own(json?.value, task.answerField ?? "") !== undefined;
  return finding && (isMeant || !hasOnlyAnswerField(expect, task)) ? [finding] : [];
}

/** The findings that are named, and do not make a reply invalid. An answer is read past reasoning. */
function harmlessIn(
  { reply }: EventOf<"replied">,
  expect: Expect,
  task: Task,
  hasSchema: boolean,
): readonly FindingCode[] {
  if (checksIn(expect).some(({ entry }) => entry.takesAnyText)) return ABOUT_TEXT;
  if (hasSchema || answerKey(expect, task) === undefined || !hasOnlyAnswerField(expect, task)) return [];
  // Any other check would read the reasoning.
  const skipsReasoning = checksIn(expect).length === 1 && withoutReasoning(reply.content) !== "";
  return skipsReasoning ? ["leaked-thinking"] : [];
}

function readTurn(
  events: readonly RunEvent[],
  expect: Expect,
  task: Task,
  tools: readonly ScoredTool[],
  hasSchema: boolean,
) {
  const replies = eventsOf(events, "replied");
  const lastAsked = eventsOf(events, "asked").at(-1);
  const steps = lastAsked?.step ?? 0;
  // The Run panel lets a first-call case go on, but what follows the first reply does not count.
  const first = onlyFirstCall(task) ? replies[0] : undefined;
  const [ended] = eventsOf(events, "ended").filter(({ reason }) => !first || reason === "crashed");
  const judged = !ended || ended.reason === "answered" ? (first ?? replies.at(-1)) : undefined;
  // If only its malformed replies were scored, a case that checks nothing could get nothing but zero.
  const counts = hasSchema || !("id" in task) || !hasNoCheck(task);
  const decides = (finding: Finding) =>
    counts &&
    invalidates(finding) &&
    !(first ? ABOUT_JSON : harmlessIn(judged!, expect, task, hasSchema)).includes(finding.code);
  const findings = replies.flatMap((replied) =>
    (replied === judged ? findingsOfJudged(replied, expect, task) : replied.findings).map((finding): StepFinding => ({
      ...finding,
      step: replied.step,
      decisive: replied === judged && decides(finding),
    })),
  );
  for (const { finding } of eventsOf(events, "noticed")) findings.push({ ...finding, step: steps, decisive: false });
  // A crash must never raise a score, as it would by leaving its case out.
  if (ended && "finding" in ended)
    findings.push({ ...ended.finding, step: steps, decisive: counts || ended.reason === "crashed" });
  const isDecided = findings.some(({ decisive }) => decisive);
  return {
    expect,
    events,
    observed: observe(events, tools),
    steps,
    findings,
    ended,
    isInvalid: isDecided && ended?.reason !== "step-limit",
    /** There is a reply that is worth the time of a script or a judge. */
    isAnswered: judged !== undefined && !isDecided,
    wasRepaired: !first && lastAsked?.purpose === "repair" && judged !== undefined,
  };
}

/** What a model does without a tool's result says nothing of it, unless the run fails whatever that result. */
function checkNotRefused(turns: readonly ReturnType<typeof readTurn>[], task: Task): void {
  const refused = turns.map(({ events }) => refusedTool(events));
  const at = refused.findIndex(Boolean);
  const isFreeRun = !("id" in task) && hasNoCheck(task);
  if (at === -1 || isFreeRun || onlyFirstCall(task)) return;
  const failsAnyway = turns.some(({ expect, observed }, turn) => {
    const isSettled = (key: string) => key === "never" || turn < at || (turn === at && isOfFirstCall(key));
    const settled = Object.fromEntries(Object.entries(expect).filter(([key]) => isSettled(key)));
    return passesAtOnce(settled, observed, task) === false;
  });
  if (!failsAnyway) fail({ code: "call-refused", tool: refused[at]! });
}

/** A stand-in changes nothing, so what was to be done is missing whatever the model did. */
function checkNotStoodIn(events: readonly RunEvent[], checks: readonly Check[]): void {
  const stoodIn = eventsOf(events, "tool-returned").find(({ result }) => result.standsIn === "write");
  const failed = checks.filter(({ pass }) => !pass);
  if (stoodIn && failed.length > 0 && failed.every(({ key }) => partsOf(key).kind === "afterwards"))
    fail({ code: "stood-in", tool: stoodIn.call.name });
}

const parametersOf = memo((tools: readonly ScoredTool[]) => schemasByPath(tools.map(({ parameters }) => parameters)));

const UNASKED = { script: async () => ({ pass: false }), judge: async () => ({ pass: false }) };

async function checkTurns(
  turns: readonly ReturnType<typeof readTurn>[],
  task: Task,
  scorers: Scorers,
): Promise<Check[]> {
  const checks: Check[] = [];
  const replies: string[] = [];
  const { tools = [] } = scorers;
  const standard =
    tools.length > 0 ? { ...task, compare: withDecimals(task.compare ?? NO_RULES, parametersOf(tools)) } : task;
  let state: JsonObject = {};
  for (const [index, { expect, events, observed, isInvalid, isAnswered }] of turns.entries()) {
    replies.push(observed.text);
    state = eventsOf(events, "tool-returned").findLast(({ result }) => result.state)?.result.state ?? state;
    const services = {
      ...checkServicesFor(task, replies, observed, state, scorers, turns),
      ...(!isAnswered && UNASKED),
    };
    const input = turnsOf(task)[index]!.input || labelOf(task);
    const counts = events.length > 0 && !isInvalid;
    for (const check of await evaluateChecks(expect, observed, { ...standard, input }, services))
      checks.push({
        ...check,
        key: index === 0 ? check.key : `turn${index + 1}.${check.key}`,
        pass: check.pass && counts,
      });
  }
  return checks;
}

const wordOf = ({ right }: Mark) => (right ? "right" : "wrong");

/** `judged` keeps the judge's own verdict, for when the mark is taken away. */
function underMark({ mark: _before, judged, ...check }: Check, mark: Mark | undefined): Check {
  const pass = judged ?? check.pass;
  return mark ? { ...check, pass: mark.right, mark: wordOf(mark), judged: pass } : { ...check, pass };
}

/** The outcome of a valid reply: by the user's mark on it, or else by its checks, each under the mark on its criterion. */
export function underMarks({ mark: _before, unsure: _was, ...score }: Score, task: Task, hasSchema: boolean): Score {
  if (score.error || score.findings.some(({ decisive }) => decisive)) return score;
  const criteria = criteriaOf(task, score);
  const checks = score.checks.map((check) => {
    const { kind, turn } = partsOf(check.key);
    const question = kind === "rubric" && criteria.find(({ earlier }) => earlier.length === turn - 1);
    return question ? underMark(check, markOn(task.marks, question)) : check;
  });
  const mark = markOn(task.marks, score);
  if (mark) return { ...score, checks, outcome: mark.right ? "pass" : "wrong", mark: wordOf(mark) };
  if (checks.length === 0 && !hasSchema) return { ...score, outcome: "unchecked" };
  const failed = checks.filter(({ pass }) => !pass);
  if (failed.length === 0) return { ...score, checks, outcome: "pass" };
  return { ...score, checks, outcome: "wrong", ...(failed.every(({ unsure }) => unsure) && { unsure: true }) };
}

function cutScore(reply: string, task: Task): Pick<Score, "outcome" | "reply" | "checks" | "findings" | "isCut"> {
  const checks = wrongSoFar(reply, task);
  if (checks.length > 0) return { outcome: "wrong", reply, checks, findings: [], isCut: true };
  const code = /^\s*[`~]/.test(reply) ? "fenced-json" : "not-json";
  return { outcome: "invalid", reply, checks, findings: [{ code, step: 1, decisive: true }], isCut: true };
}

/** Scores a run that has ended, and was not stopped. Running is apart from this, so a stored run can be scored again. */
export async function scoreRun(events: readonly RunEvent[], task: Task, scorers: Scorers): Promise<Score> {
  const tools = [...(scorers.tools ?? []), ...eventsOf(events, "tools-changed").flatMap((event) => event.tools)];
  const { hasSchema = false } = scorers;
  const parts = byTurn(events);
  const turns = turnsOf(task).map(({ expect }, index) => readTurn(parts[index] ?? [], expect, task, tools, hasSchema));
  const replies = eventsOf(events, "replied");
  const findings = turns.flatMap((turn) => turn.findings);
  const { ended } = turns[parts.length - 1] ?? {};
  const exchanged = exchangedIn(events);
  const facts = {
    ...(exchanged.length > 0 && { exchanged }),
    ...(hasOnlySharedChecks(task) && { hasOnlySharedChecks: true as const }),
    repaired: turns.some((turn) => turn.wasRepaired) && !findings.some(({ decisive }) => decisive),
    repairs: eventsOf(events, "asked").filter(({ purpose }) => purpose === "repair").length,
    reply: turns[parts.length - 1]?.observed.text ?? "",
    ...(parts.length > 1 && { earlier: turns.slice(0, parts.length - 1).map(({ observed }) => observed.text) }),
    calls: replies.flatMap(({ reply }) => reply.calls.map((call) => reportedCall(call, tools))),
    ...callFacts(events, tools),
    steps: turns.reduce((sum, { steps }) => sum + steps, 0),
    ms: eventsOf(events, "ended")[0]?.at ?? 0,
    tokens: sumTokens(replies.map(({ reply }) => reply.usage)),
    findings,
    warnings: eventsOf(events, "warned").map(({ problem }) => problem),
  };
  if (ended?.reason === "error") return { outcome: "error", ...facts, checks: [], error: ended.problem };
  if (ended?.reason === "cut") return { ...facts, ...cutScore(ended.start, task) };
  try {
    orCallError(await scorers.callProblems?.());
    checkNotRefused(turns, task);
    const checks = await checkTurns(turns, task, scorers);
    if (turns.some(({ isInvalid }) => isInvalid)) return { outcome: "invalid", ...facts, checks };
    checkNotStoodIn(events, checks);
    return underMarks({ outcome: "wrong", ...facts, checks, ...heldBefore(events, task) }, task, hasSchema);
  } catch (error) {
    return { outcome: "error", ...facts, checks: [], error: toProblem(error), isUnscored: true };
  }
}

/** The score of one run of one case. */
export interface Result extends Score {
  case: string;
  caseHash: string;
  /** The case's own, by which its copies are known. Earlier releases did not keep them. */
  unmarkedHash?: string;
  askedHash?: string;
  /** How its answer was read. Earlier releases did not keep it. */
  readAs?: string;
  repeat: number;
  input: string;
  /** The case is among the variant's examples, so it is in no score and no verdict. */
  seen?: true;
  /** Of a program: these checks look at what was not seen of it, so its outcome is that of the others. */
  unscoredChecks?: string[];
  unseen?: Run["unseen"];
  /** Its share of the time that the bench took. Earlier releases did not keep it. */
  waitedMs?: number;
  /** If the case has a rubric. `series` is where that judge's runs are stored. */
  judge?: { engine: string; model: string; series: string };
}

export const namesOfCase = ({ id, hash, unmarkedHash, askedHash, readAs }: Case) => ({
  case: id,
  caseHash: hash,
  unmarkedHash,
  askedHash,
  readAs,
});

export const isScored = ({ outcome }: Pick<Score, "outcome">): boolean =>
  outcome !== "error" && outcome !== "unchecked";

/** It is known not to be right. */
export const isFailure = ({ outcome, unsure }: Pick<Score, "outcome" | "unsure">): boolean =>
  (outcome === "wrong" && !unsure) || outcome === "invalid";

/** What a pass says: that the reply is right, or only that the lab's checks found no fault in it, or that it is valid. */
export const PASS_KINDS = ["pass", "noFault", "valid"] as const;
export type PassKind = (typeof PASS_KINDS)[number];
export type ShownOutcome = Outcome | PassKind | "unsure";

type Shown = Pick<Score, "outcome" | "unsure" | "mark" | "checks" | "hasOnlySharedChecks">;

export const passKindOf = ({ mark, checks, hasOnlySharedChecks: isShared }: Shown): PassKind =>
  mark ? "pass" : checks.length === 0 ? "valid" : isShared ? "noFault" : "pass";

/** To programs an unsure run is `wrong`, and every pass is a `pass`. People are told no more than is known. */
export const shownOutcome = (score: Shown): ShownOutcome =>
  score.unsure ? "unsure" : score.outcome === "pass" ? passKindOf(score) : score.outcome;
