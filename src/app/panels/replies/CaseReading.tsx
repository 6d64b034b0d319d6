// One case, its replies, and the keys that answer.
import { useEffect } from "react";
import { plain } from "../../../core/base/json";
import { markOn } from "../../../core/cases/marks";
import { hasOnlySharedChecks, turnsOf, type Case } from "../../../core/cases/task";
import { expectedText } from "../../../core/checks/expect";
import { CHOICES } from "../../../core/marks/marks-file";
import type { Answer, Item } from "../../../core/reading/queue";
import { useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { isForView, KeyButton } from "./KeyButton";
import { ReplyCard } from "./ReplyCard";
import type { Replies } from "./use-reading";

function Asked({ case: each }: { case: Case }) {
  const t = useWords();
  const { input, vars = {}, history } = each;
  const expected = turnsOf(each)
    .map(({ expect }) => expectedText(expect, t.checks))
    .filter(Boolean);
  return (
    <article className="card asked-card" aria-label={t.replies.theMessage} tabIndex={0}>
      <h2 className="muted">{t.replies.theMessage}</h2>
      {history.map(({ role, content }, index) => (
        <p key={index} className="prose muted">
          {t.forms.roles[role] + t.colon + content}
        </p>
      ))}
      {Object.entries(vars)
        .filter(([, value]) => value !== input)
        .map(([name, value]) => (
          <p key={name} className="prose">
            <code className="muted">{name}</code> {plain(value)}
          </p>
        ))}
      <p className="prose">{input}</p>
      {expected.length > 0 && !hasOnlySharedChecks(each) && (
        <p>
          <span className="muted">{t.bench.expected + t.colon}</span>
          <strong>{expected.join(" → ")}</strong>
        </p>
      )}
    </article>
  );
}

const CHOICE_KEYS = { first: "ArrowLeft", "both-good": "ArrowUp", "both-bad": "ArrowDown", second: "ArrowRight" };

export function BackButton({ replies: { queue, item } }: { replies: Replies }) {
  const t = useWords();
  const { reading } = useSession();
  const before = reading.before(queue, item);
  return (
    <KeyButton
      className="link"
      hotkey="Backspace"
      aria-disabled={!before}
      onPress={() => before && reading.goBack(before)}
    >
      {t.replies.back}
    </KeyButton>
  );
}

function Answers({ replies, item }: { replies: Replies; item: Item }) {
  const t = useWords();
  const { reading } = useSession();
  const { queue, answer } = replies;
  const { question } = item;
  const keys = Object.entries(question ? t.scoring.keys : CHOICE_KEYS) as [Answer, string][];
  const names = { ...t.replies.choices, ...(question?.criterion === undefined ? t.scoring.mark : t.replies.meets) };
  return (
    <fieldset className="row wrap answers" aria-label={t.replies.yourAnswer}>
      {question?.criterion !== undefined && <strong>{t.scoring.criterion(question.criterion)}</strong>}
      {keys.map(([each, key]) => (
        <KeyButton
          key={each}
          hotkey={key}
          isAnswer
          aria-pressed={each === answer}
          onPress={() => reading.answer(queue, item, each)}
        >
          {names[each]}
        </KeyButton>
      ))}
      <span className="row moves">
        <BackButton replies={replies} />
        {/* The verdict takes the cases in their order, and would wait for ever at one that was skipped. */}
        {(question ?? answer) && (
          <KeyButton className="link" hotkey={t.replies.keys.skip} onPress={() => reading.skip(queue, item)}>
            {answer ? t.replies.next : t.replies.skip}
          </KeyButton>
        )}
        {answer && (!question || markOn(item.case.marks, question)) && (
          <button className="link" onClick={() => reading.takeBack(item)}>
            {t.replies.takeBack}
          </button>
        )}
      </span>
    </fieldset>
  );
}

const PAGING: Record<string, number> = { " ": 1, PageDown: 1, PageUp: -1 };

/** The arrows answer, so these keys turn the page of the message and of every reply at once. */
function turnPage(event: KeyboardEvent): void {
  const isPressing = event.key === " " && event.target instanceof Element && event.target.closest("button, summary");
  const by = PAGING[event.key];
  if (!by || isPressing || !isForView(event)) return;
  const texts = [...document.querySelectorAll(".replies article")].filter(
    (text) => text.scrollHeight > text.clientHeight,
  );
  for (const text of texts) text.scrollBy(0, (event.shiftKey ? -by : by) * 0.8 * text.clientHeight);
  if (texts.length > 0) event.preventDefault();
}

export function CaseReading({ replies, item }: { replies: Replies; item: Item }) {
  const { answer, all } = replies;
  const key = `${item.id} ${item.key}`;
  useEffect(() => {
    // Space turns the page, and must not press the button that started the bench and now stops it.
    if (document.activeElement?.closest(".results-bar"))
      document.querySelector<HTMLElement>(".asked-card")?.focus({ preventScroll: true });
    addEventListener("keydown", turnPage);
    return () => removeEventListener("keydown", turnPage);
  }, []);
  return (
    <>
      <Asked key={item.id} case={item.case} />
      <div className="reply-columns">
        {item.replies.map((_, place) => (
          <ReplyCard
            key={`${key} ${place}`}
            item={item}
            place={place}
            isNamed={answer !== undefined || all.length === 1}
            isPreferred={answer === CHOICES[place]}
          />
        ))}
      </div>
      <Answers replies={replies} item={item} />
    </>
  );
}
