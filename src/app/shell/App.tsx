import { useLayoutEffect } from "react";
import { useStore } from "zustand";
import { SessionContext } from "../parts/session";
import { opened } from "../state/library/library";
import { Boundary } from "../ui/Boundary";
import { NoticeBar } from "../ui/NoticeBar";
import { usePreferences, useScale, useWords } from "../ui/page-hooks";
import { useTheme } from "../ui/theme";
import { DropZone } from "./DropZone";
import { Header } from "./Header";
import { Dialogs } from "./lazy-panels";
import { Shortcuts } from "./shortcuts";
import { StorageWarning } from "./StorageWarning";
import { TokenNote } from "./TokenNote";
import { Workbench } from "./Workbench";

export function App() {
  const t = useWords();
  const theme = useTheme();
  const language = usePreferences((state) => state.language);
  const session = useStore(opened);
  const scale = useScale();
  useLayoutEffect(() => {
    document.documentElement.dataset.present = String(scale > 1);
    document.documentElement.style.fontSize = `${scale * 100}%`;
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = language;
  }, [theme, language, scale]);
  if (!session) return <main className="empty">{t.common.loading}</main>;
  return (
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
  );
}
