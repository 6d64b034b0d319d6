import { X } from "lucide-react";
import { lazy, Suspense } from "react";
import { useLabView } from "../../parts/session";
import { openLesson } from "../../state/library";
import { prefer } from "../../state/preferences";
import { LESSON_ORDER, SHIPPED } from "../../state/shipped";
import { IconButton } from "../../ui/controls";
import { usePresenting, useWords } from "../../ui/page-hooks";
import "./guide.css";

const GuideText = lazy(() => import("./GuideText"));

/** From 1, or 0 for a lab that is no lesson. */
function useLesson(): number {
  return LESSON_ORDER.indexOf(useLabView().manifest?.example?.replace(/-fr$/, "") ?? "") + 1;
}

/** The guide in one line: its title, and the first words of its text. */
export function GuideStrip({ text }: { text: string }) {
  const t = useWords();
  const lesson = useLesson();
  const [title, start] = text
    .split(/\n+/)
    .filter(Boolean)
    .map((line) => line.replace(/\]\([^)]*\)|^#+ *|[[*`]/g, ""));
  return (
    <aside className="row guide-strip" aria-label={t.guide.title}>
      <strong>{lesson > 0 ? t.guide.lesson(lesson, LESSON_ORDER.length) : t.guide.title}</strong>
      <span className="clip grow">
        {title} <span className="muted">· {start?.match(/^.*?[.!?](?=\s|$)/)?.[0]}</span>
      </span>
      <button className="button small" onClick={() => prefer({ isGuideOpen: true })}>
        {t.guide.open}
      </button>
    </aside>
  );
}

export function GuidePanel({ text }: { text: string }) {
  const t = useWords();
  const isPresenting = usePresenting();
  const lesson = useLesson();
  const next = lesson > 0 ? LESSON_ORDER[lesson] : undefined;
  return (
    <aside className="card guide" aria-label={t.guide.title}>
      <header>
        <h2 className="grow">{lesson > 0 ? t.guide.lesson(lesson, LESSON_ORDER.length) : t.guide.title}</h2>
        {!isPresenting && <IconButton icon={X} label={t.guide.close} onClick={() => prefer({ isGuideOpen: false })} />}
      </header>
      <article className="scroll guide-text" tabIndex={0}>
        <Suspense fallback={<p className="muted">{t.common.loading}</p>}>
          <GuideText text={text} />
        </Suspense>
        {next !== undefined && SHIPPED.has(next) && (
          <button className="button" onClick={() => openLesson(next)}>
            {t.guide.next}
          </button>
        )}
      </article>
    </aside>
  );
}
