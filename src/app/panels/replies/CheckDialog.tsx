// Choosing a check for a fault, by how it does on the replies already read.
import "./offers.css";
import { CornerDownLeft } from "lucide-react";
import { useEffect, useState, type KeyboardEvent } from "react";
import { asText } from "../../../core/base/json";
import { attempt, toProblem, type Problem } from "../../../core/base/problem";
import { labelsOf } from "../../../core/cases/labels";
import { CHECKS } from "../../../core/checks/expect";
import { PATTERNS, patternName } from "../../../core/drafts/fault-signs";
import type { Offer } from "../../../core/drafts/offers";
import { checkedText, type Trial } from "../../../core/drafts/trial";
import { expectOf, type NewCheck } from "../../../core/edits/edit-checks";
import { ProblemNote } from "../../../display/ProblemNote";
import { CONTROLS } from "../../parts/forms/ChecksForm";
import { useIsBusy, useLabView, useSession } from "../../parts/session";
import { Form } from "../../ui/controls";
import { Dialog } from "../../ui/Dialog";
import { useWords } from "../../ui/page-hooks";
import { checkText, trialText, useOffers, type FaultProps } from "./BestOffer";

interface DialogProps extends FaultProps {
  /** The check is in the lab. `onClose` follows. */
  onAccept: (check: NewCheck) => void;
  onClose: () => void;
}

type Trying = { check?: NewCheck; trial?: Trial; problem?: Problem; running?: AbortController };

function Differences({ check: { key }, trial }: { check: NewCheck; trial: Trial }) {
  const t = useWords();
  const labels = labelsOf(useLabView().cases.cases);
  return trial.differences.map(({ reply, fails, found }, index) => {
    const text = checkedText(reply);
    const name = patternName(found.join());
    const what = key === "maxWords" ? found.map(Number).map(t.offers.words) : found;
    return (
      <article key={index}>
        <strong>{fails ? t.offers.alsoFailed : t.offers.missed}</strong>
        {what.length > 0 && t.colon}
        {name ? PATTERNS[name].finds.exec(text)?.[0] : what.join(", ")}
        <p className="muted clip">{labels.get(reply.case.id)}</p>
        <p className="well">{text}</p>
      </article>
    );
  });
}

function Offers({ fault, onAccept, onClose, ...opening }: DialogProps & { found: Offer[] }) {
  const t = useWords();
  const { offers } = useSession();
  const isBusy = useIsBusy();
  const present = asText(useLabView().manifest?.checks.at("rubric").value);
  // A bench may still be bringing replies, and the list must not move under the user.
  const [{ found, replies }] = useState(opening);
  const criterion: NewCheck = { key: "rubric", value: t.offers.criterion(fault) };
  const [checks, setChecks] = useState([...found.map(({ check }) => check), criterion]);
  const [chosen, setChosen] = useState(found[0]?.isLikely ? 0 : found.length);
  const [asked, setAsked] = useState(criterion);
  const [trying, setTrying] = useState<Trying>({});
  const check = checks[chosen]!;
  const isJudged = check.key === "rubric";
  // A half-typed criterion is not worth the model's time.
  const tried = isJudged ? asked : check;
  const { value: read, problem: flaw } = attempt(() => expectOf(check));
  const isFilled = read?.[check.key] !== undefined;

  useEffect(() => {
    const running = new AbortController();
    let isCurrent = true;
    const show = (state: Trying) =>
      isCurrent && setTrying((last) => ({ ...last, ...(state.trial && { check: tried }), ...state }));
    show({ problem: undefined, ...(tried.key === "rubric" && { trial: undefined, running }) });
    offers
      .try(tried, fault, replies, running, (trial) => show({ trial }))
      .then((trial) => show({ trial, running: undefined }))
      .catch((error: unknown) =>
        show({ running: undefined, ...(!running.signal.aborted && { problem: toProblem(error) }) }),
      );
    return () => {
      isCurrent = false;
      running.abort();
    };
  }, [offers, tried, fault, replies]);

  const mustAsk = isJudged && asked.value !== check.value;
  /** A criterion that was added unseen could fail every reply, and would start a bench to say so. */
  const isReady = isFilled && (mustAsk || !trying.running);
  const ask = () => setAsked({ ...check });
  function send(): void {
    if (isReady && mustAsk) ask();
    if (!isReady || mustAsk || !offers.accept(check, fault)) return;
    onAccept(check);
    onClose();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.shiftKey || event.target instanceof HTMLButtonElement) return;
    event.preventDefault();
    send();
  }

  const { trial, problem, running } = trying;
  const done = trial ? trial.faulty + trial.others : 0;
  const remark = (offer: Offer) => `${trialText(offer.trial, t)} ${offer.isLikely ? "" : t.offers.mayBeChance}`;
  const Control = CONTROLS[CHECKS.get(check.key)!.control];
  return (
    <Dialog wide title={t.offers.title(fault)} onClose={onClose}>
      <Form className="check-offers" onSend={send}>
        <div className="stack" role="radiogroup" aria-label={t.offers.title(fault)} tabIndex={-1} onKeyDown={onKeyDown}>
          {checks.map((each, index) => (
            <label key={index} className="offer">
              <input type="radio" name="offer" checked={index === chosen} onChange={() => setChosen(index)} />
              <span>{checkText(each, t)}</span>
              <span className="muted">
                {each.key === "rubric" ? t.offers.rubricHint : each === found[index]!.check && remark(found[index]!)}
              </span>
            </label>
          ))}
        </div>
        <div className="stack" role="none" onKeyDown={onKeyDown}>
          {check.key !== "noNewNumbers" && (
            <div key={chosen} className="entry-list">
              <span className="muted">{t.checkLabel(check.key)}</span>
              <Control
                label={t.checkLabel(check.key)}
                value={check.value}
                expect={{}}
                onChange={(value) => setChecks(checks.with(chosen, { ...check, value }))}
              />
            </div>
          )}
          {isJudged && present && <p className="muted">{t.offers.joins(present)}</p>}
          <div className="row wrap">
            <output>
              {running && isBusy
                ? t.offers.waiting
                : isFilled && !mustAsk && done > 0 && trialText(trial!, t, done < replies.length)}
            </output>
            {running && <progress aria-label={t.offers.rubric} value={done || undefined} max={replies.length} />}
            {isJudged && !mustAsk && done < replies.length && (
              <button type="button" className="button" onClick={() => (running ? running.abort() : ask())}>
                {running ? t.run.stop : t.offers.ask}
              </button>
            )}
            <button className="button primary" disabled={!isReady}>
              {mustAsk ? t.offers.ask : t.offers.accept} <CornerDownLeft size={13} aria-hidden />
            </button>
          </div>
          {flaw && <ProblemNote problem={{ ...flaw, at: undefined }} />}
          {isFilled && problem && <ProblemNote problem={problem} />}
          <article className="stack differing" tabIndex={0} aria-label={t.offers.differences}>
            {isFilled && trial && trying.check && <Differences check={trying.check} trial={trial} />}
          </article>
        </div>
      </Form>
    </Dialog>
  );
}

export function CheckDialog(props: DialogProps) {
  const { data, isPending } = useOffers(props);
  return isPending ? null : <Offers {...props} found={data?.filter(({ isPresent }) => !isPresent) ?? []} />;
}
