// What the page and the `etabli` command that serves it say to each other.
import type { Problem } from "../base/problem";
import type { Command } from "../lab/server-config";

export const TOKEN_FRAGMENT = "#token=";
/**
 * The page never sends the token. It signs with it the challenge in its `<meta name="etabli">`, which is new at each
 * start. So whatever takes the port while the command is stopped hears nothing that it could use later.
 */
export const PROOF_HEADER = "x-etabli-proof";
/** The ids of labs in the served folder start with this. */
export const IN_FOLDER = "folder:";

/** How this Établi is started, as a program and its first arguments. */
export type OwnCommand = readonly [string, ...string[]];

/** What `/api/served` says. */
export interface Served {
  engine: string | null;
  command: OwnCommand;
  /** The folder that is edited in place, and what the ids of its labs start with. */
  folder: { path: string; prefix: string } | null;
  /** Under `etabli watch`: the address that takes a program's calls. */
  relay: string | null;
}

export interface FolderListing {
  labs: { id: string; title: string }[];
  /** What is at the top of the folder, in lower case. */
  names: string[];
  /** Of the lab that was asked about. It changes whenever the lab may have. */
  stamp: string | null;
}

export interface FolderLab {
  manifest: string;
  files: [path: string, text: string][];
  /** The manifest is not on disk, and follows from the other files. */
  isImplied: boolean;
  neighbours: string[];
  /** Why a file that the lab refers to is not among them. */
  problems: Problem[];
}

export const BRIDGE_PATH = "/api/bridge";

/** A lab that is only in the browser brings its files, to be run in a temporary folder. */
export type BridgeLab = { id: string } | { files: [path: string, text: string][] };

/**
 * The first message on a socket to the bridge. A process then gets a line for each message, and `null` to stop. `copy`,
 * `survey` and `gather` are answered with an `Attempt`. A copy lasts until its socket gets a message, or closes.
 * `watch` is answered with a `WatchEvent` for all that the relay has seen, and sees.
 */
export type BridgeOpening =
  | { watch: true }
  | { launch: Command; lab: BridgeLab | { copy: string } }
  | { copy: true; lab: BridgeLab }
  | { survey: Command; lab: BridgeLab }
  | { gather: Command; into: string; lab: BridgeLab }
  | { url: string; method: string; headers: [string, string][]; body: string | null; redirect: RequestRedirect };

/** The body follows as binary messages, and then `end`. */
export type RelayEvent = { type: "head"; status: number; headers: [string, string][] } | { type: "end" };
