import { useEffect, useState } from "react";
import { dropped } from "../platform/dropped";
import { useWords } from "../ui/page-hooks";

/** The whole window takes files. Left alone, the browser would open them in place of the page. */
export function DropZone() {
  const t = useWords();
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    function listen(
      type: "dragenter" | "dragover" | "dragleave" | "drop",
      act: (event: DragEvent, data: DataTransfer) => void,
    ): void {
      function listener(event: DragEvent): void {
        if (!event.dataTransfer?.types.includes("Files")) return;
        // Caught on the way down, or Monaco would type the file's name.
        event.preventDefault();
        event.stopPropagation();
        act(event, event.dataTransfer);
      }
      addEventListener(type, listener, { capture: true, signal: listening.signal });
    }
    // The drop is refused if what is under the pointer has just changed and this was not answered.
    listen("dragenter", () => setOver(true));
    listen("dragover", () => setOver(true));
    listen("dragleave", ({ relatedTarget }) => setOver(relatedTarget !== null));
    listen("drop", (_, data) => {
      setOver(false);
      document.querySelector<HTMLDialogElement>("dialog[open]:not(:has(.new-lab))")?.close();
      // What was dropped can be read only during the event.
      const files = dropped(data);
      void import("../state/library/new-lab").then(({ takeFiles }) => takeFiles(files));
    });
    return () => listening.abort();
  }, []);
  return isOver && <div className="drop-zone">{t.share.dropHere}</div>;
}
