import "./present.css";
import type { MouseEvent } from "react";
import { useGuide } from "../parts/guide";
import { useLabView, useScreen, useSession } from "../parts/session";
import { backToOwnLab } from "../state/library/library";
import { Checkbox } from "../ui/controls";
import { useWords } from "../ui/page-hooks";
import { Popover } from "../ui/Popover";

function Shown({ list, name, label }: { list: "hiddenPanes" | "hiddenVariants"; name: string; label: string }) {
  const session = useSession();
  const hidden = useScreen((state) => state[list]);
  const change = (isShown: boolean) =>
    session.screen.setState({ [list]: isShown ? hidden.filter((other) => other !== name) : [...hidden, name] });
  return <Checkbox label={label} checked={!hidden.includes(name)} onChange={change} />;
}

export function PresentBar() {
  const t = useWords();
  const session = useSession();
  const { variants } = useLabView();
  const hasGuide = useGuide() !== undefined;
  function reset({ detail: clicks }: MouseEvent): void {
    // The second of a double click would reach the lab that the first went back to.
    if (clicks > 1) return;
    if (session.isShownOnly) backToOwnLab();
    else session.present.reset();
  }
  return (
    <>
      <Popover label={t.present.panes}>
        <div className="form stack">
          {hasGuide && <Shown list="hiddenPanes" name="guide" label={t.guide.title} />}
          {(["prompt", "schema", "tools"] as const).map((part) => (
            <Shown key={part} list="hiddenPanes" name={part} label={t.parts[part]} />
          ))}
          <Shown list="hiddenPanes" name="results" label={t.tabs.label} />
          <hr />
          {variants.map(({ spec: { name } }) => (
            <Shown key={name} list="hiddenVariants" name={name} label={name} />
          ))}
        </div>
      </Popover>
      <button className="button" title={t.shortcuts.keys.step} onClick={() => session.present.advance()}>
        {t.present.step}
      </button>
      <button className="button" title={t.present.resetHint} onClick={reset}>
        {t.present.reset}
      </button>
    </>
  );
}
