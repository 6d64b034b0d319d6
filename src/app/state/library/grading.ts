// What is done with hand-ins: a class's by its instructor, and a learner's own before it is handed in.
import { LIMITS } from "../../../core/base/limits";
import { attempt, fail } from "../../../core/base/problem";
import type { HandIn } from "../../../core/exchange/hand-in";
import { checkClassSize, isZip, parcelsAmong, receive, type Received } from "../../../core/exchange/received";
import type { PackedFile } from "../../../core/exchange/unpack";
import { isPrivate } from "../../../core/files/files";
import { changedPaths } from "../../../core/files/merge";
import { gradeHandIns } from "../../../core/grading/grade";
import { withHandedVariant, type Exercise } from "../../../core/grading/graded-variant";
import type { Inspection } from "../../../core/grading/grades";
import { latestOfEach, nameKey } from "../../../core/grading/learners";
import { withOwnRuns, type OwnHandIn } from "../../../core/grading/own-hand-in";
import type { LabFiles } from "../../../core/lab/lab-files";
import { notifyProblem } from "../notices";
import { prefer } from "../preferences";
import { reread } from "../saving";
import type { JobKind, Started } from "../session/job";
import type { Session } from "../session/session";
import { opened, showInstead } from "./library";

const parcelsIn = (files: readonly PackedFile[]) => parcelsAmong(files.filter(({ path }) => !isPrivate(path)));

type Roll = Pick<ReturnType<Session["classroom"]["getState"]>, "dropped" | "isOneLearner" | "received" | "hidesNames">;

/** Hand-ins have names and are never stored, so the class of a lab that was left waits here until the page closes. */
const waiting = new Map<string, Roll>();

opened.subscribe((session, left) => {
  if (left && !left.isShownOnly) {
    const { dropped, isOneLearner, received, hidesNames } = left.classroom.getState();
    const news = reread.getState();
    const hasMoved = news?.id === left.id && news.lab.id === session?.id;
    waiting.set(hasMoved ? news.lab.id : left.id, { dropped, isOneLearner, received, hidesNames });
  }
  if (session && !session.isShownOnly) session.classroom.setState({ ...waiting.get(session.id) });
});

function count({ classroom }: Session, change: Partial<Roll>): void {
  const { dropped = classroom.getState().dropped, isOneLearner = classroom.getState().isOneLearner } = change;
  const received = latestOfEach(dropped, (key) => isOneLearner.get(key));
  checkClassSize(dropped.length);
  classroom.setState({ ...change, received, picked: [] });
}

/** A file that is given again takes its own place, if it is the same or could not be read. */
function enrol(session: Session, more: readonly Received[]): void {
  const isAgain = ({ file, value }: Received) =>
    more.some(
      (each) =>
        each.file === file &&
        (!value || (each.value && changedPaths(value.lab.files, each.value.lab.files).length === 0)),
    );
  count(session, { dropped: [...session.classroom.getState().dropped.filter((each) => !isAgain(each)), ...more] });
  prefer({ tab: "class" });
}

export const setOneLearner = (session: Session, received: Received, isOne: boolean): void =>
  count(session, { isOneLearner: new Map(session.classroom.getState().isOneLearner).set(nameKey(received), isOne) });

export const addHandIns = async (session: Session, files: readonly PackedFile[]): Promise<void> =>
  enrol(session, await receive(parcelsIn(files)));

/** False, and nothing is added, if these files are something else than hand-ins. */
export async function addIfHandIns(session: Session, files: readonly PackedFile[]): Promise<boolean> {
  const parcels = parcelsIn(files);
  const areZips = parcels.length > 1 && parcels.every(({ file }) => isZip(file));
  if (!areZips && parcels.length > LIMITS.handIns) return false;
  const all = await receive(parcels);
  if (!areZips && all.every(({ problem }) => problem)) return false;
  enrol(session, all);
  return true;
}

function grade({ classroom, job, lab }: Session, kind: JobKind, exercise: Exercise, all: readonly Received[]) {
  async function work({ options, host, expectRuns }: Started): Promise<void> {
    function onInspected(inspections: readonly Inspection[], runs: number): void {
      classroom.keepInspections(inspections);
      expectRuns(runs);
    }
    const grading = { ...options, listings: () => lab.getState().listings, onInspected };
    const { problem } = await gradeHandIns(exercise, all, grading, { ...host, store: withOwnRuns(host.store!) });
    if (problem) fail(problem);
  }
  return job.start(kind, work, exercise.open);
}

export const gradeClass = (session: Session): Promise<void> =>
  grade(session, "grading", session.lab.getState(), session.classroom.getState().received);

export const gradeOwn = (session: Session, { exercise, received }: OwnHandIn): Promise<void> =>
  grade(session, "goal", exercise, received);

/** They are variants of a copy of the lab that is only shown, so their names and their work never enter the lab. */
export function putOnStage({ lab }: Session, chosen: readonly { handIn: HandIn; label: string }[]): void {
  const others = lab.view().variants.map(({ spec }) => spec.name);
  const { value, problem } = attempt(() =>
    chosen.reduce<LabFiles>((files, { handIn, label }) => withHandedVariant(files, handIn, label).lab, lab.now()),
  );
  if (problem) return notifyProblem(problem);
  const shown = showInstead(value);
  shown.screen.setState({ hiddenVariants: others, selected: shown.lab.view().variants[others.length]!.spec.name });
  prefer({ tab: "run" });
}
