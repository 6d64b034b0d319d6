const MEGABYTE = 1024 * 1024;

export const LIMITS = {
  fileBytes: 20 * MEGABYTE,
  labBytes: 50 * MEGABYTE,
  replyBytes: 5 * MEGABYTE,
  serverMessageBytes: 10 * MEGABYTE,
  files: 20_000,
  copyBytes: 200 * MEGABYTE,
  copyFiles: 10_000,
  linkCharacters: 32_000,
  cases: 50_000,
  documentPages: 200,
  documentCharacters: 500_000,
  documentMs: 20_000,
  variants: 16,
  models: 8,
  handIns: 500,
  historySteps: 500,
  earlierResults: 20_000,
  runMinutes: 120,
  watchedCalls: 2000,
  programCalls: 100,
  reportedCases: 200,
  jsonDepth: 100,
  scriptMs: 2000,
  scriptBytes: 64 * MEGABYTE,
  logLines: 50,
  logLineCharacters: 500,
  validationMs: 2000,
  toolResultCharacters: 4000,
  searchHits: 5,
  sheetFields: 200,
  sheetPathCharacters: 200,
} as const;

/** What a script can run out of. */
export type ScriptLimit = "time" | "memory" | "stack";

export const inMegabytes = (bytes: number): number => bytes / MEGABYTE;
