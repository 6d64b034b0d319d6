import type { SchemaError } from "../../base/schema-error";

type Nothing = Record<never, never>;
/** `unenforced`: the engine was asked to enforce the schema, which should have prevented this. */
type OfJson = { unenforced?: true };

/** The design's finding codes, with what their wording needs. `call` is the index of the call in its reply. */
export interface FindingValues extends ProgramFindingValues {
  "call-as-text": { tools: string[] };
  "engine-rejected-call": { detail: string };
  "arguments-not-json": { call?: number; tool: string; text: string };
  "arguments-invalid": { call: number; tool: string; errors: SchemaError[] };
  "invented-parameter": { call: number; tool: string; names: string[]; known: string[] };
  "unknown-tool": { call?: number; tool: string; known: string[] };
  "fenced-json": OfJson;
  "text-around-json": OfJson;
  /** `depth` is the limit, for JSON that is nested past it. */
  "not-json": OfJson & { depth?: number };
  /** `start` and `end` hold the JSON inside the reply. */
  "schema-violation": OfJson & { errors: SchemaError[]; start: number; end: number };
  "schema-echoed": Nothing;
  truncated: { inReasoning: boolean };
  "empty-reply": { inReasoning: boolean; ofProgram?: true };
  "leaked-thinking": Nothing;
  "context-overflow": { detail: string };
  "repeated-call": { call: number; tool: string };
  "step-limit": { limit: number };
}

/** The faults of the user's own program. `lines` are the last that it wrote. */
interface ProgramFindingValues {
  "call-unanswered": { tool: string };
  "wrong-call-id": { id: string; expected: string };
  "result-misplaced": Nothing;
  "result-not-text": { isEmpty: boolean };
  "reply-not-sent-back": Nothing;
  "history-dropped": Nothing;
  "tools-dropped": Nothing;
  "prompt-changed": { before: string; now: string };
  "result-too-long": { tool: string; tokens: number; contextSize: number | null };
  "endless-loop": { steps: number };
  /** `status` is its exit status, or the signal that ended it. A function has none. */
  "program-crashed": { status: string | null; lines: string };
  /** It used up its `seconds`, or its `calls` to the model. `isWaiting`: for a reply that had no limit. */
  "program-hung": { lines: string; seconds?: number; calls?: number; isWaiting?: true };
  "program-flooded": { megabytes: number; lines: string };
}

export type FindingCode = keyof FindingValues;
export type Finding<Code extends FindingCode = FindingCode> = { [C in Code]: { code: C } & FindingValues[C] }[Code];

/** A repeated call and a changed prompt are wasteful, but well formed. */
export const invalidates = ({ code }: Finding): boolean => code !== "repeated-call" && code !== "prompt-changed";

export const aboutCall = (findings: readonly Finding[], index: number): Finding[] =>
  findings.filter((finding) => "call" in finding && finding.call === index);

/** Faults that still leave a text to judge. */
export const ABOUT_TEXT: readonly FindingCode[] = ["empty-reply", "truncated", "leaked-thinking"];

/** What only a schema, or a check of fields, can find. */
export const ABOUT_JSON: readonly FindingCode[] = [
  "fenced-json",
  "text-around-json",
  "not-json",
  "schema-violation",
  "schema-echoed",
];

/** What a program does wrong with its list of messages. */
export const IN_LOOP: readonly FindingCode[] = [
  "call-unanswered",
  "wrong-call-id",
  "result-misplaced",
  "result-not-text",
  "reply-not-sent-back",
  "history-dropped",
  "tools-dropped",
  "prompt-changed",
  "result-too-long",
  "endless-loop",
];

/** How a program can end without a reply. */
export const isCrash = ({ code }: Pick<Finding, "code">): boolean => code.startsWith("program-");
