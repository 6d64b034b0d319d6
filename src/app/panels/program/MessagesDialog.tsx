import { useState } from "react";
import { useStore } from "zustand";
import { toProblem, type Problem } from "../../../core/base/problem";
import { ProblemNote, Prose } from "../../../display/ProblemNote";
import { offeredMessages } from "../../state/library/watching";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";

const close = () => offeredMessages.setState(null, true);

/** A training set and a program's log look the same, and only the user knows whether to trust the replies. */
export function MessagesDialog() {
  const { areRight: words } = useWords().watch;
  const offered = useStore(offeredMessages);
  const [failure, setFailure] = useState<{ of: unknown; problem: Problem }>();
  if (!offered) return null;
  const choose = async (act: () => unknown) => {
    try {
      await act();
      close();
    } catch (error) {
      setFailure({ of: offered, problem: toProblem(error) });
    }
  };
  return (
    <Dialog title={words.title} onClose={close}>
      <p>
        <Prose text={words.hint} />
      </p>
      {failure?.of === offered && <ProblemNote problem={failure.problem} />}
      <div className="row wrap">
        <button className="button primary" onClick={() => void choose(offered.read)}>
          {words.read}
        </button>
        <button className="button" onClick={() => void choose(offered.expect)}>
          {words.expect}
        </button>
      </div>
    </Dialog>
  );
}
