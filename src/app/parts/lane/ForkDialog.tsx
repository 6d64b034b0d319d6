import { useState } from "react";
import type { Message } from "../../../core/base/chat";
import { toProblem, type Problem } from "../../../core/base/problem";
import { messagesOf } from "../../../core/run/conversation";
import { continued, forkMessages, needsUserMessage } from "../../../core/run/fork";
import { ProblemNote } from "../../../display/ProblemNote";
import { useRuns, useSession } from "../session";
import type { StageRun } from "../../state/stage/stage-run";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

function TextField({
  label,
  value,
  rows,
  onChange,
}: {
  label: string;
  value: string;
  rows: number;
  onChange: (text: string) => void;
}) {
  return (
    <label className="stack">
      {label}
      <textarea
        className="code"
        rows={rows}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

/** Edits one message of a run's conversation, and reruns from there in a new column. */
export function ForkDialog({ run, index, onClose }: { run: StageRun; index: number; onClose: () => void }) {
  const t = useWords();
  const session = useSession();
  const messages = run.events.flatMap(messagesOf);
  const [edited, setEdited] = useState<Message>(messages[index]!);
  const [followUp, setFollowUp] = useState("");
  const [problem, setProblem] = useState<Problem | null>(null);
  const isStarting = useRuns(({ starting }) => starting > 0);
  const kept = forkMessages(messages, run.given, index, edited);
  const needsMore = needsUserMessage(kept);
  const calls = edited.role === "assistant" ? edited.calls : [];
  const setCall = (at: number, change: { name?: string; arguments?: string }) =>
    edited.role === "assistant" && setEdited({ ...edited, calls: calls.with(at, { ...calls[at]!, ...change }) });

  function rerun(): void {
    setProblem(null);
    session.runs
      .fork(run, needsMore ? continued(kept, followUp) : kept, false, onClose)
      .catch((error: unknown) => setProblem(toProblem(error)));
  }
  return (
    <Dialog wide title={t.fork.edit} onClose={onClose}>
      {(calls.length === 0 || messages[index]?.content !== "") && (
        <TextField
          label={t.messages.roles[edited.role]}
          rows={calls.length > 0 ? 2 : 8}
          value={edited.content}
          onChange={(content) => setEdited({ ...edited, content })}
        />
      )}
      {calls.map((call, at) => (
        <div key={call.id} className="raw">
          <TextField
            label={t.tools.tool}
            rows={1}
            value={call.name}
            onChange={(name) => setCall(at, { name: name.trim() })}
          />
          <TextField
            label={t.fork.arguments}
            rows={3}
            value={call.arguments}
            onChange={(text) => setCall(at, { arguments: text })}
          />
        </div>
      ))}
      {needsMore && <TextField label={t.fork.thenSay} rows={2} value={followUp} onChange={setFollowUp} />}
      {problem && <ProblemNote problem={problem} />}
      <div className="row">
        <button
          className="button primary"
          disabled={isStarting || (needsMore && followUp.trim() === "") || calls.some(({ name }) => name === "")}
          onClick={rerun}
        >
          {t.fork.rerun}
        </button>
        <span className="muted">{t.fork.hint}</span>
      </div>
    </Dialog>
  );
}
