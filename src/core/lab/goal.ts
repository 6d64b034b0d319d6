// What makes a lab an exercise.
import type { Field } from "../files/field";

export const EDITABLE_FILES = [
  "prompt",
  "message",
  "examples",
  "instructions",
  "schema",
  "grammar",
  "tools",
  "describe",
] as const;

/** The engine, the model and the servers are always the instructor's. */
export const EDITABLE_SETTINGS = [
  "schemaInPrompt",
  "constrain",
  "repairs",
  "maxSteps",
  "temperature",
  "maxTokens",
  "think",
] as const;

export const EDITABLE = [...EDITABLE_FILES, "skills", ...EDITABLE_SETTINGS] as const;
export type Editable = (typeof EDITABLE)[number];

export type Goal = {
  score: number;
  maxPromptTokens: number | null;
  edit: Editable[];
  /** The variant that everyone starts from. */
  variant: string | null;
};

export const editableIn = (goal: Goal | null): Editable[] => goal?.edit ?? ["prompt"];

export function readGoal(goal: Field, known: string[]): Goal {
  goal.only(["score", "maxPromptTokens", "edit", "variant"]);
  const { value: score } = goal.at("score");
  const parts = goal.at("edit").optional((list) => (typeof list.value === "string" ? [list] : list.items())) ?? [];
  return {
    score: typeof score === "number" && score >= 0 && score <= 1 ? score : goal.at("score").mustBe("share"),
    maxPromptTokens: goal.at("maxPromptTokens").optional((field) => field.number("positive")),
    edit: parts.length > 0 ? [...new Set(parts.map((part) => part.oneOf(EDITABLE)))] : editableIn(null),
    variant: goal.at("variant").optional((field) => {
      const name = field.name();
      return known.includes(name) ? name : field.fail({ code: "unknown-variant", name, known });
    }),
  };
}

export interface Attainment {
  score: number | null;
  /** Every run was made and scored. */
  isWhole: boolean;
  promptTokens: number | null;
}

/** A mean of pass rates may fall just short of the fraction that it stands for. */
const ROUNDING = 1e-9;

/** Null while it cannot be told. */
export function meetsGoal(goal: Goal, { score, isWhole, promptTokens }: Attainment): boolean | null {
  if ((promptTokens ?? 0) > (goal.maxPromptTokens ?? Infinity)) return false;
  if (score === null || !isWhole) return null;
  if (score + ROUNDING < goal.score) return false;
  return goal.maxPromptTokens === null || promptTokens !== null ? true : null;
}
