import { create } from "zustand";
import type { Span } from "../../core/validate/locate";
import type { SchemaError } from "../../core/validate/validator";
import { onLabOpened, useLab } from "../lab/store";
import { prefer } from "../preferences";

/** Errors hold only for the text that they were found against. */
export interface BrokenRules {
  schemaText: string;
  errors: SchemaError[];
  reveal?: Span;
}

/** For each variant, the rules of its schema that the last reply looked at broke. */
export const useBrokenRules = create<ReadonlyMap<string, BrokenRules>>(() => new Map());

onLabOpened(() => useBrokenRules.setState(new Map(), true));

export function markBrokenRules(variant: string, rules: BrokenRules): void {
  useBrokenRules.setState((marks) => new Map(marks).set(variant, rules), true);
}

export function showBrokenRule(variant: string, rules: BrokenRules): void {
  markBrokenRules(variant, rules);
  useLab.setState({ selected: variant });
  prefer({ view: "one" });
}
