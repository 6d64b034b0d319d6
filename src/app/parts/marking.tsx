// Marking a reply right or wrong, by a key or a button.
import { useEffect, useRef, type KeyboardEvent, type MouseEvent } from "react";
import { markOn, type Question } from "../../core/cases/marks";
import type { Case } from "../../core/cases/task";
import { withMark } from "../../core/edits/edit-marks";
import type { Words } from "../../messages/languages";
import type { Session } from "../state/session/session";
import { isInField } from "../ui/keys";
import { useWords } from "../ui/page-hooks";
import { useSession } from "./session";

/** The same mark again takes it away. */
export function toggleMark({ lab, results }: Session, each: Case, said: Question, right: boolean): void {
  if (lab.edit((files) => withMark(files, each, said, markOn(each.marks, said)?.right === right ? null : right)))
    void results.rescore();
}

/** True for the key of "right", false for that of "wrong", and null for any other, or in a field. */
export function markOfKey(event: KeyboardEvent | globalThis.KeyboardEvent, t: Words): boolean | null {
  const { key, ctrlKey, metaKey, altKey, repeat, target } = event;
  if (ctrlKey || metaKey || altKey || repeat || isInField(target)) return null;
  return key.toUpperCase() === t.scoring.keys.right ? true : key.toUpperCase() === t.scoring.keys.wrong ? false : null;
}

/** For a button whose subject changes under it: the rest of a double click, or a held Enter, would act on the next one. */
export const onOnePress = (act: () => void) => ({
  onClick: ({ detail }: MouseEvent) => detail > 1 || act(),
  onKeyDown: (event: KeyboardEvent) => event.repeat && event.key === "Enter" && event.preventDefault(),
});

/** The keys are this reply's wherever the focus is in the dialog or the pane that holds the buttons. */
export function MarkButtons({ case: each, said, onMark }: { case: Case; said: Question; onMark?: () => void }) {
  const t = useWords();
  const session = useSession();
  const mark = markOn(each.marks, said);
  const button = useRef<HTMLButtonElement>(null);
  const toggle = (right: boolean) => (toggleMark(session, each, said, right), onMark?.());
  useEffect(() => {
    const holder = button.current?.closest<HTMLElement>("dialog, .card");
    function onKey(event: globalThis.KeyboardEvent): void {
      const right = markOfKey(event, t);
      const isOwn = event.target instanceof Element && event.target.closest("dialog, .card") === holder;
      if (right !== null && isOwn) toggle(right);
    }
    holder?.addEventListener("keydown", onKey);
    return () => holder?.removeEventListener("keydown", onKey);
  });
  return (["right", "wrong"] as const).map((kind) => (
    <button
      key={kind}
      ref={button}
      className="button mark"
      aria-pressed={mark?.right === (kind === "right")}
      aria-keyshortcuts={t.scoring.keys[kind]}
      {...onOnePress(() => toggle(kind === "right"))}
    >
      {t.scoring.mark[kind]} <kbd aria-hidden>{t.scoring.keys[kind]}</kbd>
    </button>
  ));
}
