// What the cases say of tools, against the tools of all the lab's variants.
import { memo } from "../base/memo";
import { fail, type Place, type Problem } from "../base/problem";
import { turnsOf, type Task } from "../cases/task";
import { NO_RULES } from "../checks/compare";
import { checksIn } from "../checks/expect";
import { faultsOf, forbiddenAmong, type KnownTool } from "../checks/named-calls";
import type { Validator } from "../schema/validator";
import type { LabView } from "./read-lab";
import { prefixedName } from "./server-listing";
import { caseName } from "./tools-file";

/** `unknown` are the variants whose tools are not all known. `isOpen`: it is an exercise whose learners write tools. */
type Offer = { tools: KnownTool[]; unknown: string[]; announcesTools: boolean; isOpen: boolean };
type Placed = Task & { at?: Place };

/** As text, so that an edit that leaves the tools alone does not have the cases checked again. */
const offerOf = memo(({ variants, manifest }: LabView): string => {
  const all = variants.flatMap(({ read }) => (read ? [...read.variant.tools, ...(read.variant.withheld ?? [])] : []));
  const tools = all.map((tool): KnownTool => {
    const { name, runner, parameters } = tool;
    const served = runner.kind === "mcp" ? [runner.tool, prefixedName(runner.server, runner.tool)] : [];
    return { name: caseName(tool), aliases: [name, ...served], parameters };
  });
  const unknown = variants.flatMap(({ spec, read }) => (read?.unlisted.length === 0 ? [] : spec.name));
  const isOpen = manifest?.goal?.edit.some((part) => part === "tools" || part === "skills");
  // Users' copies of a released lesson have cases for a tool that its exercise adds to the server.
  const announcesTools = Boolean(manifest?.example) || variants.some(({ read }) => read?.announcesTools);
  return JSON.stringify({ tools, unknown, isOpen, announcesTools });
});

function faultsIn(task: Task, { tools, unknown, announcesTools, isOpen }: Offer) {
  const calls = turnsOf(task).flatMap(({ expect }) =>
    checksIn(expect).flatMap(({ entry, value }) => entry.namedCalls?.(value, expect.tool ?? undefined) ?? []),
  );
  return calls.flatMap((call) =>
    faultsOf(call, tools, task.compare ?? NO_RULES).flatMap((fault) => {
      if (!("near" in fault)) return unknown.length > 0 || isOpen ? [] : fault;
      const { code, name, near } = fault;
      const isGuard = call.isForbidden || (code === "no-such-parameter" && call.absent?.includes(name));
      if (unknown.length > 0) return isGuard ? { code: "name-unlisted" as const, name, near, variants: unknown } : [];
      const mayCome = isOpen || (code === "no-such-tool" && call.mayBeAnnounced && announcesTools);
      return mayCome && near.length === 0 ? { code: "name-to-come" as const, name } : fault;
    }),
  );
}

const problemsIn = memo(async (cases: readonly Placed[], offered: string, validator: Validator) => {
  const offer: Offer = JSON.parse(offered);
  const found = cases.flatMap((each) => faultsIn(each, offer).map((fault) => ({ each, fault })));
  const forbidden = await forbiddenAmong(
    found.flatMap(({ fault }) => ("schema" in fault ? fault : [])),
    validator,
  );
  const problems = new Map<Task, Problem[]>();
  for (const { each, fault } of found) {
    const problem = "schema" in fault ? forbidden.has(fault) && fault.problem : fault;
    if (problem) problems.set(each, [...(problems.get(each) ?? []), { ...problem, at: each.at }]);
  }
  return problems;
});

/** By case. `running` names the variants that are to run, and nothing can be said until their tools are known. */
export async function callProblems(
  view: LabView,
  validator: Validator,
  running?: readonly string[],
  cases: readonly Placed[] = view.cases.cases,
): Promise<ReadonlyMap<Task, Problem[]>> {
  // On several models, a variant's name ends in its model's.
  const runs = (name: string) => running?.some((each) => `${each}@`.startsWith(`${name}@`)) ?? true;
  const areKnown = view.variants.every(({ spec, read }) => read?.unlisted.length === 0 || !runs(spec.name));
  // With no variant, a program runs, and its tools are its own.
  return areKnown && running?.length !== 0 ? problemsIn(cases, offerOf(view), validator) : new Map();
}

export async function allCallProblems(
  view: LabView,
  validator: Validator,
  running?: readonly string[],
): Promise<Problem[]> {
  return [...(await callProblems(view, validator, running)).values()].flat();
}

export const isCallWarning = ({ code }: Problem): boolean => code === "name-to-come";

/** Throws the first that is an error, and gives the warnings. */
export const orCallError = (problems: readonly Problem[] = []): Problem[] =>
  problems.map((problem) => (isCallWarning(problem) ? problem : fail(problem)));
