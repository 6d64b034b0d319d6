// What the user is looking at in this lab. None of it is stored.
import { createStore } from "zustand/vanilla";
import { memo } from "../../../core/base/memo";
import type { SchemaError } from "../../../core/base/schema-error";
import type { Preview } from "../../../core/sheets/column-preview";
import { inputPathOf, movedPlace } from "../../../core/edits/edit-cases";
import { readGuide } from "../../../core/lab/guide";
import type { VariantView } from "../../../core/lab/read-lab";
import type { Filter } from "../../../core/report/filters";
import type { Span } from "../../../core/schema/locate";
import { prefer, preferences } from "../preferences";
import type { SessionLab } from "./lab";

export type PromptTab = "prompt" | "instructions" | "examples";
export type ToolTab = "description" | "parameters" | "script" | "try" | "setup";

/** Errors hold only for the text that they were found against. */
export interface BrokenRules {
  schemaText: string;
  errors: SchemaError[];
  reveal?: Span;
}

class Looking {
  selected: string | null = null;
  file: string | null = null;
  /** Shared by all variants, so that side by side they show the same tool. The place counts where none has the name. */
  tool: { name?: string; index: number } | null = { index: 0 };
  toolTab: ToolTab = "description";
  /** For each variant, the text that its prompt's pane shows, if not the prompt. */
  promptTabs: ReadonlyMap<string, PromptTab> = new Map();
  /** Examples and parameters, which otherwise have forms. */
  showsJson = false;
  /** The row of the cases that its form shows, or the form for all of them. */
  editedCase: number | "all" | null = null;
  /** The row that adds a case is to take the focus. */
  isAddingCase = false;
  /** For each variant, the rules of its schema that the last reply looked at broke. */
  brokenRules: ReadonlyMap<string, BrokenRules> = new Map();
  preview: Preview | null = null;
  /** The model call that the Context panel is about. */
  turn = 0;
  filter: Filter = "all";
  search = "";
  /** The cases behind a finding's count or a cell of the confusion matrix. */
  narrowed: { label: string; cases: string[] } | null = null;
  /** Of the compared models, the one whose cases are shown, if not the first. */
  shownModel: string | null = null;
  /** The line whose ablation is shown. */
  effect: { variant: string; tool: string | null; line: number } | null = null;
  /** The run that is open beside the grid. */
  reviewed: { id: string; variant: string } | null = null;
  /** The variant whose code is shown. */
  exported: string | null = null;
  /** Parts that were asked for, and show although they are empty, as `VARIANT PART`. */
  addedParts: readonly string[] = [];
  hiddenPanes: readonly string[] = [];
  hiddenVariants: readonly string[] = [];
}

/** Without those that Present hides, unless that would leave none. */
export const shownAmong = memo((variants: VariantView[], hidden: readonly string[]) => {
  const shown = variants.filter(({ spec }) => !hidden.includes(spec.name));
  return shown.length > 0 ? shown : variants;
});

export const selectedAmong = (variants: VariantView[], name: string | null): VariantView | undefined =>
  variants.find(({ spec }) => spec.name === name) ?? variants[0];

export function openScreen(lab: SessionLab) {
  const store = createStore(() => new Looking());
  const { goal, guide } = lab.view().manifest ?? {};
  // A lesson's steps say which tool to open, unless it is about their wording.
  const isLesson = readGuide(lab.now().files.get(guide ?? "") ?? "").steps.length > 0;
  const isFolded = isLesson && !goal?.edit.includes("describe");
  store.setState({ selected: goal?.variant ?? null, ...(isFolded && { tool: null }) });
  // A variant that is added later under the name of a deleted one is another variant.
  lab.subscribe(({ view: { manifest } }, before) => {
    if (!manifest || manifest === before.view.manifest) return;
    const exists = (name: string) => manifest.variants.some((spec) => spec.name === name);
    store.setState(({ hiddenVariants }) => ({ hiddenVariants: hiddenVariants.filter(exists) }));
  });
  // The form stays with its case when rows come or go, and closes with it.
  lab.subscribe(({ view }, before) => {
    const [{ editedCase }, from, to] = [store.getState(), before.view.cases.table, view.cases.table];
    if (typeof editedCase === "number" && from && to)
      store.setState({ editedCase: movedPlace(from.rows, to.rows, inputPathOf(view), editedCase) });
  });
  const markRules = (variant: string, rules: BrokenRules) =>
    store.setState(({ brokenRules }) => ({ brokenRules: new Map(brokenRules).set(variant, rules) }));
  return {
    ...store,
    markRules,
    showInPrompt: (variant: string, tab: PromptTab) =>
      store.setState(({ promptTabs }) => ({ promptTabs: new Map(promptTabs).set(variant, tab) })),
    showRule(variant: string, rules: BrokenRules): void {
      markRules(variant, rules);
      store.setState({ selected: variant });
      if (preferences.getState().view !== "wide") prefer({ view: "one" });
    },
  };
}

export type SessionScreen = ReturnType<typeof openScreen>;
