import { useLayoutEffect, useMemo } from "react";
import { useStore } from "zustand";
import { WordsContext } from "../../display/words";
import { wordsOnScreen } from "../../messages/on-screen";
import { SessionContext } from "../parts/session";
import { opened } from "../state/library/library";
import { loadedWords } from "../state/words";
import { Boundary } from "../ui/Boundary";
import { NoticeBar } from "../ui/NoticeBar";
import { usePreferences, useScale } from "../ui/page-hooks";
import { useTheme } from "../ui/theme";
import { DropZone } from "./DropZone";
import { Header } from "./Header";
import { Dialogs } from "./lazy-panels";
import { Shortcuts } from "./shortcuts";
import { StorageWarning } from "./StorageWarning";
import { TokenNote } from "./TokenNote";
import { Workbench } from "./Workbench";

export function App() {
  const t = useStore(loadedWords)!;
  const theme = useTheme();
  const language = usePreferences((state) => state.language);
  const session = useStore(opened);
  const words = useMemo(() => session && wordsOnScreen(t, session.lab.view), [t, session]);
  const scale = useScale();
  useLayoutEffect(() => {
    document.documentElement.dataset.present = String(scale > 1);
    document.documentElement.style.fontSize = `${scale * 100}%`;
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = language;
  }, [theme, language, scale]);
  if (!session) return <main className="empty">{t.common.loading}</main>;
  return (
    <WordsContext value={words}>
      <SessionContext value={session}>
        <Header />
        <TokenNote />
        <StorageWarning />
        <Workbench key={session.key} />
        <Boundary>
          <Dialogs />
        </Boundary>
        <Shortcuts />
        <DropZone />
        <NoticeBar />
      </SessionContext>
    </WordsContext>
  );
}
