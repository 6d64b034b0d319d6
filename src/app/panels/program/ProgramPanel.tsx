// The user's own program on the stage: its conversations, and what it does wrong.
import "../../views/run.css";
import "./program.css";
import { X } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { parseAddress } from "../../../core/engines/address";
import { faultsByCall } from "../../../core/watch/conversations";
import { Note, Prose } from "../../../display/ProblemNote";
import { Lane } from "../../parts/lane/Lane";
import { useRuns, useSession, useStage } from "../../parts/session";
import { served } from "../../platform/command";
import { reported } from "../../state/library/importing";
import { clearConversations, makeLab } from "../../state/library/watching";
import { program } from "../../state/program";
import { chainFrom } from "../../state/stage/stage-run";
import { Empty, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { Popover } from "../../ui/Popover";
import { FindingNote } from "../../views/FindingNote";
import { Conversations, hasFailed } from "./Conversations";
import { HowToConnect } from "./HowToConnect";

export function ProgramToolbar() {
  const { watch: words } = useWords();
  const { conversations, log, relay } = useStore(program);
  const source = log ?? (relay === "watching" && words.watching(parseAddress(served!.engine!).root));
  const [isLifting, setLifting] = useState(false);
  function lift(): void {
    setLifting(true);
    void reported(makeLab()).finally(() => setLifting(false));
  }
  return (
    <>
      <span className="muted clip grow">{source}</span>
      {conversations.length > 0 && (
        <>
          {relay === "watching" && (
            <Popover className="link" label={words.address}>
              <div className="form connect">
                <HowToConnect />
              </div>
            </Popover>
          )}
          <button className="link" onClick={clearConversations}>
            {words.clear}
          </button>
          <button className="button primary" disabled={isLifting} onClick={lift}>
            {words.makeLab}
          </button>
        </>
      )}
    </>
  );
}

function Stage() {
  const t = useWords();
  const { stage, runs } = useSession();
  const { conversations, shown, runs: own } = useStore(program);
  const stageRuns = useRuns((state) => state.stageRuns);
  useStage((state) => state.beside);
  const [first, fork] = stage.watched();
  const conversation = conversations.find(({ number }) => number === shown);
  if (!first || !conversation) return null;
  const faults = faultsByCall(conversation.calls, conversation.isOver).flat();
  return (
    <div className="stack">
      <section className="stack program-faults" aria-label={t.watch.faults}>
        {faults.map((fault) => (
          <FindingNote key={fault.code} finding={fault} />
        ))}
        {faults.length === 0 && conversation.isOver && !hasFailed(conversation) && (
          <p className="muted remark">{t.watch.noFault}</p>
        )}
      </section>
      <div className="columns stage">
        <Lane key={first.id} chain={own} />
        {fork && (
          <Lane key={fork.id} chain={chainFrom(fork, stageRuns)}>
            <IconButton icon={X} label={t.fork.close} onClick={() => runs.close(fork)} />
          </Lane>
        )}
      </div>
    </div>
  );
}

export function ProgramPanel() {
  const { watch: words } = useWords();
  const relay = useStore(program, (state) => state.relay);
  const isEmpty = useStore(program, ({ conversations }) => conversations.length === 0);
  return (
    <>
      {relay === "gone" && (
        <Note tone="warn">
          <Prose text={words.gone} />
        </Note>
      )}
      {isEmpty ? (
        <div className="card grow connect">
          <Empty title={relay === "watching" ? words.waiting : words.notWatching}>
            {relay === "watching" ? <HowToConnect /> : <Prose text={words.howToStart} />}
            <span>{words.orDrop}</span>
          </Empty>
        </div>
      ) : (
        <div className="own-program">
          <Conversations />
          <Stage />
        </div>
      )}
    </>
  );
}
