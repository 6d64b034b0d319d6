// A case's `expect`: reading it, scoring it and wording it, all by the table of checks.
import { isObject, plain, type Json, type JsonObject } from "../base/json";
import type { Field } from "../files/field";
import type { FileSource } from "../files/files";
import { isBlank, structured } from "./check-values";
import type {
  CheckDefinition,
  CheckServices,
  CheckVerdict,
  CheckWords,
  ComparedValue,
  Judged,
  Observed,
  ReplyOutline,
  Standard,
} from "./definition";
import { CHECK_TABLE } from "./table";

export type Expect = { [Key in keyof typeof CHECK_TABLE]?: ReturnType<(typeof CHECK_TABLE)[Key]["read"]> };

export interface Check extends CheckVerdict {
  key: string;
  expected: Json;
  actual: Json;
  /** The user's mark on this criterion, which decides `pass`, and whether the judge had passed it. */
  mark?: "right" | "wrong";
  judged?: boolean;
}

export const CHECKS: ReadonlyMap<string, CheckDefinition<unknown>> = new Map(Object.entries(CHECK_TABLE));
export const EXPECT_KEYS = [...CHECKS.keys()];

export const checksIn = (expect: Expect) =>
  Object.entries(expect).map(([key, value]) => ({ key, value, entry: CHECKS.get(key)! }));

/** `turn2.fields.total` is the check `fields` of turn 2, on the part `total`. */
export function partsOf(key: string): { turn: number; kind: string; part?: string } {
  const [, turn = "1", kind = "", part] = /^(?:turn(\d+)\.)?([^.]*)(?:\.(.*))?$/s.exec(key)!;
  return { turn: Number(turn), kind, part };
}

/** For the key of a result's line. */
export const definitionOf = (key: string): CheckDefinition<unknown> | undefined => CHECKS.get(partsOf(key).kind);

export const isOfFirstCall = (key: string): boolean => CHECKS.get(key)?.isOfFirstCall ?? false;

/** A check's value as a flat row may spell it. */
export const typedCheck = (key: string, value: Json): Json =>
  typeof value === "string" ? (CHECKS.get(key)?.fromCell ?? structured)(value) : value;

export function readExpect(root: Field, source: FileSource): Expect {
  root.only(EXPECT_KEYS);
  const isGiven = (key: string, { takesNull }: CheckDefinition<unknown>) => {
    const { value } = root.at(key);
    return value === null ? takesNull : value !== undefined && !isBlank(value);
  };
  return Object.fromEntries(
    [...CHECKS].flatMap(([key, entry]) => (isGiven(key, entry) ? [[key, entry.read(root.at(key), source)]] : [])),
  );
}

/** A key of `own` replaces the shared one whole. */
export function withShared(own: Expect, shared: Expect): Expect {
  const place = ([key]: [string, unknown]) => EXPECT_KEYS.indexOf(key);
  return Object.fromEntries(Object.entries({ ...shared, ...own }).toSorted((a, b) => place(a) - place(b)));
}

/** A check that is turned off would pass any reply. */
export const withoutDisabled = (expect: Expect): Expect =>
  Object.fromEntries(
    Object.entries(expect).filter(([key, value]) => value !== false || CHECKS.get(key)?.control !== "flag"),
  );

export const schemasIn = (expect: Expect): JsonObject[] =>
  checksIn(expect).flatMap(({ entry, value }) => (entry.control === "schema" && isObject(value) ? [value] : []));

const lineOf = (key: string, { part, pass, expected, actual = null, ...rest }: Judged): Check => ({
  key: part === undefined ? key : `${key}.${part}`,
  pass,
  expected,
  actual,
  ...rest,
});

export async function evaluateChecks(
  expect: Expect,
  run: Observed,
  standard: Standard,
  services: CheckServices,
): Promise<Check[]> {
  const checks: Check[] = [];
  for (const { key, entry, value } of checksIn(expect))
    for (const judged of entry.judge ? entry.judge(value, run, standard) : [await entry.refer(value, run, services)])
      checks.push(lineOf(key, judged));
  return checks;
}

/** Without asking anyone. Null if that leaves it open. */
export function passesAtOnce(expect: Expect, run: Observed, standard: Standard): boolean | null {
  const all = checksIn(expect);
  const known = all.filter(({ entry }) => entry.judge && (run.seen || !entry.readsWorld));
  if (known.some(({ entry, value }) => entry.judge!(value, run, standard).some(({ pass }) => !pass))) return false;
  return known.length === all.length ? true : null;
}

export function failedSoFar(expect: Expect, json: JsonObject, standard: Standard): Check[] {
  const failed: Check[] = [];
  for (const { key, entry, value } of checksIn(expect))
    for (const line of entry.failedSoFar?.(value, json, standard) ?? []) failed.push(lineOf(key, line));
  return failed;
}

/** The least that does what all of these expect. */
export function outlineOf(expect: Expect): ReplyOutline {
  const outlines = checksIn(withShared(expect, {})).flatMap(({ entry, value }) => entry.barest?.(value) ?? []);
  return outlines.reduce(
    (first, next) => ({
      ...next,
      ...first,
      parts: [first.parts ?? [], next.parts ?? []].flat(),
      args: { ...next.args, ...first.args },
    }),
    {},
  );
}

/** None for a check that is not structured. */
export const comparedIn = (check: Check): ComparedValue[] =>
  definitionOf(check.key)?.structure?.pairs({ ...check, part: partsOf(check.key).part }) ?? [];

export const checkName = (key: string): string => key.replace(/^(turn\d+\.)?fields\./, "$1");

export const expectedText = (expect: Expect, words: CheckWords): string =>
  checksIn(expect)
    .flatMap(({ key, entry, value }) => entry.brief?.(value, words) ?? words.name(key))
    .join(" · ");

export const checkValue = (key: string, value: Json, words: CheckWords): string =>
  definitionOf(key)?.show?.(value, words) ?? plain(value);
