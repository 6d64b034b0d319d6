import { X } from "lucide-react";
import { lazy, Suspense } from "react";
import type { Guide } from "../../../core/lab/guide";
import { useGuideProgress } from "../../parts/guide";
import { useLab } from "../../parts/session";
import { openLesson } from "../../state/library/library";
import { prefer } from "../../state/preferences";
import { LESSONS, lessonsIn } from "../../state/shipped";
import { IconButton } from "../../ui/controls";
import { usePreferences, usePresenting, useWords } from "../../ui/page-hooks";
import "./guide.css";

const GuideSteps = lazy(() => import("./GuideSteps"));

function useLesson() {
  const t = useWords();
  const example = useLab(({ view }) => view.manifest?.example);
  const lessons = lessonsIn(usePreferences((state) => state.language));
  const name = LESSONS.find((lesson) => lesson.example === example)?.name;
  const at = lessons.findIndex((lesson) => lesson.name === name);
  return at < 0
    ? { heading: t.guide.title }
    : { heading: t.guide.lesson(at + 1, lessons.length), next: lessons[at + 1] };
}

const linesOf = (markdown: string): string[] =>
  markdown
    .split(/[\r\n]+/)
    .filter(Boolean)
    .map((line) => line.replace(/\]\([^)]*\)|^#+ *|[[*`]/g, ""));

/** The guide in one line: the title and the first words of its start, or of the step that the user has come to. */
export function GuideStrip({ guide }: { guide: Guide }) {
  const t = useWords();
  const { heading } = useLesson();
  const { step: at } = useGuideProgress();
  const step = at > 0 ? guide.steps[at] : undefined;
  const [title, start] = step ? [step.title, ...linesOf(step.task)] : linesOf(guide.intro);
  return (
    <aside className="row guide-strip" aria-label={t.guide.title}>
      <strong>{heading}</strong>
      <span className="clip grow">
        {title} <span className="muted">· {start?.match(/^.*?[.!?](?=\s|$)/)?.[0]}</span>
      </span>
      <button className="button small" onClick={() => prefer({ isGuideOpen: true })}>
        {t.guide.open}
      </button>
    </aside>
  );
}

export function GuidePanel({ guide }: { guide: Guide }) {
  const t = useWords();
  const isPresenting = usePresenting();
  const { heading, next } = useLesson();
  return (
    <aside className="card guide" aria-label={t.guide.title}>
      <header>
        <h2 className="grow">{heading}</h2>
        {!isPresenting && <IconButton icon={X} label={t.guide.close} onClick={() => prefer({ isGuideOpen: false })} />}
      </header>
      <article className="scroll guide-text" tabIndex={0}>
        <Suspense fallback={<p className="muted">{t.common.loading}</p>}>
          <GuideSteps guide={guide}>
            {next && (
              <button className="button" onClick={() => void openLesson(next)}>
                {t.guide.next}
              </button>
            )}
          </GuideSteps>
        </Suspense>
      </article>
    </aside>
  );
}
