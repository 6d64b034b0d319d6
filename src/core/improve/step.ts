// What an entry of the table of steps is, and what it is given.
import type { Case } from "../cases/task";
import type { Variant } from "../lab/variant";
import type { Result } from "../score/score";

export interface CaseRun {
  case: Case;
  result: Result;
}

/** All that a diagnosis may read. */
export interface Situation {
  variant: Variant;
  cases: readonly Case[];
  /** One for each case that counts. Of several repeats, it is one that failed. */
  runs: readonly CaseRun[];
  failures: readonly CaseRun[];
  /** How many cases have a reply that nothing checks and no one has marked. */
  unchecked: number;
  /** The labels that the manifest lists, and the columns of the sheet that nothing reads. */
  listedLabels: readonly string[];
  unusedColumns: readonly string[];
  /** The results of the other variants. */
  rivals?: readonly (readonly Result[])[];
  /** The fault that the user named most, and the cases that have it. */
  fault?: { name: string; runs: readonly CaseRun[]; total: number };
  /** Its engine can be asked for a schema's values alone. */
  canDecide?: boolean;
}

export interface Diagnosis<Facts> {
  /** The runs that show it. */
  runs: readonly CaseRun[];
  facts: Facts;
  /** How many failures it may mend, where that is more than those that show it. */
  reach?: number;
  /** How many cases it read, where those are not the ones that count. */
  total?: number;
}

export interface StepWords<Facts> {
  name: string;
  /** Of the variant that it makes, if it makes one. */
  variantName?: string;
  /** What is wrong, and what ends the sentence "In 3 of 20 cases, …". With no such cases, that is a whole sentence. */
  finds: (facts: Facts) => [lead: string, evidence: string];
  why: string;
  /** For a step that needs a sentence from the user. */
  asks?: (facts: Facts) => string;
}

export interface Step<Facts> {
  /** The best step is the one whose reach, times this, is highest. */
  weight: number;
  diagnose(situation: Situation): Diagnosis<Facts> | null;
  /** Without it, the step is the user's to take, or it is that of examples, which may need the model. */
  edit?(variant: Variant, facts: Facts, sentence: string): Variant;
  /** Whether a variant has such a sentence already. */
  isIn?(variant: Variant, facts: Facts): boolean;
  /** Cases to read while writing the sentence, by what they expect. */
  shows?(facts: Facts): [expected: string, inputs: string[]][];
  en: StepWords<Facts>;
  fr: StepWords<Facts>;
}

/** What a step is worth for each failure. A fault of form is sure to be mended; examples only may help. */
export const WEIGHTS = { form: 4, limit: 3, aimed: 1, broad: 0.6, last: 0 } as const;

export const defineStep = <Facts>(step: Step<Facts>): Step<Facts> => step;

/** Null if no run shows it. */
export const shownBy = <Facts>(runs: readonly CaseRun[], facts: Facts): Diagnosis<Facts> | null =>
  runs.length > 0 ? { runs, facts } : null;

export const withFinding = (runs: readonly CaseRun[], codes: readonly string[]): CaseRun[] =>
  runs.filter(({ result }) => result.findings.some(({ code, decisive }) => decisive && codes.includes(code)));

export const withSettings = (variant: Variant, settings: Partial<Variant["settings"]>): Variant => ({
  ...variant,
  settings: { ...variant.settings, ...settings },
});
