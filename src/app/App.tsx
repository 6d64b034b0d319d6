import { useLayoutEffect } from "react";
import { Header } from "./header/Header";
import { StorageWarning } from "./header/StorageWarning";
import { useLab } from "./lab/store";
import { later } from "./later";
import { usePreferences } from "./preferences";
import { useScale } from "./present/view";
import { DropZone } from "./share/DropZone";
import { Shortcuts } from "./shortcuts";
import { useTheme } from "./theme";
import { Boundary } from "./ui/Boundary";
import { NoticeBar } from "./ui/NoticeBar";
import { useWords } from "./words";
import { Workbench } from "./Workbench";

const Dialogs = later((rest) => rest.Dialogs);

export function App() {
  const t = useWords();
  const theme = useTheme();
  const language = usePreferences((state) => state.language);
  const isOpen = useLab((state) => state.open !== null);
  const scale = useScale();
  useLayoutEffect(() => {
    document.documentElement.dataset.present = String(scale > 1);
    document.documentElement.style.fontSize = `${scale * 100}%`;
    document.documentElement.dataset.theme = theme;
    document.documentElement.lang = language;
  }, [theme, language, scale]);
  if (!isOpen) return <main className="empty">{t.common.loading}</main>;
  return (
    <>
      <Header />
      <StorageWarning />
      <Workbench />
      <Boundary>
        <Dialogs />
        <Shortcuts />
      </Boundary>
      <DropZone />
      <NoticeBar />
    </>
  );
}
