import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Message } from "../../core/base/chat";
import { toProblem } from "../../core/base/problem";
import { findOutWhich, orderToCall, type Investigation } from "../../core/explain/find-out";
import { argumentChecks } from "../../core/explain/suspect";
import type { Variant } from "../../core/lab/variant";
import { conversationIn } from "../../core/run/conversation";
import type { Score } from "../../core/score/score";
import { ProblemNote } from "../../display/ProblemNote";
import { OutcomeBadge } from "../../display/badges";
import { templateText } from "../../messages/reasons";
import { Labelled } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useWords } from "../ui/page-hooks";
import { Reply } from "../views/ModelTurn";
import { useSession } from "./session";

function Answer({ isYes }: { isYes: boolean | null }) {
  const t = useWords();
  return (
    <OutcomeBadge
      outcome={isYes === null ? "error" : isYes ? "pass" : "wrong"}
      text={isYes === null ? t.findOut.unknown : isYes ? t.findOut.yes : t.findOut.no}
    />
  );
}

function Evidence({ investigation: { template, tries, cause }, tool }: { investigation: Investigation; tool: string }) {
  const t = useWords();
  const called = tries.filter((each) => each.called).length;
  const [verdict, advice] = t.findOut.causes[cause];
  return (
    <>
      <h3>
        {t.findOut.template.question} <Answer isYes={template.carries} />
      </h3>
      <p>{templateText(template, t)}</p>
      {template.by === "prompt" && (
        <details>
          <summary>{t.context.rendered}</summary>
          <pre className="well">{template.rendered}</pre>
        </details>
      )}
      {tries.length > 0 && (
        <>
          <h3>
            {t.findOut.capacity(tool)} <Answer isYes={called === tries.length ? true : called === 0 ? false : null} />
          </h3>
          <p>{t.findOut.told(orderToCall(tool), called, tries.length)}</p>
        </>
      )}
      {tries.map(({ replied }, index) => (
        <div key={index} className="stack">
          <Reply replied={replied} />
          {replied.findings.map((finding) => t.finding(finding).what).join(" ")}
        </div>
      ))}
      <output className="pause">
        <strong>{verdict}</strong> {advice}
      </output>
    </>
  );
}

export interface FindOutProps {
  variant: Variant;
  score: Score;
  /** The messages that the run started from. */
  given: readonly Message[];
}

export function FindOutDialog({
  variant,
  score,
  given,
  suspect,
  onClose,
}: FindOutProps & { suspect: string; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const [name, setName] = useState(suspect);
  const { data, error } = useQuery({
    // Each opening is a new experiment, and closing the dialog aborts it.
    queryKey: ["find-out", useId(), name],
    async queryFn({ signal }) {
      const target = await session.host.findTarget({ by: variant.name, lab: variant.settings });
      const tool = variant.tools.find((each) => each.name === name)!;
      const conversation = conversationIn(
        given.slice(0, given.findLastIndex(({ role }) => role === "user") + 1),
        variant,
      );
      const expect = name === suspect ? argumentChecks(score) : {};
      return findOutWhich({ ...session.services, variant, target, tool, conversation, expect, signal });
    },
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <Dialog wide title={t.findOut.title} onClose={onClose}>
      <Labelled label={t.findOut.tool}>
        <select value={name} onChange={({ target }) => setName(target.value)}>
          {variant.tools.map((tool) => (
            <option key={tool.name}>{tool.name}</option>
          ))}
        </select>
      </Labelled>
      {data && <Evidence investigation={data} tool={name} />}
      {error && <ProblemNote problem={toProblem(error)}>{t.findOut.nothingLearnt}</ProblemNote>}
      {!data && !error && (
        <label className="row muted">
          <progress /> {t.findOut.running}
        </label>
      )}
    </Dialog>
  );
}
