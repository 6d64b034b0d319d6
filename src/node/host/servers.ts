// A lab's MCP servers, on the command line.
import { fail, toProblem } from "../../core/base/problem";
import type { VariantSpec } from "../../core/lab/manifest";
import { sourceLine, withVariableValues } from "../../core/lab/server-config";
import type { Listing } from "../../core/lab/server-listing";
import { ServerPool, surveyOf } from "../../core/mcp/pool";
import { english } from "./english";
import { validator } from "./services";
import { EXIT, ExitError, tell } from "./terminal";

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

/** Starts a server, and adds it to `pools`, whose owner closes them. */
export async function startServer(
  { name, config }: VariantSpec["servers"][number],
  folder: string,
  timeoutSeconds: number,
  pools: Map<string, ServerPool>,
): Promise<Listing> {
  const { platformIn } = await import("./platform");
  const server = { name, config, values: process.env, platform: platformIn(folder) };
  const pool = new ServerPool({ ...server, survey: await surveyOf(server), validator, timeoutSeconds });
  pools.set(name, pool);
  return firstListing(name, pool);
}
