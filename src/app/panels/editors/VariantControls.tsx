import { ChevronDown, Plus } from "lucide-react";
import { useState } from "react";
import { addVariant } from "../../../core/edits/edit";
import { removeVariant } from "../../../core/edits/references";
import type { VariantView } from "../../../core/lab/read-lab";
import { letterOf, VariantName } from "../../../display/badges";
import { useIsBusy, useLabView, useSession, useShownVariants } from "../../parts/session";
import type { Session } from "../../state/session/session";
import { currentWords } from "../../state/words";
import { Dialog, NameDialog } from "../../ui/Dialog";
import { lazyPart } from "../../ui/lazy-part";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";

const SettingsForm = lazyPart("SettingsForm", () => import("./SettingsPane"));

function add(session: Session, from: string, blank: boolean): void {
  const { variants: words } = currentWords();
  let added = from;
  session.lab.edit((lab) => {
    const result = addVariant(lab, from, blank ? words.untitled : words.copyOf(from), blank);
    added = result.name;
    return result.lab;
  });
  session.screen.setState({ selected: added });
}

export function AddVariant({ from }: { from: VariantView }) {
  const t = useWords();
  const session = useSession();
  return (
    <button className="link" title={t.variants.add} onClick={() => add(session, from.spec.name, false)}>
      <Plus size={13} aria-hidden /> {t.variants.copyOfLetter(letterOf(from.index))}
    </button>
  );
}

/** More than these would not fit beside each other, and are listed in the selected one's menu. */
const MOST_CHIPS = 3;

/** A variant's name. A click selects it if `onSelect` is given, and otherwise opens its menu. */
export function VariantChip({
  view,
  others = [],
  onSelect,
}: {
  view: VariantView;
  others?: VariantView[];
  onSelect?: () => void;
}) {
  const t = useWords();
  const session = useSession();
  const { variants } = useLabView();
  const { name } = view.spec;
  const isBenching = useIsBusy();
  const [dialog, setDialog] = useState<"rename" | "settings" | null>(null);
  const refusal = (wanted: string) =>
    wanted !== name && variants.some(({ spec }) => spec.name === wanted)
      ? t.problem({ code: "duplicate-name", name: wanted })
      : null;
  const face = (
    <>
      <VariantName index={view.index} name={name} />
      {[view, ...others].some(({ problem }) => problem) && <span className="badge invalid">!</span>}
      {others.length > 0 && <span className="muted">{t.variants.ofAll(others.length)}</span>}
      {!onSelect && <ChevronDown size={14} aria-hidden />}
    </>
  );
  return (
    <>
      <Popover
        className={onSelect ? "variant-chip" : "variant-chip selected"}
        label={onSelect ? name : t.variants.menu(name)}
        face={face}
        instead={onSelect}
      >
        {others.map(({ spec, index, problem }) => (
          <MenuItem
            key={spec.name}
            aria-pressed={index === view.index}
            onClick={() => session.screen.setState({ selected: spec.name })}
          >
            <VariantName index={index} name={spec.name} /> {problem && <span className="badge invalid">!</span>}
          </MenuItem>
        ))}
        {others.length > 0 && <hr />}
        <MenuItem onClick={() => setDialog("settings")}>{t.parts.settings}</MenuItem>
        <MenuItem onClick={() => session.screen.setState({ exported: name })}>{t.code.open}</MenuItem>
        <MenuItem onClick={() => add(session, name, false)}>{t.variants.duplicate}</MenuItem>
        <MenuItem onClick={() => add(session, name, true)}>{t.variants.addEmpty}</MenuItem>
        <MenuItem disabled={isBenching} onClick={() => setDialog("rename")}>
          {t.variants.rename}
        </MenuItem>
        <MenuItem
          disabled={variants.length === 1}
          onClick={() => session.lab.remove(name, (lab) => removeVariant(lab, name))}
        >
          {t.variants.remove}
        </MenuItem>
      </Popover>
      {dialog === "settings" && (
        <Dialog title={t.editors.of(t.parts.settings, name)} onClose={() => setDialog(null)}>
          <SettingsForm view={view} baseline={view === variants[0] ? undefined : variants[0]} />
        </Dialog>
      )}
      {dialog === "rename" && (
        <NameDialog
          title={t.variants.rename}
          name={name}
          refusal={refusal}
          onSubmit={(wanted) => session.renameVariant(name, wanted)}
          onClose={() => setDialog(null)}
        />
      )}
    </>
  );
}

export function VariantChips({ selected }: { selected: VariantView }) {
  const { screen } = useSession();
  const variants = useShownVariants();
  if (variants.length > MOST_CHIPS) return <VariantChip view={selected} others={variants} />;
  const chips = variants.map((view) => (
    <VariantChip
      key={view.index}
      view={view}
      onSelect={view === selected ? undefined : () => screen.setState({ selected: view.spec.name })}
    />
  ));
  return (
    <>
      {chips}
      <AddVariant from={selected} />
    </>
  );
}
