// The user's own program, as the relay or a log shows it. It belongs to no lab, and is not stored.
import { createStore } from "zustand/vanilla";
import { NOTHING_STREAMED, type Streamed } from "../../core/run/events";
import type { Conversation } from "../../core/watch/conversations";
import type { StoredStageRun } from "../platform/database-schema";

/** `isOver`: no further call is expected of it. */
export type WatchedConversation = Readonly<Conversation> & { isOver: boolean };

export interface ProgramState {
  /** The oldest first. */
  conversations: readonly WatchedConversation[];
  /** The name of the log that they come from. */
  log: string | null;
  /** The number of the one on the stage, and its runs. */
  shown: number | null;
  runs: readonly (StoredStageRun & { ofProgram: "open" | "over" })[];
  /** Goes up each time that the stage is to play it from its start. */
  plays: number;
  relay: "none" | "watching" | "gone";
}

export const program = createStore<ProgramState>(() => ({
  conversations: [],
  log: null,
  shown: null,
  runs: [],
  plays: 0,
  relay: "none",
}));

/** What has come of the reply that the conversation on the stage is waiting for. */
export const programStreamed = createStore<Streamed>(() => NOTHING_STREAMED);
