// Whether a reply has failed before it has ended, whatever else it may go on to say.
import { isObject, parseJson } from "../base/json";
import { onlyFirstCall, type Task } from "../cases/task";
import { failedSoFar, type Check } from "../checks/expect";
import type { Variant } from "../lab/variant";

/** The start is parsed again at each comma. */
const LONGEST_WATCHED = 4000;

/** The checked fields that are complete and wrong. Up to a comma, only whole members can be closed by one brace. */
export function wrongSoFar(start: string, task: Task): Check[] {
  const json = parseJson(`${start.slice(0, Math.max(0, start.lastIndexOf(",")))}}`);
  return isObject(json) ? failedSoFar(task.expect, json, task) : [];
}

/** Undefined where something could still save such a run: a tool call, a repair, or the user's mark. */
export function lossTest({ schema, tools, settings }: Variant, task: Task): ((start: string) => boolean) | undefined {
  if (tools.length > 0 || settings.repairs > 0 || task.turns || task.marks || onlyFirstCall(task)) return undefined;
  const needsJson = schema?.type === "object" || (task.expect.fields !== undefined && task.answerField === undefined);
  return (start) =>
    start.length <= LONGEST_WATCHED && ((needsJson && /^\s*[^\s{[]/.test(start)) || wrongSoFar(start, task).length > 0);
}
