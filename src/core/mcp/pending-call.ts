import { SdkError, SdkErrorCode } from "@modelcontextprotocol/client";
import { timeLimit, type TimeLimit } from "../base/time-limit";
import { DECLINED, type CallProgress, type CallWatcher, type Question, type QuestionAnswer } from "./platform";

/** A call under way. Its `signal` also aborts at the server's silence, of which the user's time to answer is no part. */
export function pendingCall({ signal, onFrame, onProgress, onQuestion }: CallWatcher, silenceMs: number) {
  const [silence, over] = [new AbortController(), new AbortController()];
  let limit: TimeLimit | undefined;
  let unanswered = 0;
  let lastAnswer: Promise<QuestionAnswer | undefined> = Promise.resolve(undefined);

  function restart(): void {
    limit?.stop();
    if (unanswered > 0 || over.signal.aborted) return;
    limit = timeLimit(silenceMs, () => silence.abort(new SdkError(SdkErrorCode.RequestTimeout, "Silence")));
  }
  restart();

  const either = AbortSignal.any([signal, silence.signal]);
  const givenUp = new Promise((resolve) => either.addEventListener("abort", resolve, { signal: over.signal }));
  return {
    signal: either,
    waitFor: (work: Promise<unknown>) => Promise.race([work, givenUp]),
    onFrame,
    onProgress(progress: CallProgress): void {
      restart();
      onProgress?.(progress);
    },
    /** One question at a time. */
    async ask(question: Question, cancelled: AbortSignal): Promise<QuestionAnswer> {
      const withdrawn = AbortSignal.any([cancelled, over.signal]);
      unanswered++;
      restart();
      const answer = await (lastAnswer = lastAnswer
        .then(() => (withdrawn.aborted ? undefined : onQuestion?.(question, withdrawn)))
        .catch(() => undefined));
      unanswered--;
      restart();
      return answer ?? DECLINED;
    },
    end(): void {
      over.abort();
      restart();
    },
  };
}
