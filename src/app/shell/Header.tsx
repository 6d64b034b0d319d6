import { BookOpen, Keyboard, Moon, Presentation, Sun } from "lucide-react";
import { EngineMenu } from "../panels/engine/EngineMenu";
import { HistoryMenu } from "../panels/library/HistoryMenu";
import { LabMenu } from "../panels/library/LabMenu";
import { useGuide, useSession } from "../parts/session";
import { served } from "../platform/command";
import { isInFolder } from "../platform/folder-labs";
import { injectedFault } from "../state/engines";
import { prefer } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/controls";
import { useFault, usePreferences, usePresenting, useSavedLabs, useStorageFailure, useWords } from "../ui/page-hooks";
import { useTheme } from "../ui/theme";
import { PresentBar } from "./PresentBar";
import { shortcutList } from "./shortcuts";

function SaveStatus() {
  const t = useWords();
  const failure = useStorageFailure();
  const { isSaving, isFollowing } = useSavedLabs();
  const inFolder = isInFolder(useSession().id);
  if (failure) return <span className="badge invalid">{t.header.notSaved}</span>;
  if (inFolder && !isFollowing)
    return (
      <span className="badge wrong" title={t.header.notFollowingHint}>
        {t.header.notFollowing}
      </span>
    );
  return (
    <span className="muted" title={inFolder ? served?.folder?.path : t.share.inBrowser}>
      {isSaving ? t.header.saving : inFolder ? t.header.savedToFolder : t.header.saved}
    </span>
  );
}

/** A fault that is left on would pass for a broken engine. */
function FaultReminder() {
  const t = useWords();
  const fault = useFault();
  if (!fault) return null;
  return (
    <button className="badge wrong" onClick={() => injectedFault.setState(null, true)}>
      {t.log.injecting(t.log.faults[fault])}
    </button>
  );
}

function Tools() {
  const t = useWords();
  const session = useSession();
  const hasGuide = useGuide() !== undefined;
  const showsGuide = usePreferences((state) => state.showsGuide);
  const other = usePreferences((state) => state.language) === "en" ? "fr" : "en";
  return (
    <>
      {hasGuide && (
        <button className="link" aria-pressed={showsGuide} onClick={() => prefer({ showsGuide: !showsGuide })}>
          <BookOpen size={14} aria-hidden /> {t.guide.title}
        </button>
      )}
      <button className="link" onClick={session.present.toggle}>
        <Presentation size={14} aria-hidden /> {t.present.enter}
      </button>
      <IconButton icon={Keyboard} label={t.shortcuts.title} onClick={() => shortcutList.setState(true, true)} />
      <button
        className="link"
        lang={other}
        aria-label={t.header.otherLanguage}
        onClick={() => prefer({ language: other, isLanguageChosen: true })}
      >
        {other.toUpperCase()}
      </button>
    </>
  );
}

export function Header() {
  const t = useWords();
  const isDark = useTheme() === "dark";
  const isPresenting = usePresenting();
  return (
    <header className="header">
      <h1>Établi</h1>
      <LabMenu />
      {!isPresenting && <SaveStatus />}
      <HistoryMenu />
      <span className="grow" />
      <FaultReminder />
      <Boundary>
        <EngineMenu />
      </Boundary>
      {isPresenting ? <PresentBar /> : <Tools />}
      <IconButton
        icon={isDark ? Sun : Moon}
        label={isDark ? t.header.light : t.header.dark}
        onClick={() => prefer({ theme: isDark ? "light" : "dark" })}
      />
    </header>
  );
}
