import { useLayoutEffect, useRef, useState } from "react";
import { toProblem } from "../../../core/base/problem";
import { messagesOf } from "../../../core/run/conversation";
import { continued } from "../../../core/run/fork";
import { useSession } from "../session";
import { notifyProblem } from "../../state/notices";
import { isRunning, type StageRun } from "../../state/stage/stage-run";
import { Form } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

/** The field that continues the conversation in which this element is. */
export const continueFieldOf = (element: Element | null) =>
  element?.closest(".stage-run")?.querySelector<HTMLInputElement>(".continue input");

/** It stays while the model replies, so that it keeps the focus and the next message can be typed. */
export function ContinueForm({ run }: { run: StageRun }) {
  const t = useWords();
  const session = useSession();
  const [text, setText] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const [isNewFork] = useState(run.parent !== null && isRunning(run));
  // The focus would go back to the button that opened the fork's dialog, which a second Enter would open again.
  useLayoutEffect(() => {
    if (isNewFork && document.activeElement === document.body) field.current!.focus();
  }, [isNewFork]);

  function send(): void {
    if (isRunning(run) || text.trim() === "") return;
    const clearSent = () => setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
    session.runs
      .fork(run, continued(run.events.flatMap(messagesOf), text), true, clearSent)
      .catch((error) => notifyProblem(toProblem(error)));
  }
  return (
    <Form className="row continue" onSend={send}>
      <input
        ref={field}
        className="grow"
        aria-label={t.fork.continue}
        placeholder={t.fork.continue}
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
    </Form>
  );
}
