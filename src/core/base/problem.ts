import type { Api } from "./chat";
import type { ScriptLimit } from "./limits";
import type { SchemaError } from "./schema-error";

type Nothing = Record<never, never>;

/** What a value in a lab file should have been. */
export type Kind =
  | "text"
  | "filled"
  | "path"
  | "boolean"
  | "count"
  | "positive"
  | "number"
  | "signed"
  | "share"
  | "list"
  | "map"
  | "schema"
  | "tool-name"
  | "builtin"
  | "assertion"
  | "role";

/** Formats of other tools, which are read as they are. */
export type FormatName =
  | "xlsx"
  | "yaml"
  | "promptfoo"
  | "openai-evals"
  | "nested"
  | "headless"
  | "messages"
  | "chat"
  | "instructions"
  | "wrapped-schema"
  | "anthropic-tools"
  | "gemini-tools"
  | "mcp-tools";

/** Every problem and warning, with the values that its wording needs. `src/messages` has the words. */
export interface ProblemValues {
  "file-missing": { path: string };
  "file-unreadable": { path: string; detail: string };
  "file-unwritable": { path: string; detail: string };
  "file-too-large": { path: string; megabytes: number };
  "lab-too-large": { megabytes: number };
  "path-escapes": { path: string };
  "path-private": { path: string };
  "json-syntax": { found: string };
  "yaml-syntax": { detail: string; kind?: string };
  "csv-syntax": { detail: string };
  "too-deep": { limit: number };
  "wrong-kind": { key: string; kind: Kind };
  "missing-key": { key: string };
  "unknown-key": { key: string; suggestion: string | null };
  "unknown-choice": { key: string; choices: string[] };
  "newer-version": { version: number };
  "duplicate-name": { name: string };
  "exclusive-keys": { keys: string[] };
  "needs-schema": { key: string };
  "engine-is-address": { engine: string };
  "no-variants": Nothing;
  "too-many-variants": { limit: number };
  "unknown-variant": { name: string; known: string[] };
  "describes-unknown": { name: string; tool?: string; known: string[] };
  "orphan-result": { id: string };
  "unanswered-call": { id: string };

  "no-lab": Nothing;
  "bad-zip": { detail: string };
  "too-many-files": { limit: number };
  "bad-link": Nothing;
  "link-too-long": { length: number; limit: number };
  "download-failed": { address: string; status: number | null };
  "server-gone": { restarted: boolean };
  "cases-locked": Nothing;
  "not-a-hand-in": Nothing;
  "several-hand-ins": Nothing;
  "too-many-hand-ins": { limit: number };
  "storage-full": Nothing;
  "storage-silent": Nothing;
  "storage-unavailable": { detail: string };
  "no-cases": Nothing;
  "too-many-cases": { limit: number };
  "no-input": { columns: string[] };
  "several-inputs": { columns: string[] };
  "empty-input": { column: string };
  "extra-cells": { cells: number; columns: number };
  "no-check": { variant: string };
  "two-replies": Nothing;
  "expected-forbidden": { field: string; value: string };
  "total-row": { input: string };
  "copied-cases": { count: number; lines: number[]; areRows?: true };
  "same-input": { count: number; lines: number[]; areRows?: true };
  "two-answers": { lines: number[]; areRows?: true };
  "unknown-field": { field: string };
  "merged-rows": Nothing;
  "unused-column": { column: string };
  "record-column": { column: string };
  "unconfirmed-cases": { count: number };
  "bad-variable": { name: string };
  "missing-variable": { name: string };
  "undeclared-variable": { name: string };
  "unused-variable": { name: string };
  "variable-defeats-cache": { name: string; tokens: number };
  "no-message": { variant: string };
  "input-not-sent": { variant: string };
  "bad-pattern": { pattern: string; detail: string };
  "unknown-path": { path: string; suggestion: string | null; known: string[] };
  "no-such-tool": { name: string; near: string[]; known: string[] };
  "no-such-parameter": { tool?: string; name: string; near: string[]; known: string[] };
  "name-unlisted": { name: string; near: string[]; variants: string[] };
  "name-to-come": { name: string };
  "script-failed": { reason: string; logs: string[] };
  "script-limit": { tool: string; limit: ScriptLimit };
  "judge-failed": { model: string; cause: Problem };
  "no-verdict": { reply: string };
  "not-judged": Nothing;
  "call-refused": { tool: string };
  "inside-word": { variant: string; passes: number; parts: string[] };
  "not-of-kind": { answer: string; kind: string };
  "not-a-label": { answer: string; labels: string[] };
  "answer-not-alone": { columns: string[] };
  "long-answers": { cases: number; words: number };
  "ambiguous-date": { column: string; value: string };
  "ambiguous-number": { column: string; value: string };
  "formula-error": { row: number; column: string; value: string };
  "no-header": Nothing;
  "several-lists": { keys: string[] };
  "no-such-date": { value: string };
  "unnamed-column": { column: number };

