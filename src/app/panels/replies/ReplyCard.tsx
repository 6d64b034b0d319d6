// One reply, whole. Nothing in it tells whose it is until the user has answered.
import { Ellipsis } from "lucide-react";
import { Fragment, useRef, useState } from "react";
import { plain } from "../../../core/base/json";
import type { Case } from "../../../core/cases/task";
import { namedFaults } from "../../../core/marks/opinions";
import type { GivenReply, Item } from "../../../core/reading/queue";
import { shownOutcome } from "../../../core/score/score";
import { VariantName } from "../../../display/badges";
import { useStoredRun } from "../../parts/bench";
import { ExampleDialog, useExpectReply } from "../../parts/forms/reply-actions";
import { useLabView, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import type { BrokenRules } from "../../state/session/screen";
import { MarkedText } from "../../ui/MarkedText";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { FindingNote } from "../../views/FindingNote";
import { Timeline } from "../../views/Timeline";
import { ScoreBadge } from "../../views/Verdict";
import { FaultPicker } from "./FaultPicker";

function Steps({ standing: { view }, stored }: GivenReply) {
  const t = useWords();
  const { screen } = useSession();
  const run = useStoredRun(stored);
  if (!run) return <p className="muted">{run === null ? t.bench.runGone : t.common.loading}</p>;
  function showRule(rules: BrokenRules): void {
    screen.showRule(view.axes?.variant ?? view.spec.name, rules);
    prefer({ tab: "bench" });
  }
  return <Timeline events={run.events} variant={{ schemaText: run.schemaText, showRule }} exchanges={run.exchanges} />;
}

function Calls({ standing, stored }: GivenReply) {
  const t = useWords();
  const { calls, reply } = stored.result;
  const [isOpen, setOpen] = useState(reply === "");
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{t.replies.calls(calls.map(({ tool }) => plain(tool ?? "")))}</summary>
      {isOpen && <Steps standing={standing} stored={stored} />}
    </details>
  );
}

function Menu({ reply: { standing, stored }, case: each, label }: { reply: GivenReply; case: Case; label: string }) {
  const t = useWords();
  const expect = useExpectReply(each, stored.result);
  const [isExample, setExample] = useState(false);
  return (
    <>
      <Popover className="icon-button" label={t.editors.more(label)} face={<Ellipsis size={15} aria-hidden />}>
        <MenuItem disabled={!expect} title={t.review.takeReplyHint} onClick={expect}>
          {t.replies.expectThis}
        </MenuItem>
        <MenuItem onClick={() => setExample(true)}>{t.review.useAsExample}</MenuItem>
      </Popover>
      {isExample && (
        <ExampleDialog from={standing.view} case={each} stored={stored} isBlind onClose={() => setExample(false)} />
      )}
    </>
  );
}

interface ReplyCardProps {
  item: Item;
  place: number;
  isNamed: boolean;
  isPreferred: boolean;
}

export function ReplyCard({ item, place, isNamed, isPreferred }: ReplyCardProps) {
  const t = useWords();
  const text = useRef<HTMLElement>(null);
  const reply = item.replies[place]!;
  const { view } = reply.standing;
  const { result } = reply.stored;
  // A criterion may be about an earlier turn.
  const { earlier = [], reply: last } = item.question ?? result;
  const label = item.question ? t.replies.theReply : t.replies.sides[place]!;
  const { faults, passages } = namedFaults(useLabView().opinions, item.case.askedHash, result);
  const outcome = shownOutcome(result);
  const showsScore = !result.error && outcome !== "unchecked" && !(outcome === "noFault" && faults.length > 0);
  const marks = Object.entries(passages).flatMap(([title, passage]) => {
    const start = last.indexOf(passage);
    return start === -1 ? [] : { title, start, end: start + passage.length };
  });
  return (
    <section className={isPreferred ? "card reply preferred" : "card reply"} aria-label={label}>
      <div className="row reply-head">
        <h2 className="muted">{label}</h2>
        {isNamed && <VariantName index={view.index} name={view.spec.name} />}
        {isNamed && showsScore && <ScoreBadge score={result} hasSchema />}
        {[...new Set(result.findings.map(({ code }) => code))].map((code) => (
          <span key={code} className="badge invalid clip">
            {t.review.findings[code]}
          </span>
        ))}
        <span className="grow" />
        <Menu reply={reply} case={item.case} label={label} />
      </div>
      <article className="scroll stack" tabIndex={0} ref={text}>
        {result.calls.length > 0 && <Calls {...reply} />}
        {last === "" && result.findings.map((finding, index) => <FindingNote key={index} finding={finding} />)}
        {earlier.map((said, turn) => (
          <Fragment key={turn}>
            <p className="prose">{said}</p>
            <p className="well">{item.case.turns?.[turn]?.input}</p>
          </Fragment>
        ))}
        <p className="prose">
          <MarkedText text={last} marks={marks} />
        </p>
      </article>
      <footer className="row wrap">
        <FaultPicker case={item.case} said={result} hotkey={String(place + 1)} text={text} />
      </footer>
    </section>
  );
}
