// What differs between the page and Node in reaching a server.
import type { JsonObject } from "../base/json";
import type { ModelLanguage } from "../base/model-language";
import type { Problem } from "../base/problem";
import type { Command } from "../lab/server-config";
import type { Outside } from "../lab/server-listing";

export type ProcessEvent =
  | { type: "stdout" | "stderr"; text: string }
  | { type: "failed"; problem: Problem }
  | { type: "exit"; code: number | null; signal: string | null };

export interface Process {
  send(line: string): void;
  /** Resolves once it has gone, so that its successor finds its files and ports free. */
  stop(): Promise<void>;
}

/** `stdout` comes a line at a time. The last event is `failed` or `exit`. */
export type Launch = (command: Command, onEvent: (event: ProcessEvent) => void) => Process;

/** A private copy of the lab's folder. The servers of one run share it. */
export interface Copy {
  launch: Launch;
  /** For when its processes have ended. */
  remove(): Promise<void>;
}

/** What can be told of a server's command without starting it. */
export interface Survey {
  canCopy: boolean;
  outside: Outside | null;
  /** Changes with its scripts outside the lab, and with the data that it names in a lab that is copied. Empty if it has neither. */
  digest: string;
}

export interface Platform {
  /** In the real folder. */
  launch: Launch;
  copy(): Promise<Copy>;
  survey(command: Command): Promise<Survey>;
  /** The ways to an HTTP server, best first. */
  routes: { via: "http" | "bridge"; fetch: (url: string | URL, init?: RequestInit) => Promise<Response> }[];
  /** Whether a server that a request could not reach is there all the same, and refuses the page. */
  refusesOrigin?(url: string): Promise<boolean>;
}

/** A line of what passed between us and a server. `noise` is output that is not JSON-RPC. */
export interface Frame {
  kind: "sent" | "received" | "noise" | "stderr";
  text: string;
}

export interface CallProgress {
  progress: number;
  total: number | null;
  message: string;
}

/** What a server asks of the user in the middle of a call. `schema` is a flat object. */
export interface Question {
  server: string;
  message: string;
  schema: JsonObject;
}

export type QuestionAnswer = { action: "accept"; content: JsonObject } | { action: "decline" };

export const DECLINED: QuestionAnswer = { action: "decline" };

export interface CallWatcher {
  signal: AbortSignal;
  /** The result is not for a model: its text is not cut, and its structured part comes apart, as `json`. */
  isWhole?: true;
  /** Of what Établi adds to the result. */
  language?: ModelLanguage;
  /** `withdrawn` says that the server no longer waits. With no one to ask, a question is declined. */
  onQuestion?: (question: Question, withdrawn: AbortSignal) => Promise<QuestionAnswer>;
  onProgress?: (progress: CallProgress) => void;
  onFrame?: (frame: Frame) => void;
}

/** Node says why a request got no response, such as a certificate that is not trusted. A browser does not. */
export const networkCause = (error: unknown): string =>
  error instanceof Error && typeof error.cause === "object" && error.cause !== null && "code" in error.cause
    ? String(error.cause.code)
    : "";