  recognised: { format: FormatName };
  "foreign-cases": Nothing;
  "left-out": { names: string[]; cases: number; skipped: number };
  "from-promptfoo": { leftOut: string[] };
  "no-prompts": { leftOut: string[] };
  "no-question": Nothing;
  "value-in-file": Nothing;
  "bad-document": { path: string; why: "scan" | "damaged" | "password" | "empty" | "kind" | "slow" };
  "one-at-a-time": { path: string };
  "second-sheet": { path: string };
  "too-many-pages": { path: string; limit: number };
  "text-too-long": { path: string; limit: number };
  "bad-workbook": { path: string };
  "several-sheets": { path: string; sheets: string[] };
  "workbook-kept": { path: string };
  "cut-at-hash": { cut: string };
  "bad-file-name": { path: string; why: "folder" | "signs" | "long" | "kind" };
  "file-name-taken": { path: string; other: string };
  "accepts-everything": Nothing;
  "unjudged-keyword": { keyword: string };
  "bare-parameters": { tool: string; meant: string };

  "schema-invalid": { detail: string; error?: SchemaError };
  "schema-endless": Nothing;
  "schema-dialect": { dialect: string };
  "unsafe-escape": { escape: string; instead: string | null };
  "unsafe-group": { group: string; instead: string | null };
  "unsafe-repeat": { keyword: string; limit: number };
  "unanchored-pattern": Nothing;
  "validation-timeout": { seconds: number };
  "worker-failed": { detail: string };

  "unknown-server": { name: string; known: string[] };
  "no-servers": Nothing;
  "needs-shell": { word: string };
  "server-sse": Nothing;
  "server-variable": { server: string; name: string };
  "server-unapproved": { server: string; source: string };
  "server-stopped": { server: string };
  "server-changed": { server: string };
  "changes-last": {
    server: string;
    reason: "address" | "script" | "setting" | "program" | "too-large" | "no-start";
    what: string;
  };
  "not-repeated": { server: string };
  "reset-failed": { server: string; step: string; detail: string };
  "state-leaked": { tool: string };
  "checks-no-result": { tool: string; keys: string[] };
  "cannot-look": { tool: string; variant: string };
  "look-invalid": { tool: string; detail: string };
  "stood-in": { tool: string };
  "look-refused": { tool: string };
  "no-bridge": { lacksToken?: boolean };
  "command-not-found": { command: string; path: string };
  "command-refused": { command: string; detail: string };
  "folder-missing": { folder: string };
  "copy-failed": { detail: string };
  "cannot-bring": {
    why: "named-in-script" | "no-interpreter" | "dependencies" | "secret" | "file-name" | "nothing";
    what: string;
  };
  "server-exited": { server: string; status: string; stderr: string; lacksNode: boolean };
  "server-noise": { server: string; noise: string };
  "server-silent": { server: string; seconds: number; stderr: string };
  "server-unreachable": { server: string; address: string; cause: string };
  "server-cors": { server: string; address: string };
  "server-status": { server: string; status: number; detail: string };
  "server-failed": { server: string; detail: string };
  "message-too-large": { megabytes: number };
  "tools-changed": { server: string; tools: string[] };
  "hidden-characters": { tool: string; count: number; codes: string[] };
  "no-skills": { folder: string };
  "skill-no-header": Nothing;
  "skill-name": { folder: string };
  "skill-description": { limit: number };
  "skill-empty": Nothing;
  "skill-not-for-models": Nothing;
  "skill-left-out": { cause: Problem };
  "skill-too-long": { name: string; tokens: number; contextSize: number };
  "tool-left-out": { server: string; tool: string; cause: Problem };
  "result-off-schema": { server: string; tool: string; error?: SchemaError };
  "question-declined": { server: string; message: string };
  "cannot-embed": Nothing;
  "not-gguf": { name: string };
  "download-cut": { address: string };
  "engine-not-loaded": { detail: string };
  "model-not-loaded": { name: string; detail: string };
  "bad-address": { address: string };
  "address-has-secret": Nothing;
  "bad-key": Nothing;
  "no-engine": { isOverHttp?: boolean };
  "unknown-engine": { name: string };
  /** `isOverHttp`: the page is not secure, so the browser may be hiding an engine that runs. */
  unreachable: { address: string; isOverHttp?: boolean };
  "connection-broken": { address: string; detail: string };
  "origin-refused": { address: string; origin: string };
  "permission-denied": { address: string };
  "mixed-content": { address: string };
  "not-an-engine": { address: string };
  "wrong-key": { sent: boolean };
  loading: Nothing;
  "no-models": { api: Api };
  "model-changed": { model: string; now: string };
  "run-too-long": { minutes: number };
  "only-cloud-models": { known: string[] };
  "model-unapproved": { model: string; engine: string };
  "model-named-twice": { model: string };
  "unknown-model": { model: string; api: Api; known: string[] };
  timeout: { seconds: number };
  "http-error": { status: number; detail: string };
  "stream-cut": Nothing;
  "stream-error": { detail: string };
  "stream-garbled": { excerpt: string };
  "reply-too-large": { megabytes: number };
  "context-overflow": { detail: string };

