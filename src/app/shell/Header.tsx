import { Ellipsis, Plus } from "lucide-react";
import { EngineMenu } from "../panels/engine/EngineMenu";
import { HistoryMenu } from "../panels/library/HistoryMenu";
import { askForNewLab, LabMenu } from "../panels/library/LabMenu";
import { useGuide } from "../parts/guide";
import { useSession } from "../parts/session";
import { served } from "../platform/command";
import { isInFolder } from "../platform/folder-labs";
import { injectedFault } from "../state/engines";
import { prefer } from "../state/preferences";
import { Boundary } from "../ui/Boundary";
import { useFault, usePreferences, usePresenting, useSavedLabs, useStorageFailure, useWords } from "../ui/page-hooks";
import { MenuItem, Popover } from "../ui/Popover";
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

function PageMenu() {
  const t = useWords();
  const hasGuide = useGuide() !== undefined;
  const showsGuide = usePreferences((state) => state.showsGuide || state.isGuideOpen);
  const other = usePreferences((state) => state.language) === "en" ? "fr" : "en";
  const isDark = useTheme() === "dark";
  return (
    <Popover className="icon-button" label={t.header.menu} face={<Ellipsis size={16} aria-hidden />}>
      {hasGuide && (
        <MenuItem onClick={() => prefer({ showsGuide: !showsGuide, isGuideOpen: !showsGuide })}>
          {showsGuide ? t.guide.hide : t.guide.open}
        </MenuItem>
      )}
      <MenuItem onClick={() => shortcutList.setState(true, true)}>{t.shortcuts.title}</MenuItem>
      <MenuItem onClick={() => prefer({ theme: isDark ? "light" : "dark" })}>
        {isDark ? t.header.light : t.header.dark}
      </MenuItem>
      <MenuItem lang={other} onClick={() => prefer({ language: other, isLanguageChosen: true })}>
        {t.header.otherLanguage}
      </MenuItem>
    </Popover>
  );
}

export function Header() {
  const t = useWords();
  const session = useSession();
  const isPresenting = usePresenting();
  return (
    <header className="header">
      <h1 className={isPresenting ? "unseen" : undefined}>Établi</h1>
      {session.isShownOnly ? <span className="clip">{t.exercise.staged}</span> : <LabMenu />}
      {!isPresenting && (
        <button className="button" onClick={askForNewLab}>
          <Plus size={14} aria-hidden /> {t.labs.add}
        </button>
      )}
      {!isPresenting && <SaveStatus />}
      {!isPresenting && <HistoryMenu />}
      <span className="grow" />
      <FaultReminder />
      <Boundary>
        <EngineMenu />
      </Boundary>
      {isPresenting && <PresentBar />}
      <button className={isPresenting ? "button" : "link"} onClick={session.present.toggle}>
        {isPresenting ? t.present.leave : t.present.enter}
      </button>
      <PageMenu />
    </header>
  );
}
