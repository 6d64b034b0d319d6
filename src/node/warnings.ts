import type { Problem } from "../core/problem";
import { english } from "./english";
import { tell } from "./terminal";

const said = new Set<string>();

/** Every run of a bench may have the same warning. */
export function warnOnce(warning: Problem): void {
  const message = english.problem(warning);
  if (!said.has(message)) tell(`warning: ${message}`);
  said.add(message);
}