  "grammar-syntax": { found: string };
  "grammar-undefined": { name: string };
  "grammar-recursion": { name: string };

  "example-breaks-schema": { error: SchemaError };
  "misspelt-keyword": { keyword: string; meant: string };
  "unenforced-keyword": { keyword: string };
  "stripped-keyword": { keyword: string };
  "thin-description": { tool: string; words: number };
  "undescribed-parameter": { tool: string; name: string };
  "stock-wish": { wish: string };

  "keywords-ignored": { keywords: string[]; engine: string };
  "setting-ignored": { setting: string; engine: string };
  "whole-replies": { engine: string };
  "nothing-to-decide": Nothing;
  "template-drops-tools": Nothing;
  "template-drops-calls": { model: string };
  "thinks-by-level": { model: string; level: string };
  "leaves-machine": { model: string };
  "keys-reordered": { first: string; second: string; engine: string };
  "schema-not-strict": { engine: string; detail: string };
  "repeats-at-zero": { variant: string };
  "no-recording": Nothing;
  "not-a-recording": Nothing;
  "other-model-recorded": { model: string; known: string[] };
  "baseline-unscored": { variant: string };
  "baseline-gap": { variant: string; cases: number };
  "baseline-unrelated": { known: string[] };
  "baseline-cases-differ": { missing: string[]; edited: string[] };
  "too-few-to-tune": { least: number };
  "budget-too-small": { least: number };
  "no-room-for-examples": Nothing;
  "no-examples": Nothing;
  "source-changed": { variant: string };
  "concurrency-lowered": { to: number };
  "nothing-to-ablate": { variant: string };
  "engine-gone": { left: number };
  "calls-unseen": { of: "command" | "function"; checks: string[] };
  "effects-unseen": { checks: string[] };
  "command-in-conversation": Nothing;
  "program-unstarted": { command: string; detail: string };
  "call-too-large": { megabytes: number };
  unexpected: { detail: string };
}

export interface Place {
  file: string;
  line?: number;
}

export type ProblemCode = keyof ProblemValues;
export type Problem<Code extends ProblemCode = ProblemCode> = {
  [C in Code]: { code: C; at?: Place } & ProblemValues[C];
}[Code];

/** It says how a file was read, and that nothing is wrong. */
export const isRemark = ({ code }: Problem): boolean =>
  ["recognised", "record-column", "skill-not-for-models"].includes(code);

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.code);
    this.problem = problem;
  }
}

export function fail(problem: Problem): never {
  throw new ProblemError(problem);
}

export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { code: "unexpected", detail: error instanceof Error ? error.message : String(error) };
}

export type Attempt<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Problem };

export function attempt<T>(work: () => T): Attempt<T> {
  try {
    return { value: work() };
  } catch (error) {
    return { problem: toProblem(error) };
  }
}

/** Gives a place to the problems of `work` that have none. */
export function placed<T>(at: () => Place, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ProblemError && !error.problem.at) fail({ ...error.problem, at: at() });
    throw error;
  }
}
