import { BookOpen, Keyboard, Moon, Presentation, Sun } from "lucide-react";
import { EngineMenu } from "../engine/EngineMenu";
import { useFault } from "../engine/fault";
import { useGuide } from "../guide/GuidePanel";
import { useLab } from "../lab/store";
import { later } from "../later";
import { prefer, usePreferences } from "../preferences";
import { togglePresent } from "../present/store";
import { usePresent } from "../present/view";
import { served } from "../served";
import { useShortcutList } from "../shortcuts";
import { isInFolder } from "../storage/folder-store";
import { useStorageFailure } from "../storage/health";
import { useTheme } from "../theme";
import { Boundary } from "../ui/Boundary";
import { IconButton } from "../ui/controls";
import { useWords } from "../words";
import { LabMenu } from "./LabMenu";

const PresentBar = later((rest) => rest.PresentBar);

function SaveStatus() {
  const t = useWords();
  const failure = useStorageFailure();
  const isSaving = useLab((state) => state.isSaving);
  const inFolder = useLab(({ open }) => isInFolder(open?.id ?? ""));
  if (failure) return <span className="badge invalid">{t.header.notSaved}</span>;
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
    <button className="badge wrong" onClick={() => useFault.setState(null, true)}>
      {t.log.injecting(t.log.faults[fault])}
    </button>
  );
}

function Tools() {
  const t = useWords();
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
      <button className="link" onClick={togglePresent}>
        <Presentation size={14} aria-hidden /> {t.present.enter}
      </button>
      <IconButton icon={Keyboard} label={t.shortcuts.title} onClick={() => useShortcutList.setState(true, true)} />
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
  const isPresenting = usePresent((state) => state.isOn);
  return (
    <header className="header">
      <h1>Établi</h1>
      <LabMenu />
      {!isPresenting && <SaveStatus />}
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
