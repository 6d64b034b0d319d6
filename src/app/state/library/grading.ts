// What an instructor does with a class's hand-ins.
import { LIMITS } from "../../../core/base/limits";
import { memo } from "../../../core/base/memo";
import { attempt, fail } from "../../../core/base/problem";
import type { HandIn } from "../../../core/exchange/hand-in";
import { checkClassSize, isZip, parcelsAmong, receive, type Received } from "../../../core/exchange/received";
import { starterFor } from "../../../core/exchange/take";
import type { PackedFile } from "../../../core/exchange/unpack";
import { isPrivate } from "../../../core/files/files";
import { answerOf, withHandedVariant, type Exercise } from "../../../core/grading/answers";
import { grade } from "../../../core/grading/grade";
import { prepareJob } from "../../../core/job/prepare";
import type { LabFiles } from "../../../core/lab/lab-files";
import { notifyProblem } from "../notices";
import { prefer } from "../preferences";
import type { Session } from "../session/session";
import { showInstead } from "./library";

export const answersIn = memo((exercise: Exercise, all: readonly Received[]) =>
  all.map((each) => answerOf(exercise, each)),
);

const parcelsIn = (files: readonly PackedFile[]) => parcelsAmong(files.filter(({ path }) => !isPrivate(path)));

/** A file that is given again replaces the earlier one, unless it is another learner's. */
function enrol({ classroom }: Session, more: readonly Received[]): void {
  let all = classroom.getState().received;
  for (const each of more) {
    all = all.filter(({ file, name, problem }) => file !== each.file || (!problem && name !== each.name));
    all = [...all, each];
  }
  checkClassSize(all.length);
  classroom.setState({ received: all, picked: [] });
  prefer({ tab: "class" });
}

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

export function gradeClass({ classroom, job, lab }: Session): Promise<void> {
  const { received } = classroom.getState();
  const { manifest } = lab.view();
  const starters = received.flatMap(({ value }) => (value && manifest ? starterFor(manifest, value.variant).name : []));
  return job.start("grading", async ({ open, lab: view, options, host, expectRuns }) => {
    const prepared = await prepareJob(view, { ...options, variants: starters }, host);
    const exercise = { open, view: prepared.lab, listings: lab.getState().listings };
    const { problem } = await grade(prepared, {
      answers: answersIn(exercise, received).flatMap(({ value }) => value ?? []),
      onInspected(inspections, runs) {
        classroom.setState((before) => ({ inspections: new Map([...before.inspections, ...inspections]) }));
        expectRuns(runs);
      },
    });
    if (problem) fail(problem);
  });
}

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
