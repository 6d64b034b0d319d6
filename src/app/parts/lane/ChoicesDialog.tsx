// Asks the engine for one step's reply again, with its probabilities. No run and no bench pays for them.
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { toProblem } from "../../../core/base/problem";
import type { Likely } from "../../../core/engines/engine";
import { canContinue, choicesFor, continuedFrom, spelt, type Token } from "../../../core/explain/choices";
import { messagesOf } from "../../../core/run/conversation";
import { refuseHarm } from "../../../core/run/readiness";
import { requestAt } from "../../../core/run/request";
import type { ModelStep } from "../../../core/run/steps";
import { Note, ProblemNote } from "../../../display/ProblemNote";
import { useSession } from "../session";
import type { StageRun } from "../../state/stage/stage-run";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { Choices } from "../../views/Choices";

interface Branch {
  tokens: readonly Token[];
  at: number;
  picked: Likely;
}

export function ChoicesDialog({ run, step, onClose }: { run: StageRun; step: ModelStep; onClose: () => void }) {
  const t = useWords();
  const { host } = useSession();
  const { variant, events } = run;
  const reply = step.replied?.reply;
  const [branch, setBranch] = useState<Branch | null>(null);
  const { data, error, isFetching } = useQuery({
    queryKey: ["choices", run.id, step.turn, branch && spelt([...branch.tokens.slice(0, branch.at), branch.picked])],
    async queryFn({ signal }) {
      const target = await host.findTarget({ by: variant.name, lab: variant.settings });
      const request = requestAt(variant, target.model, events.flatMap(messagesOf), step);
      await refuseHarm(variant, target, request, signal);
      const tokens = branch
        ? await continuedFrom(target, request, branch.tokens, branch.at, branch.picked, signal)
        : await choicesFor(target, request, reply?.usage.completion ?? null, signal);
      return { tokens, target, request, isBranch: branch !== null };
    },
    placeholderData: (previous) => previous,
    staleTime: Infinity,
    gcTime: 60_000,
  });
  const { tokens, target, request, isBranch } = data ?? {};
  const isOther = tokens && !isBranch && !spelt(tokens).includes(reply?.content.trim() ?? "");
  const pick = (at: number, picked: Likely) => tokens && setBranch({ tokens, at, picked });
  return (
    <Dialog wide title={t.choices.title} onClose={onClose}>
      {error && <ProblemNote problem={toProblem(error)} />}
      {tokens === null && <p>{t.choices.none}</p>}
      {isOther && <Note tone="warn">{t.choices.otherReply}</Note>}
      {tokens && target && request && (
        <Choices
          key={spelt(tokens)}
          tokens={tokens}
          schema={variant.schema}
          onPick={canContinue(target, request) ? pick : undefined}
        />
      )}
      <div className="row wrap">
        {isFetching && (
          <label className="row muted">
            <progress /> {t.context.asking}
          </label>
        )}
        {tokens && target && !isFetching && (
          <span className="muted grow">
            {t.run.origin(target.model, target.engine.label)}
            {isBranch && ` · ${t.choices.isFree}`}
          </span>
        )}
        {branch && (
          <button className="button" onClick={() => setBranch(null)}>
            {t.choices.back}
          </button>
        )}
      </div>
    </Dialog>
  );
}
