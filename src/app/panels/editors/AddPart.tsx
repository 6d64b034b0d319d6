// A part that a variant does not use takes no room until it is added.
import { Plus } from "lucide-react";
import { DEFAULT_MESSAGE } from "../../../core/cases/variables";
import type { VariantView } from "../../../core/lab/read-lab";
import { useScreen, useSession } from "../../parts/session";
import { prefer } from "../../state/preferences";
import { useWords } from "../../ui/page-hooks";
import { MenuItem, Popover } from "../../ui/Popover";
import { useAddTool } from "./ToolsPane";

export function usePartsOf(view: VariantView | undefined) {
  const added = useScreen((state) => state.addedParts);
  if (!view) return [];
  const { name, files, settings, skills, servers } = view.spec;
  const isUsed = {
    prompt: true,
    schema: (files.schema ?? files.grammar) !== undefined || settings.constrain || settings.schemaInPrompt,
    tools: (files.tools ?? files.describe ?? skills ?? servers[0]) !== undefined,
  };
  return (["prompt", "schema", "tools"] as const).filter((part) => isUsed[part] || added.includes(`${name} ${part}`));
}

export function AddPart({ view }: { view: VariantView }) {
  const t = useWords();
  const { screen, variants } = useSession();
  const { name } = view.spec;
  const parts = usePartsOf(view);
  const addSchema = () => screen.setState(({ addedParts }) => ({ addedParts: [...addedParts, `${name} schema`] }));
  const addTool = useAddTool(view);
  return (
    <Popover
      className="link"
      label={t.editors.add.menu}
      face={
        <>
          <Plus size={13} aria-hidden /> {t.editors.add.menu}
        </>
      }
    >
      {!parts.includes("schema") && <MenuItem onClick={addSchema}>{t.editors.add.schema}</MenuItem>}
      <MenuItem onClick={addTool}>{t.tools.add}</MenuItem>
      {(["examples", "instructions"] as const).map((tab) => (
        <MenuItem key={tab} onClick={() => screen.showInPrompt(name, tab)}>
          {t.editors.add[tab]}
        </MenuItem>
      ))}
      {view.spec.files.message === undefined && (
        <MenuItem onClick={() => variants.change(name, { type: "file", key: "message", text: DEFAULT_MESSAGE })}>
          {t.editors.addMessage}
        </MenuItem>
      )}
      {(["notes", "skills", "servers"] as const).map((each) => (
        <MenuItem key={each} onClick={() => prefer({ view: each })}>
          {t.editors.add[each]}
        </MenuItem>
      ))}
    </Popover>
  );
}
