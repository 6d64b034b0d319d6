import "./present.css";
import { useGuide } from "../guide/GuidePanel";
import { useLabView } from "../lab/view";
import { Checkbox } from "../ui/controls";
import { Popover } from "../ui/Popover";
import { useWords } from "../words";
import { advance, resetLab, togglePresent } from "./store";
import { usePresent } from "./view";

function Shown({ list, name, label }: { list: "hiddenPanes" | "hiddenVariants"; name: string; label: string }) {
  const hidden = usePresent((state) => state[list]);
  const change = (isShown: boolean) =>
    usePresent.setState({ [list]: isShown ? hidden.filter((other) => other !== name) : [...hidden, name] });
  return <Checkbox label={label} checked={!hidden.includes(name)} onChange={change} />;
}

export function PresentBar() {
  const t = useWords();
  const { variants } = useLabView();
  const hasGuide = useGuide() !== undefined;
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
      <button className="button" title={t.shortcuts.keys.step} onClick={advance}>
        {t.present.step}
      </button>
      <button className="button" title={t.present.resetHint} onClick={resetLab}>
        {t.present.reset}
      </button>
      <button className="button" onClick={togglePresent}>
        {t.present.leave}
      </button>
    </>
  );
}
