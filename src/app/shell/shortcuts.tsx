import { useEffect } from "react";
import { useStore } from "zustand";
import { createStore } from "zustand/vanilla";
import { currentSession } from "../state/library/library";
import { prefer, preferences, presenting } from "../state/preferences";
import type { Session } from "../state/session/session";
import { Dialog } from "../ui/Dialog";
import { IS_APPLE, isInField } from "../ui/keys";
import { useWords } from "../ui/page-hooks";

export const shortcutList = createStore<boolean>(() => false);

const WITH_ALT: Record<string, (session: Session) => void> = {
  KeyP: ({ present }) => present.toggle(),
  KeyG: () => prefer({ isGuideOpen: !preferences.getState().isGuideOpen }),
  KeyS({ runs, job }) {
    runs.stop();
    job.stop();
  },
  KeyZ: ({ lab }) => lab.undo(),
  KeyK: () => shortcutList.setState(true, true),
};

/** A clicker sends one pair or the other. */
const IN_PRESENT: typeof WITH_ALT = {
  PageDown: ({ present }) => present.advance(),
  ArrowRight: ({ present }) => present.advance(),
  PageUp: ({ present }) => present.back(),
  ArrowLeft: ({ present }) => present.back(),
};

function runCurrentTab(session: Session): void {
  const { tab } = preferences.getState();
  if (tab !== "program") void (["bench", "replies"].includes(tab) ? session.startBench() : session.runs.start());
}

/**
 * A key that types in a field is no shortcut. On a Mac, Option types, and Control with it does not. Elsewhere Alt alone
 * does not, and Control with it is AltGr.
 */
function letterWithAlt({ key, code, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent): string | null {
  const isPlain = /^[a-z]$/i.test(key);
  const mayType = IS_APPLE ? !ctrlKey : !isPlain;
  if (metaKey || shiftKey || (ctrlKey && !IS_APPLE) || (mayType && isInField(target))) return null;
  return isPlain ? `Key${key.toUpperCase()}` : code;
}

function actionOf(event: KeyboardEvent): (typeof WITH_ALT)[string] | undefined {
  const { key, ctrlKey, metaKey, altKey, isComposing, target } = event;
  if (isComposing) return undefined;
  if (altKey) return WITH_ALT[letterWithAlt(event) ?? ""];
  // In a run that is on screen, the keys send what is being typed, and do not start again.
  const form = target instanceof Element && target.closest<HTMLFormElement>(".stage-run form");
  if (ctrlKey || metaKey) return key !== "Enter" ? undefined : form ? () => form.requestSubmit() : runCurrentTab;
  // An arrow is left to whatever has a use for it.
  const takesArrows =
    preferences.getState().tab === "replies" ||
    isInField(target) ||
    (target instanceof Element && target.closest(".splitter"));
  return presenting.getState() && !(takesArrows && key.startsWith("Arrow")) ? IN_PRESENT[key] : undefined;
}

function onKey(event: KeyboardEvent): void {
  const action = document.querySelector("dialog[open]") ? undefined : actionOf(event);
  if (!action) return;
  // Caught on the way down, or Monaco would act on it too.
  event.preventDefault();
  event.stopPropagation();
  if (!event.repeat) action(currentSession());
}

export function Shortcuts() {
  const t = useWords();
  const isOpen = useStore(shortcutList);
  useEffect(() => {
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);
  const { title, keys, does } = t.shortcuts;
  const actions: Record<string, string> = does;
  return (
    isOpen && (
      <Dialog title={title} wide onClose={() => shortcutList.setState(false, true)}>
        <dl className="shortcuts">
          {Object.entries(keys).map(([name, key]) => (
            <div key={name}>
              <dt>
                <kbd>{IS_APPLE ? key.replace("Alt+", "⌃⌥") : key}</kbd>
              </dt>
              <dd>{actions[name]}</dd>
            </div>
          ))}
        </dl>
      </Dialog>
    )
  );
}
