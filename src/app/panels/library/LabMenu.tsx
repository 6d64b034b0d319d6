import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { withManifestValue } from "../../../core/edits/edit";
import { useSession } from "../../parts/session";
import { served } from "../../platform/command";
import { isInFolder } from "../../platform/folder-labs";
import { addLab, copyToFolder, deleteLab, duplicateLab, openLesson, switchLab } from "../../state/library/library";
import { lessonsIn } from "../../state/shipped";
import { Boundary } from "../../ui/Boundary";
import { NameDialog } from "../../ui/Dialog";
import { lazyPart } from "../../ui/lazy-part";
import { usePreferences, useSavedLabs, useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

const KeepRecording = lazyPart("KeepRecording", () => import("../../parts/recording"));
const ShareDialog = lazyPart("ShareDialog", () => import("./ShareDialog"));

export const askForNewLab = (): void =>
  void import("../../state/library/new-lab").then(({ openNewLab }) => openNewLab());

export function LabMenu() {
  const t = useWords();
  const session = useSession();
  const labs = useSavedLabs((state) => state.labs);
  const openId = session.id;
  const [dialog, setDialog] = useState<"rename" | "share" | null>(null);
  const close = () => setDialog(null);
  const lessons = lessonsIn(usePreferences((state) => state.language));
  const folder = served?.folder;
  const inFolder = isInFolder(openId);
  const items = (ofFolder: boolean) =>
    labs
      .filter(({ id }) => isInFolder(id) === ofFolder && lessons.every((lesson) => lesson.id !== id))
      .map((lab) => (
        <MenuItem key={lab.id} aria-pressed={lab.id === openId} onClick={() => void switchLab(lab.id)}>
          {lab.title}
        </MenuItem>
      ));
  const title = labs.find(({ id }) => id === openId)?.title ?? "";
  const face = (
    <>
      <strong className="clip">{title}</strong>
      <ChevronDown size={14} aria-hidden />
    </>
  );
  return (
    <>
      <Popover className="button lab-button" label={t.labs.label(title)} face={face}>
        {folder && (
          <>
            <h2 className="menu-heading clip" title={folder.path}>
              {t.share.inFolder(folder.path.split(/[/\\]/).at(-1) ?? "")}
            </h2>
            {items(true)}
            <h2 className="menu-heading">{t.share.inBrowser}</h2>
          </>
        )}
        {items(false)}
        <h2 className="menu-heading">{t.labs.lessons}</h2>
        {lessons.map((lesson) => (
          <MenuItem key={lesson.id} aria-pressed={lesson.id === openId} onClick={() => void openLesson(lesson)}>
            {labs.find(({ id }) => id === lesson.id)?.title ?? lesson.title}
          </MenuItem>
        ))}
        <hr />
        <MenuItem onClick={() => setDialog("share")}>{t.share.button}</MenuItem>
        <Boundary>
          <KeepRecording />
        </Boundary>
        <hr />
        <MenuItem onClick={askForNewLab}>{t.labs.add}</MenuItem>
        <MenuItem onClick={() => void duplicateLab()}>{t.labs.duplicate}</MenuItem>
        <MenuItem onClick={() => setDialog("rename")}>{t.labs.rename}</MenuItem>
        {folder && !inFolder && (
          <MenuItem onClick={() => void copyToFolder(folder.prefix)}>{t.share.toFolder}</MenuItem>
        )}
        {!inFolder && <MenuItem onClick={() => void deleteLab()}>{t.labs.remove}</MenuItem>}
        <details className="submenu">
          <summary>{t.labs.fromExample}</summary>
          {lessons.map((lesson) => (
            <MenuItem key={lesson.id} onClick={() => addLab(lesson.lab)}>
              {lesson.title}
            </MenuItem>
          ))}
        </details>
      </Popover>
      <Boundary>{dialog === "share" && <ShareDialog onClose={close} />}</Boundary>
      {dialog === "rename" && (
        <NameDialog
          title={t.labs.rename}
          name={title}
          onSubmit={(name) => session.lab.edit((lab) => withManifestValue(lab, ["title"], name))}
          onClose={close}
        />
      )}
    </>
  );
}
