import type { test } from "@playwright/test";

export interface BenchLabOptions {
  /** An engine's address, or connection names with their addresses. By default, one on port 8080, 9931 or 11434. */
  engine?: string | Record<string, string>;
  api?: "llama" | "ollama" | "openai";
  model?: string;
  /** A file from `etabli bench --record`, to answer in place of an engine. */
  replay?: string;
  /** By default, all. */
  variants?: string[];
  repeats?: number;
  /** The silence allowed in one attempt, in seconds. By default, 120. */
  timeout?: number;
  /** From 0 to 1. */
  minScore?: number;
  /** A report from `etabli bench --json`. A case that always passed in it must still pass. */
  baseline?: string;
  /** Approves the lab's servers, and the calls of tools marked `confirm`. */
  trust?: boolean;
  /** Lets the lab choose the model on an engine that has a key, or a cloud model. */
  allowLabModels?: boolean;
  /** The time allowed for one variant. By default, 30. */
  minutes?: number;
}

/** Declares a test for each variant of a lab, which runs its bench in the real page. Paths start at the working folder. */
export function benchLab(playwrightTest: typeof test, lab: string, options?: BenchLabOptions): void;
