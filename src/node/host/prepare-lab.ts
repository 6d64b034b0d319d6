// A lab made ready to run on the command line: its variants chosen, and their servers started.
import { fail, isRemark, toProblem } from "../../core/base/problem";
import { readFile } from "../../core/files/files";
import { checkLab, type Lab } from "../../core/lab/check-lab";
import { parseManifest, type Manifest, type VariantSpec } from "../../core/lab/manifest";
import { readLab } from "../../core/lab/read-lab";
import { sourceLine, withVariableValues } from "../../core/lab/server-config";
import { listingWarnings, type Listing, type Listings } from "../../core/lab/server-listing";
import { ServerPool } from "../../core/mcp/pool";
import type { Services } from "../../core/run/loop";
import { english } from "./english";
import { withLab, type LabOnDisk } from "./open-lab";
import { services } from "./services";
import { EXIT, ExitError, tell } from "./terminal";

export interface LabFlags {
  variant: string[];
  timeout: number;
  trust?: boolean;
}

export const manifestOn = ({ source, manifest }: LabOnDisk): Manifest =>
  parseManifest(manifest, readFile(source, manifest));

export function chooseSpecs(disk: LabOnDisk, names: readonly string[]): VariantSpec[] {
  const { variants } = manifestOn(disk);
  const known = variants.map(({ name }) => name);
  const wanted = names.flatMap((name) => (known.includes(name) ? [name] : name.split(",")));
  for (const name of wanted) if (!known.includes(name)) fail({ code: "unknown-variant", name, known });
  return variants.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
}

/** The servers that these variants use. Throws unless all may be started. */
export function trustedServers(specs: readonly VariantSpec[], isTrusted: boolean): VariantSpec["servers"] {
  const servers = [...new Map(specs.flatMap((spec) => spec.servers).map((server) => [server.name, server])).values()];
  for (const { name, config } of servers) {
    if (!isTrusted) fail({ code: "server-unapproved", server: name, source: sourceLine(config) });
    withVariableValues(name, config, process.env);
  }
  return servers;
}

const PROGRESS_MS = 3000;

/** `uvx` and `npx` may take a minute the first time, so a slow start is told with what the server last wrote. */
async function firstListing(name: string, pool: ServerPool): Promise<Listing> {
  let told: string | undefined;
  const timer = setInterval(() => {
    const { life } = pool;
    if (life.state !== "starting" || life.said === told) return;
    told = life.said;
    tell(`Waiting for the server "${name}" to start${told && `: ${told}`}`);
  }, PROGRESS_MS);
  try {
    return await pool.list();
  } catch (error) {
    throw new ExitError(EXIT.engine, english.problem(toProblem(error)));
  } finally {
    clearInterval(timer);
  }
}

async function prepare(disk: LabOnDisk, flags: LabFlags, pools: Map<string, ServerPool>) {
  const listings = new Map<string, Listing>();
  const load = () => checkLab(readLab(disk.source, disk.manifest, listings), services.validator);
  // Whatever is wrong with the files is said before anything is launched.
  let lab = await load();
  const specs = chooseSpecs(disk, flags.variant);
  for (const { name, config } of trustedServers(specs, flags.trust ?? false)) {
    const { launch } = await import("./launch");
    const platform = { launch: launch.bind(null, disk.folder), routes: [{ via: "http" as const, fetch }] };
    const pool = new ServerPool({
      name,
      config,
      values: process.env,
      platform,
      validator: services.validator,
      timeoutSeconds: flags.timeout,
    });
    pools.set(name, pool);
    listings.set(name, await firstListing(name, pool));
  }
  if (listings.size > 0) lab = await load();
  const variants = lab.variants.filter(({ name }) => specs.some((spec) => spec.name === name));
  const ofServers = [...listings].flatMap(([name, listing]) => listingWarnings(name, listing));
  for (const warning of [...lab.warnings.map(disk.fromHere), ...ofServers])
    tell(`${isRemark(warning) ? "note" : "warning"}: ${english.problem(warning)}`);
  const gated = new Set(variants.flatMap(({ tools }) => tools.filter((tool) => tool.confirm).map((tool) => tool.name)));
  if (gated.size > 0 && !flags.trust)
    tell(`warning: calls to ${[...gated].join(", ")} need approval, and will be refused. --trust gives it.`);
  return { lab: { ...lab, variants }, disk, listings };
}

export async function withPreparedLab<T>(
  path: string,
  flags: LabFlags,
  work: (lab: Lab, services: Services, origin: { disk: LabOnDisk; listings: Listings }) => Promise<T>,
): Promise<T> {
  const pools = new Map<string, ServerPool>();
  try {
    const { lab, ...origin } = await withLab(path, (disk) => prepare(disk, flags, pools));
    return await work(lab, { ...services, servers: async (name) => pools.get(name)! }, origin);
  } finally {
    await Promise.all([...pools.values()].map((pool) => pool.close()));
  }
}
