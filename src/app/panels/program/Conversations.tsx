// A line for each of the program's conversations, the latest first.
import { useState } from "react";
import { useStore } from "zustand";
import { memo } from "../../../core/base/memo";
import { oneLine, shorten } from "../../../core/base/text";
import { faultsByCall } from "../../../core/watch/conversations";
import { showConversation } from "../../state/library/watching";
import { program, type WatchedConversation } from "../../state/program";
import { Checkbox } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { VirtualTable } from "../../ui/VirtualTable";

/** The program's first, since they often cause the model's. */
const findingsIn = memo(({ calls, isOver }: WatchedConversation) => [
  ...new Set(
    [...faultsByCall(calls, isOver).flat(), ...calls.flatMap(({ findings }) => findings)].map(({ code }) => code),
  ),
]);

export const hasFailed = ({ calls }: WatchedConversation): boolean =>
  calls.at(-1)!.answer.kind === "failure" || calls.some(({ unread }) => unread);

function Line({ conversation, isShown }: { conversation: WatchedConversation; isShown: boolean }) {
  const t = useWords();
  const { number, calls, isOver } = conversation;
  const input = calls[0]!.sent.messages.findLast(({ role }) => role === "user")?.content ?? "";
  const [first, ...others] = findingsIn(conversation);
  const badge = first ? t.review.findings[first] : hasFailed(conversation) && t.outcomes.error;
  return (
    <button className="conversation" aria-current={isShown} onClick={() => showConversation(number)}>
      <span className="clip">
        <strong>#{number}</strong> {oneLine(shorten(input, 200))}
      </span>
      <span className="row muted">
        {isOver ? t.watch.calls(calls.length) : t.run.running}
        {badge && <span className="badge invalid clip">{badge}</span>}
        {others.length > 0 && `+${others.length}`}
      </span>
    </button>
  );
}

export function Conversations() {
  const { watch: words } = useWords();
  const { conversations, shown, log } = useStore(program);
  const [isNarrowed, setNarrowed] = useState(false);
  const faulty = conversations.filter((each) => findingsIn(each).length > 0 || hasFailed(each));
  const canNarrow = faulty.length > 0 && faulty.length < conversations.length;
  const chosen = isNarrowed && canNarrow ? faulty : conversations;
  // A log is read in its own order.
  const listed = log === null ? chosen.toReversed() : chosen;
  return (
    <div className="card">
      <VirtualTable
        label={words.everyConversation}
        className="conversations"
        count={listed.length}
        rowHeight={44}
        inView={listed.findIndex(({ number }) => number === shown)}
        keyOf={(index) => listed[index]!.number}
        header={
          <th>
            <div className="row">
              <span className="grow clip">{words.conversations(conversations.length)}</span>
              {canNarrow && (
                <Checkbox label={words.withFaults(faulty.length)} checked={isNarrowed} onChange={setNarrowed} />
              )}
            </div>
          </th>
        }
        row={(index) => (
          <td>
            <Line conversation={listed[index]!} isShown={listed[index]!.number === shown} />
          </td>
        )}
      />
    </div>
  );
}
