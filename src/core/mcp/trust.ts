// What the user has decided about a server.
import type { ServerConfig } from "../lab/server-config";
import { changedTools, type Listing, type ServerTool } from "../lab/server-listing";

export interface ServerRecord {
  /** `config` is the JSON of what was shown. Any other is asked about again. */
  decision?: { config: string; isApproved: boolean; time: number };
  /** The tools as they were when first listed, or last accepted. */
  accepted?: ServerTool[];
  /** Tools that may run unasked, for as long as they stay as they are here. */
  always?: ServerTool[];
  /** The latest, so that the tools show before the server is started again. */
  listing?: Listing;
  values?: Record<string, string>;
}

export const decisionOn = ({ decision }: ServerRecord, config: ServerConfig): ServerRecord["decision"] =>
  decision?.config === JSON.stringify(config) ? decision : undefined;

export const changedSinceAccepted = ({ accepted, listing }: ServerRecord): ServerTool[] =>
  accepted && listing ? changedTools(accepted, listing.tools) : [];

export const isAlways = ({ always = [] }: ServerRecord, tool: ServerTool): boolean =>
  changedTools(always, [tool]).length === 0;
