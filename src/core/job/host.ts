// What differs between the page and Node. A job does everything else itself, in the same way for both.
import type { Problem } from "../base/problem";
import type { Approval, PlannedRun } from "../bench/plan";
import type { BenchEvent, BenchServices } from "../bench/services";
import type { LabView } from "../lab/read-lab";
import type { Tool } from "../lab/tools-file";
import type { Servers } from "../mcp/pool";
import type { VerdictRule } from "../report/rule";
import type { Engines, LabChoice, Wish } from "./targets";

export type JobEvent =
  | BenchEvent
  /** `runs` has those of each variant. */
  | { type: "started"; rule: VerdictRule; runs: readonly (readonly PlannedRun[])[] }
  /** The report that follows has only what had finished. */
  | { type: "gave-up"; problem: Problem };

export interface StartedServers {
  /** Read again, with the tools that they list. */
  lab: LabView;
  servers: Servers;
  /** By the name of each server that did not start. */
  problems: ReadonlyMap<string, Problem>;
}

export interface Host extends Pick<BenchServices, "validator" | "sandbox" | "signal" | "store" | "mostAtOnce"> {
  /** Asks the engines that these wishes may go to what they have now. */
  engines: (wishes: readonly Wish[]) => Promise<Engines>;
  startServers: (names: readonly string[]) => Promise<StartedServers>;
  /** Gives those that the user refuses. */
  refusedModels: (choices: readonly LabChoice[], engines: Engines) => Promise<readonly LabChoice[]>;
  /** For the tools marked `confirm`, with the warnings that go with them. It rejects to call the job off. */
  approveTools: (tools: readonly Tool[], lasting: readonly Problem<"changes-last">[]) => Promise<Approval>;
  onEvent?: (event: JobEvent) => void | Promise<void>;
  /** Comes between two steps that each go through every run, so that a page can answer its user. */
  pause?: () => Promise<unknown>;
}
