import type { SchemaError } from "../../base/schema-error";

type Nothing = Record<never, never>;
/** `unenforced`: the engine was asked to enforce the schema, which should have prevented this. */
type OfJson = { unenforced?: true };

/** The design's finding codes, with what their wording needs. `call` is the index of the call in its reply. */
export interface FindingValues {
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
  "empty-reply": { inReasoning: boolean };
  "leaked-thinking": Nothing;
  "context-overflow": { detail: string };
  "repeated-call": { call: number; tool: string };
  "step-limit": { limit: number };
}

export type FindingCode = keyof FindingValues;
export type Finding<Code extends FindingCode = FindingCode> = { [C in Code]: { code: C } & FindingValues[C] }[Code];

/** A repeated call is wasteful, but well formed. */
export const invalidates = (finding: Finding): boolean => finding.code !== "repeated-call";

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
