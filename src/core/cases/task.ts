// What is asked of a variant, and what it must do: a case, or what the Run panel has.
import type { Message } from "../base/chat";
import { canonical, plain, type JsonObject } from "../base/json";
import type { Place } from "../base/problem";
import type { Look } from "../checks/afterwards";
import type { Standard } from "../checks/definition";
import { isOfFirstCall, type Expect } from "../checks/expect";
import type { Mark } from "./marks";

/** A message of the user, and the checks on what the model does with it. */
export interface Turn {
  input: string;
  expect: Expect;
}

/** The optional parts are missing where a lab does not use them, and then enter no hash. */
export interface Task extends Turn, Omit<Standard, "input"> {
  history: Message[];
  /** One for each of the lab's variables. */
  vars?: JsonObject;
  /** Those after the first. */
  turns?: Turn[];
  marks?: Mark[];
  /** The keys of `expect` that are the whole lab's. They enter no hash. */
  shared?: string[];
  /** The checks that it turns off. */
  disabled?: string[];
}

export interface Case extends Task {
  id: string;
  /** Covers the expectations too. */
  hash: string;
  /** Without the marks, so that copies share it. */
  unmarkedHash: string;
  /** Of what is asked alone. */
  askedHash: string;
  /** What else its scoring depends on: how answers are read, which the other cases decide, and whose its checks are. */
  readAs?: string;
  at: Place;
  /** Its place among the rows of its file, from 0. */
  row: number;
}

export const plainTask = (input: string, expect: Expect = {}): Task => ({ input, history: [], expect });

export const turnsOf = (task: Task): Turn[] => [task, ...(task.turns ?? [])];

/** Such a case stops after one reply, runs no tool, and ignores the schema and repairs. */
export function onlyFirstCall({ expect, turns }: Task): boolean {
  const keys = Object.keys(expect);
  return !turns && keys.length > 0 && keys.every(isOfFirstCall);
}

/** What is sent besides the input and the history. */
export const alsoSent = ({ vars, turns }: Task): object[] =>
  vars || turns ? [{ vars, turns: turns?.map(({ input }) => input) }] : [];

/** For each turn, the calls that Établi makes at its end. Empty if there are none at all. */
export function looksOf(task: Task): Look[][] {
  const looks = turnsOf(task).map(({ expect }) => (expect.afterwards ?? []).map(({ tool, args }) => ({ tool, args })));
  return looks.flat().length > 0 ? looks : [];
}

export const askedIn = (task: Task): string => canonical([task.input, task.history, ...alsoSent(task)]);

export function expectationsKey({ expect, turns, compare, marks }: Task): string {
  const rest = {
    turns: turns?.map((turn) => turn.expect),
    compare: compare && Object.fromEntries(compare),
    marks,
  };
  return canonical(expect) + (turns || compare || marks ? canonical(rest) : "");
}

export const hasNoCheck = (task: Task): boolean =>
  turnsOf(task).every(({ expect }) => Object.keys(expect).length === 0);

/** Checks that every case gets can find a fault, and cannot tell that a reply is right. */
export const hasOnlySharedChecks = ({ expect, turns = [], shared }: Task): boolean =>
  shared?.length === Object.keys(expect).length && turns.every((turn) => Object.keys(turn.expect).length === 0);

export const expectsNoAnswer = (task: Task): boolean => hasNoCheck(task) || hasOnlySharedChecks(task);

export const needsJudge = (task: Task): boolean => turnsOf(task).some(({ expect }) => expect.rubric !== undefined);

/** What stands for it in a list. */
export const labelOf = ({ input, vars = {} }: Task): string => input || Object.values(vars).map(plain).join(" · ");
