// What a server says that it has, and its tools as a variant offers them.
import { canonical, type JsonObject } from "../base/json";
import type { Problem, ProblemValues } from "../base/problem";
import { freeName } from "../base/text";
import type { Tool } from "./tools-file";

export interface ServerTool {
  name: string;
  description: string;
  parameters: JsonObject;
  /** The server's own claims. With none, a tool counts as one that may destroy things and reach the network. */
  readOnly: boolean;
  destructive: boolean;
  openWorld: boolean;
}

/** Why a copy of the lab may not hold a server's data. `what` is the address, the path or the program. */
export type Outside = Omit<ProblemValues["changes-last"], "server">;

export interface Listing {
  /** The name and version that the server gives itself. */
  identity: string;
  revision: string;
  /** Of the variables that it was started with, and of the scripts and data that are no part of the lab's files. */
  digest: string;
  /** What its tools change will last, since neither a copy nor a reset undoes it. */
  outside?: Outside;
  via: "stdio" | "http" | "bridge";
  tools: ServerTool[];
  /** Tools that no model can be offered. A listing that was stored may lack this, and `instructions`. */
  leftOut?: { tool: string; cause: Problem }[];
  /** It says that its list of tools may change. */
  announcesTools?: boolean;
  /** What the server would have in the system message. */
  instructions?: string;
  /** `variables` is empty unless the address is a template. */
  resources: { uri: string; name: string; description: string; variables: string[] }[];
  prompts: {
    name: string;
    description: string;
    arguments: { name: string; description: string; required: boolean }[];
  }[];
}

export type Listings = ReadonlyMap<string, Listing>;

const LONGEST_NAME = 64;

/** What every engine and gateway takes as a tool's name. */
export const plainName = (name: string): string =>
  name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![A-Za-z_])/, "_")
    .slice(0, LONGEST_NAME);

export const prefixedName = (server: string, tool: string): string =>
  plainName(`${server}_${tool}`).slice(0, LONGEST_NAME - 3);

/** `setup` changes with the server's configuration and code. Tools that share a name get their server's in front. */
export function servedTools(
  servers: readonly { name: string; setup: string; listing: Listing }[],
  taken: readonly string[],
): Tool[] {
  const all = servers.flatMap((server) => server.listing.tools.map((tool) => ({ server, tool })));
  const wanted = [...taken, ...all.map(({ tool }) => plainName(tool.name))];
  const used = new Set(taken);
  return all.map(({ server, tool: { name: original, description, parameters, readOnly } }) => {
    const collides = wanted.filter((other) => other === plainName(original)).length > 1;
    const base = collides ? prefixedName(server.name, original) : plainName(original);
    const name = freeName(base, (other) => used.has(other), "_");
    used.add(name);
    const setup = `${server.setup} ${server.listing.identity} ${server.listing.digest}`;
    const outside = !readOnly && server.listing.outside;
    return {
      name,
      description,
      parameters,
      confirm: !readOnly,
      runner: { kind: "mcp", server: server.name, tool: original, setup, ...(outside && { outside }) },
    };
  });
}

/** One for each server on which these tools make changes that last. */
export function lastingChanges(tools: readonly Tool[]): Problem<"changes-last">[] {
  const lasting = tools.flatMap(({ runner }) =>
    runner.kind === "mcp" && runner.outside ? [{ server: runner.server, ...runner.outside }] : [],
  );
  return [...new Map(lasting.map((each) => [each.server, each])).values()].map((each) => ({
    code: "changes-last",
    ...each,
  }));
}

/** The tools that are new, or are not as they were. */
export const changedTools = (before: readonly ServerTool[], now: readonly ServerTool[]): ServerTool[] =>
  now.filter((tool) => !before.some((old) => canonical(old) === canonical(tool)));

/** A lone joiner is part of emoji and of Persian spelling. */
const HIDDEN = /[\u200c\u200d]{2,}|(?![\t\n\r\u200c\u200d])[\p{Cc}\p{Cf}\p{Co}\p{Zl}\p{Zp}\u{e0100}-\u{e01ef}\u3164]/gu;

const codeOf = (character: string): string =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;

export const revealed = (text: string): string =>
  text.replace(HIDDEN, (found) => `⟨${Array.from(found, codeOf).join(" ")}⟩`);

/** Characters that a model reads and a person does not see. */
export function hiddenCharacters({
  name,
  description,
  parameters,
}: Pick<ServerTool, "name" | "description" | "parameters">): Problem[] {
  const texts = [name, description];
  JSON.stringify(parameters, (key, value: unknown) => {
    texts.push(key, typeof value === "string" ? value : "");
    return value;
  });
  const found = texts.join(" ").match(HIDDEN) ?? [];
  const codes = [...new Set(found.map(codeOf))].slice(0, 4);
  return found.length > 0 ? [{ code: "hidden-characters", tool: revealed(name), count: found.length, codes }] : [];
}

/** What the user should know of a listing. */
export const listingWarnings = (server: string, { tools, leftOut = [], instructions = "" }: Listing): Problem[] => [
  ...leftOut.map(({ tool, cause }): Problem => ({ code: "tool-left-out", server, tool: revealed(tool), cause })),
  ...[...tools, { name: server, description: instructions, parameters: {} }].flatMap(hiddenCharacters),
];
