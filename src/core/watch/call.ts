// One call that another program made to a model, and what came of it.
import type { Message } from "../base/chat";
import { asText } from "../base/json";
import { attempt, type Problem } from "../base/problem";
import { emptyReply, type ChatReply, type Delta, type Exchange } from "../engines/engine";
import { modelName } from "../engines/engine-info";
import { ollamaReader } from "../engines/ollama-wire";
import { openaiReader } from "../engines/openai-reader";
import { statusProblem, unparsedOutput } from "../engines/server-error";
import { parseJsonFile } from "../files/document";
import { Field } from "../files/field";
import { NOTHING_STREAMED, type Streamed } from "../run/events";
import { NOTHING_SENT, readSent, type Sent } from "./sent";

/** As it went through the relay. No header is kept, since one holds the key. */
export interface RelayedCall extends Exchange {
  id: number;
  /** Calls with the same number came over one connection, and so from one process. */
  connection: number;
  time: number;
  /** Once it has ended. */
  ms?: number;
  /** The program hung up before the end. */
  isAborted?: true;
  /** What the relay knows of a failure, where the engine said nothing. */
  problem?: Problem;
}

export type WatchEvent =
  | { type: "began" | "ended"; call: RelayedCall }
  | { type: "streamed"; id: number; text: string };

export type Answer =
  | { kind: "reply"; reply: ChatReply }
  | { kind: "failure"; problem: Problem; unfinished?: Streamed }
  | { kind: "aborted"; unfinished?: Streamed }
  /** A log, or a list that was written by hand, does not have it. */
  | { kind: "unknown" }
  | { kind: "awaited" };

export interface Call {
  sent: Sent;
  answer: Answer;
  /** Null where a log does not say. */
  time: number | null;
  ms: number | null;
  connection?: number;
  exchange?: Exchange;
  /** Why its request could not be read. */
  unread?: Problem;
}

export const replyOf = ({ answer }: Call): ChatReply | undefined =>
  answer.kind === "reply" ? answer.reply : undefined;

export const asMessage = ({ content, calls }: ChatReply): Message => ({ role: "assistant", content, calls });

export const asReply = (message: Message): ChatReply => ({
  ...emptyReply(),
  content: message.content,
  calls: message.role === "assistant" ? message.calls : [],
});

export const readerFor = (url: string, onDelta: (delta: Delta) => void) =>
  (url.endsWith("/api/chat") ? ollamaReader : openaiReader)(onDelta);

type Ended = Pick<RelayedCall, "url" | "status" | "response" | "hasKey" | "isAborted" | "problem">;

export function answerOf({ url, status, response, hasKey, isAborted, problem: known }: Ended, sent: Sent): Answer {
  const unfinished = { ...NOTHING_STREAMED };
  const reader = readerFor(url, ({ part, text }) => (unfinished[part] += text));
  const asked = { model: asText(sent.body.model), api: "openai", sentKey: hasKey } as const;
  const { value: reply, problem } =
    (status ?? 0) >= 300
      ? { problem: statusProblem(status!, response, asked) }
      : attempt(() => (reader.feed(response), reader.end()));
  // The model's name may be its path, with the user's folders.
  if (!problem) return { kind: "reply", reply: { ...reply, ...(reply.model && { model: modelName(reply.model) }) } };
  const rejected = unparsedOutput(problem);
  if (rejected !== null) return { kind: "reply", reply: { ...emptyReply(), content: unfinished.content, rejected } };
  const soFar = Object.values(unfinished).some(Boolean) && { unfinished };
  return isAborted ? { kind: "aborted", ...soFar } : { kind: "failure", problem: known ?? problem, ...soFar };
}

/** `before` is the same call as it was read when it began. */
export function readRelayed(relayed: RelayedCall, before?: Call): Call {
  const { url, request, hasKey, status, response, time, ms = null, connection } = relayed;
  const { value: sent = NOTHING_SENT, problem: unread } = before
    ? { value: before.sent, problem: before.unread }
    : attempt(() => readSent(new Field(parseJsonFile("request", request))));
  const answer: Answer = ms === null ? { kind: "awaited" } : answerOf(relayed, sent);
  return { sent, answer, time, ms, connection, exchange: { url, request, hasKey, status, response }, unread };
}

/** The one that answered, where the engine says. */
export const modelOf = (calls: readonly Call[]): string =>
  calls.map((call) => replyOf(call)?.model).findLast(Boolean) ?? asText(calls.at(-1)?.sent.body.model);

const BEYOND_THE_PROGRAM: readonly Problem["code"][] = [
  "unreachable",
  "connection-broken",
  "timeout",
  "loading",
  "wrong-key",
  "stream-cut",
  "stream-error",
  "stream-garbled",
];
/** llama-server answers 500 to some lists that it cannot read, or that its chat template refuses. */
const ABOUT_THE_REQUEST =
  /\b(pars(e|ing)|template|jinja|missing|invalid|expected|json|roles?|must|unsupported|not supported|cannot(?! allocate))\b/i;

/** Why the engine failed the program's last call. A request that it refused is the program's own fault. */
export function engineFailure(calls: readonly Call[]): Problem | undefined {
  const { answer } = calls.at(-1) ?? {};
  if (answer?.kind !== "failure") return undefined;
  const { problem } = answer;
  if (problem.code !== "http-error") return BEYOND_THE_PROGRAM.includes(problem.code) ? problem : undefined;
  const { status, detail } = problem;
  return status === 429 || status > 500 || (status === 500 && !ABOUT_THE_REQUEST.test(detail)) ? problem : undefined;
}
