// A learner's variant as a hand-in of the exercise that they received, with what grading will leave out of it.
import { memo } from "../base/memo";
import { inputHashOf, runKeyOf } from "../bench/identity";
import type { RunStore } from "../bench/services";
import { expectationsKey, type Case } from "../cases/task";
import type { Received } from "../exchange/received";
import { sourceOf } from "../files/files";
import { EDITABLE } from "../lab/goal";
import type { LabFiles } from "../lab/lab-files";
import { readLab, type CasesView, type VariantView } from "../lab/read-lab";
import type { Listings } from "../lab/server-listing";
import { skillsOf } from "../lab/skills";
import { serverSetup, type Variant } from "../lab/variant";
import { gradedVariants, type Exercise } from "./graded-variant";

const PARTS = [...EDITABLE, "model", "notes", "servers", "cases", "marks", "judge", "goal"] as const;
export type Part = (typeof PARTS)[number];

export interface OwnHandIn {
  exercise: Exercise;
  received: [Received];
  /** Where the learner's own bench differs from the grading. */
  leftOut: Part[];
}

/** A run is stored with one result, so a case whose expectations the learner has changed needs another id. */
const APART = " (as received)";

const readReceived = memo(({ files, manifest }: LabFiles, listings: Listings) =>
  readLab(sourceOf(files), manifest, listings),
);

const casesApart = memo((received: CasesView, own: CasesView): CasesView => {
  const hashes = new Map(own.cases.map(({ id, hash }) => [id, hash]));
  const apart = (each: Case) =>
    (hashes.get(each.id) ?? each.hash) === each.hash ? each : { ...each, id: each.id + APART };
  return { ...received, cases: received.cases.map(apart) };
});

/** The model's reply to such a case is the one that the learner's own bench got. */
export const withOwnRuns = (store: RunStore): RunStore => ({
  ...store,
  runOf: async (planned) => {
    const id = planned.case.id.replace(APART, "");
    const own = { ...planned, case: { ...planned.case, id }, key: runKeyOf({ ...planned, case: id }) };
    return (await store.runOf?.(planned)) ?? store.runOf?.(own);
  },
});

const partsOfCases = memo(({ cases }: CasesView) => ({
  cases: cases
    .map((each) => each.id + inputHashOf(each) + expectationsKey({ ...each, marks: undefined }))
    .toSorted()
    .join(),
  marks: cases.flatMap(({ marks }) => marks ?? []),
}));

function partsOf({ open, view }: Exercise, { tools, notes, settings, ...texts }: Variant) {
  const { judge, goal, variants } = view.manifest!;
  const { servers } = variants.find(({ name }) => name === texts.name)!;
  const parts: Partial<Record<Part, unknown>> = {
    ...texts,
    ...settings,
    ...partsOfCases(view.cases),
    tools: tools.flatMap(({ runner, ...tool }) =>
      runner.kind === "skill" ? [] : [tool, "source" in runner && runner.source],
    ),
    skills: skillsOf(tools),
    model: [settings.engine, settings.model, settings.seed, settings.contextSize],
    notes: tools.length > 0 ? notes : {},
    servers: servers.map(({ config }) => [serverSetup(sourceOf(open.files), config), settings.serverInstructions]),
    judge,
    // It follows a starter that is renamed.
    goal: { ...goal, variant: null },
  };
  return PARTS.map((part) => JSON.stringify(parts[part]));
}

export const ownHandIn = memo(({ spec, read }: VariantView, own: Exercise, open: LabFiles): OwnHandIn => {
  const view = open === own.open ? own.view : readReceived(open, own.listings);
  const exercise = { open, listings: own.listings, view: { ...view, cases: casesApart(view.cases, own.view.cases) } };
  const value = { name: "", variant: spec.name, claimed: null, notebook: [], lab: own.open, spec };
  const received: [Received] = [{ file: "", name: "", value }];
  const graded = gradedVariants(received, exercise)[0]!.value;
  if (!read || !graded) return { exercise, received, leftOut: [] };
  const [ours, theirs] = [partsOf(own, read.variant), partsOf({ ...exercise, view }, graded.variant)];
  return { exercise, received, leftOut: PARTS.filter((_, at) => ours[at] !== theirs[at]) };
});
