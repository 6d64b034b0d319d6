// The host of a job on the command line.
import type { Problem } from "../../core/base/problem";
import type { Concurrency } from "../../core/bench/concurrency";
import type { Host, StartedServers } from "../../core/job/host";
import type { JobOptions } from "../../core/job/prepare";
import { isAllowedUnasked, type Engines, type LabChoice } from "../../core/job/targets";
import { allCallProblems } from "../../core/lab/check-calls";
import { checkLab } from "../../core/lab/check-lab";
import { readLab, type LabView } from "../../core/lab/read-lab";
import { listingWarnings, type Listing, type Listings } from "../../core/lab/server-listing";
import type { Tool } from "../../core/lab/tools-file";
import { ServerPool } from "../../core/mcp/pool";
import { engineAsker, type EngineFlags } from "./engines";
import { chooseSpecs, withLab, type LabOnDisk } from "./open-lab";
import { openProgress, tellOnce, warnOnce, type TerminalProgress } from "./progress";
import { openCache } from "./run-cache";
import { startServer, trustedServers } from "./servers";
import { services } from "./services";
import { abortOnInterrupt, tell } from "./terminal";

export interface HostFlags extends EngineFlags {
  variant: string[];
  repeats: number;
  concurrency: Concurrency;
  cache?: string;
  judgeModel?: string;
  judgeEngine?: string;
  trust?: boolean;
  allowLabModels?: boolean;
  /** With one, only the variants that are named run. */
  program?: unknown;
  /** Stops the work, in place of Ctrl+C. */
  signal?: AbortSignal;
}

export interface Hosted {
  disk: LabOnDisk;
  lab: LabView;
  /** What its servers list, once the job has started them. */
  listings: Listings;
  options: JobOptions & { variants: string[] };
  host: Host;
  progress: TerminalProgress;
}

function refusedModels(choices: readonly LabChoice[], engines: Engines, flags: HostFlags): LabChoice[] {
  for (const { by, engine, target } of choices)
    tellOnce(`note: the lab chooses ${target.model} on ${engine ?? target.engine.label} for ${by}.`);
  const refused = choices.filter((choice) => !flags.allowLabModels && !isAllowedUnasked(choice, engines, flags.model));
  if (refused.length > 0) tell("note: to allow a model that may cost money, pass --allow-lab-models.");
  return refused;
}

function approveTools(tools: readonly Tool[], lasting: readonly Problem[], { trust = false }: HostFlags): boolean {
  lasting.forEach(warnOnce);
  if (lasting.length > 0)
    tell(
      "note: to keep its data as it is, move it into the lab, give the server a `reset`, or give the tools that write a `result` in `describe`.",
    );
  const names = [...new Set(tools.map(({ name }) => name))];
  if (names.length > 0 && !trust)
    tell(`warning: calls to ${names.join(", ")} need approval, and will be refused. --trust gives it.`);
  return trust;
}

/** Whatever is wrong with the files is said before anything is launched or asked. */
async function hosted(disk: LabOnDisk, flags: HostFlags, pools: Map<string, ServerPool>): Promise<Hosted> {
  const specs = flags.program !== undefined && flags.variant.length === 0 ? [] : chooseSpecs(disk, flags.variant);
  const variants = specs.map(({ name }) => name);
  const listings = new Map<string, Listing>();
  async function read(): Promise<LabView> {
    let view = readLab(disk.source, disk.manifest, listings);
    // A case may forbid a tool that only another variant's server has.
    const problems = await allCallProblems(view, services.validator, variants);
    if (flags.trust && problems.some(({ code }) => code === "name-unlisted")) {
      for (const server of trustedServers(view.manifest!.variants, true))
        if (!listings.has(server.name))
          listings.set(server.name, await startServer(server, disk.folder, flags.timeout, pools));
      view = readLab(disk.source, disk.manifest, listings);
    }
    for (const warning of (await checkLab(view, services.validator, variants)).warnings)
      warnOnce(disk.fromHere(warning));
    return view;
  }
  const lab = await read();
  const trusted = trustedServers(specs, flags.trust ?? false);

  async function startServers(names: readonly string[]): Promise<StartedServers> {
    for (const server of trusted.filter(({ name }) => names.includes(name))) {
      listings.set(server.name, await startServer(server, disk.folder, flags.timeout, pools));
      listingWarnings(server.name, listings.get(server.name)!).forEach(warnOnce);
    }
    return {
      lab: listings.size > 0 ? await read() : lab,
      servers: async (name) => pools.get(name)!,
      problems: new Map(),
    };
  }

  const cache = flags.cache === undefined ? undefined : openCache(flags.cache);
  const progress = openProgress(flags.cache);
  const stopping = new AbortController();
  let hasBegun = false;
  const host: Host = {
    ...services,
    signal: flags.signal ?? stopping.signal,
    store: cache,
    engines: engineAsker(flags),
    startServers,
    refusedModels: async (choices, engines) => refusedModels(choices, engines, flags),
    approveTools: async (tools, lasting) => approveTools(tools, lasting, flags),
    onEvent(event) {
      // Until the first run there is nothing to save, and Ctrl+C ends the command at once.
      if (event.type === "planned" && !hasBegun && !flags.signal) abortOnInterrupt(stopping);
      hasBegun ||= event.type === "planned";
      progress.onEvent(event);
    },
  };
  const { repeats, concurrency, judgeEngine: engine, judgeModel: model } = flags;
  return { disk, lab, listings, host, progress, options: { variants, repeats, concurrency, judge: { engine, model } } };
}

export async function withHost<T>(path: string, flags: HostFlags, work: (hosted: Hosted) => Promise<T>): Promise<T> {
  const pools = new Map<string, ServerPool>();
  try {
    return await withLab(path, async (disk) => work(await hosted(disk, flags, pools)));
  } finally {
    await Promise.all([...pools.values()].map((pool) => pool.close()));
  }
}
