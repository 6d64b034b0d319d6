// Which model answers for a variant. It is a pure function of what the engines say, so the screen names what a job runs.
import { attempt, fail, type Attempt, type Problem } from "../base/problem";
import type { BenchView, ModelChoice } from "../bench/model-axis";
import type { Connection } from "../engines/connection";
import { DIALECTS } from "../engines/dialects";
import type { Target } from "../engines/engine";
import type { EngineInfo } from "../engines/engine-info";
import { listedModel, targetOf } from "../engines/model-choice";
import type { Wanted } from "../lab/manifest";
import { replayTarget, type Recording } from "../recordings/recording";
import { JUDGE } from "../score/judge";

/** With neither `info` nor `problem`, it has not answered yet. */
export interface KnownEngine {
  name: string;
  connection: () => Connection;
  /** The model that the user chose on it. */
  model: string | null;
  info?: EngineInfo;
  problem?: Problem;
}

export interface Engines {
  all: readonly KnownEngine[];
  /** The one for whoever names none, or why there is none. */
  current: Attempt<KnownEngine>;
  /** The user chose no engine, and the current one was only found. */
  isFound: boolean;
  /** Answers in place of every engine. */
  replay?: Recording;
  /** Answers if no engine does. The lab's own recording also answers for an engine that was chosen, and is away. */
  standIn?: { recording: Attempt<Recording>; isOwn: boolean };
}

export const NO_ENGINES: Engines = { all: [], current: { problem: { code: "no-engine" } }, isFound: false };

/** Who needs a model, and which. */
export interface Wish {
  /** A variant's name, or the judge's. A recording keeps their replies apart. */
  by?: string;
  /** What the lab says. It may come from a stranger. */
  lab?: Wanted & { seed?: number | null };
  /** What the user said in its place. */
  user?: Partial<Wanted>;
  /** It is one of several models that are compared, or their judge, so no other may answer for it. */
  isCompared?: boolean;
}

export const wishOf = ({ spec, runsOn }: Pick<BenchView, "spec" | "runsOn">): Wish => ({
  by: spec.name,
  lab: spec.settings,
  user: runsOn,
  isCompared: runsOn !== undefined,
});

/** Among several models the first judges, so that all are held to one standard. */
export function judgeWish(lab: Wanted | undefined, models: readonly ModelChoice[], user: Partial<Wanted> = {}): Wish {
  const hasEngine = Boolean(lab?.engine ?? user.engine);
  const isNamed = hasEngine || Boolean(lab?.model ?? user.model);
  return { by: JUDGE.name, lab, user: isNamed ? user : models[0], isCompared: !hasEngine && models.length > 0 };
}

/** An engine that the user names takes the lab's model away with it. */
export const wantedBy = ({ lab, user }: Wish): Wanted => ({
  engine: user?.engine ?? lab?.engine ?? null,
  model: user?.model ?? (user?.engine ? null : (lab?.model ?? null)),
});

/** The part of that which only the lab has said. Null if there is none. */
function chosenByLab({ lab, user }: Wish): Wanted | null {
  if (!lab || user?.engine) return null;
  const choice = { engine: lab.engine, model: user?.model ? null : lab.model };
  return choice.engine === null && choice.model === null ? null : choice;
}

function engineFor({ all, current, isFound }: Engines, wish: Wish): KnownEngine {
  const { engine: name, model } = wantedBy(wish);
  const own =
    name === null
      ? (current.value ?? fail(current.problem))
      : (all.find((each) => each.name === name) ?? fail({ code: "unknown-engine", name }));
  // In these two cases the user has named a model and no engine, so it runs wherever it is listed.
  const isComparedAnywhere = wish.isCompared && !wish.user?.engine;
  const isJudgeAnywhere = wish.by === JUDGE.name && name === null && isFound;
  if (model === null || !(isComparedAnywhere || isJudgeAnywhere)) return own;
  const infos = [own, ...all].flatMap((engine) => (engine.info ? { engine, info: engine.info } : []));
  const listing = infos.find(({ info }) => listedModel(info, model))?.engine;
  if (listing || !wish.isCompared || !own.info) return listing ?? own;
  const known = [...new Set(infos.flatMap(({ info }) => info.models.map((each) => each.name)))];
  return (
    infos.find(({ info }) => DIALECTS[info.api].servesUnlisted === "always")?.engine ??
    fail({ code: "unknown-model", model, api: own.info.api, known })
  );
}

function liveTarget(engines: Engines, wish: Wish): Target {
  const { connection, info, problem, model } = engineFor(engines, wish);
  return targetOf(connection(), info ?? fail(problem ?? { code: "loading" }), wantedBy(wish).model ?? model);
}

function recordedTarget(recording: Recording, { by, lab, isCompared }: Wish): Target {
  const known = [...new Set(recording.sources.map(({ variant }) => variant))];
  // Otherwise one model's replies would stand in for another's.
  if (isCompared && by !== JUDGE.name && !known.includes(by!))
    fail({ code: "other-model-recorded", model: by!, known });
  return replayTarget(recording, lab ?? { engine: null, model: null }, by);
}

/** An instructor's own engine is still the chosen one on the day that it is not there. */
const NO_ANSWER = ["no-engine", "unreachable", "unknown-engine"];

export function chooseTarget(engines: Engines, wish: Wish = {}): Attempt<Target> {
  const { replay, standIn, current } = engines;
  if (replay) return attempt(() => recordedTarget(replay, wish));
  const live = attempt(() => liveTarget(engines, wish));
  if (!live.problem || !standIn) return live;
  const hasNone = !current.value && wantedBy(wish).engine === null;
  if (!hasNone && !(standIn.isOwn && NO_ANSWER.includes(live.problem.code))) return live;
  const { value: recording, problem } = standIn.recording;
  return problem ? { problem } : attempt(() => recordedTarget(recording, wish));
}

/** An engine or a model that the lab chose, and not the user. */
export interface LabChoice extends Wanted {
  by: string;
  target: Target;
}

export const refusalOf = ({ engine, target }: LabChoice): Problem => ({
  code: "model-unapproved",
  model: target.model,
  engine: engine ?? target.engine.label,
});

/** A recording costs nothing, whatever it was made on. */
export const labChoices = (engines: Engines, wishes: readonly Wish[]): LabChoice[] =>
  wishes.flatMap((wish) => {
    const choice = chosenByLab(wish);
    const target = choice && chooseTarget(engines, wish).value;
    return choice && target?.address ? { ...choice, by: wish.by ?? "", target } : [];
  });

/** It is what would run if the lab chose nothing. */
export function isUsersOwn({ target }: LabChoice, engines: Engines): boolean {
  const own = chooseTarget(engines).value;
  return own?.address === target.address && own.model === target.model;
}

/**
 * Where nobody can be asked, a model that may cost runs only if the user `named` it too. A lab that names only an engine
 * has chosen no model if that engine has just one.
 */
export function isAllowedUnasked(choice: LabChoice, engines: Engines, named: string | null | undefined): boolean {
  const { engine, model, target } = choice;
  if (!target.mayCost || [model, target.model, target.model.replace(/:latest$/, "")].includes(named ?? "")) return true;
  const hasOneModel = engines.all.find(({ name }) => name === engine)?.info?.models.length === 1;
  return model === null && (hasOneModel || isUsersOwn(choice, engines));
}
