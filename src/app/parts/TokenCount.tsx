import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { identityOf } from "../../core/bench/identity";
import { plainTask } from "../../core/cases/task";
import type { Target } from "../../core/engines/engine";
import { sleep } from "../../core/engines/retry";
import type { VariantView } from "../../core/lab/read-lab";
import { openingMessages } from "../../core/run/conversation";
import { chatRequest } from "../../core/run/request";
import { countText, countTools, estimate, estimateTools, type Count } from "../../core/run/tokens";
import { useWords } from "../ui/page-hooks";
import { useTarget } from "./targets";

/** A query that is dropped while it waits never reaches the engine, so typing sends one request at the end. */
export const afterTyping = (signal: AbortSignal): Promise<void> => sleep(300, signal);

export const targetKey = (target: Target | undefined) => [target && identityOf(target)];

export function useCountText(): (count: Count) => string {
  const t = useWords();
  return ({ tokens, isExact }) => `${isExact ? "" : "≈\u00a0"}${t.number(tokens)}`;
}

interface TokenCountProps {
  view: VariantView;
  /** Identifies what is counted. */
  subject: unknown;
  guess: Count;
  /** What else there is to know of the figure. */
  hint?: string;
  count: (target: Target, signal: AbortSignal) => Promise<Count>;
}

function TokenCount({ view, subject, guess, hint = "", count }: TokenCountProps) {
  const t = useWords();
  const target = useTarget(view).value;
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["tokens", ...targetKey(target), subject],
    queryFn: ({ signal }) => afterTyping(signal).then(() => count(target!, signal)),
    enabled: target !== undefined,
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 10_000,
  });
  // While the engine is asked again, its last answer is a steadier estimate than ours.
  const { tokens, isExact } = target && data?.isExact ? { ...data, isExact: !isPlaceholderData } : guess;
  return (
    <span className="muted token-count" title={`${isExact ? t.context.exact : t.context.estimated}\n${hint}`.trim()}>
      {!isExact && "≈\u00a0"}
      {t.run.tokens(tokens)}
    </span>
  );
}

export function TextTokens({ view, text }: { view: VariantView; text: string }) {
  return (
    <TokenCount
      view={view}
      subject={text}
      guess={estimate(text)}
      count={(target, signal) => countText(target, text, signal)}
    />
  );
}

export function ToolTokens({ view }: { view: VariantView }) {
  const t = useWords();
  const variant = view.read?.variant;
  if (!variant || variant.tools.length === 0) return null;
  const count = (target: Target, signal: AbortSignal) =>
    countTools(
      target,
      chatRequest(variant, target.model, openingMessages(variant, plainTask(".")), "step"),
      variant.tools,
      signal,
    );
  const subject = variant.tools.map(({ name, description, parameters }) => [name, description, parameters]);
  return (
    <TokenCount
      view={view}
      subject={subject}
      guess={estimateTools(variant.tools)}
      hint={t.context.withPreamble}
      count={count}
    />
  );
}
