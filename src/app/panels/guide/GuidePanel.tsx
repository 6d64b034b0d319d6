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

export function GuidePanel({ text }: { text: string }) {
  const t = useWords();
  const isPresenting = usePresenting();
  const example = useLabView().manifest?.example?.replace(/-fr$/, "") ?? "";
  const lesson = LESSON_ORDER.indexOf(example) + 1;
  const next = lesson > 0 ? LESSON_ORDER[lesson] : undefined;
  return (
    <aside className="card guide" aria-label={t.guide.title}>
      <header>
        <h2 className="grow">{lesson > 0 ? t.guide.lesson(lesson, LESSON_ORDER.length) : t.guide.title}</h2>
        {!isPresenting && <IconButton icon={X} label={t.guide.close} onClick={() => prefer({ showsGuide: false })} />}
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
