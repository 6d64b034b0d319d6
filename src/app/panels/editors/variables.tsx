// Variables in a variant's texts: completing them, the message template, and what is not filled.
import { useMemo } from "react";
import { BOOKKEEPING, checkIn, columnNamer, fieldIn } from "../../../core/cases/column-names";
import { DEFAULT_MESSAGE, INPUT_VARIABLE, isVariableName, RESERVED_NAMES } from "../../../core/cases/variables";
import { withVariables } from "../../../core/edits/edit-variables";
import type { FileKey } from "../../../core/lab/manifest";
import type { VariantView } from "../../../core/lab/read-lab";
import { fillingColumns, TEMPLATE_KEYS, unfilledIn } from "../../../core/lab/variable-use";
import { Note, Prose } from "../../../display/ProblemNote";
import { CodeEditor, type Completions } from "../../parts/CodeEditor";
import { useLabView, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";
import { useVariantText, type PaneProps } from "./Pane";

export function useCompletions(fileKey: FileKey): Completions | undefined {
  const { cases } = useLabView();
  return useMemo(() => {
    const key = TEMPLATE_KEYS.find((each) => each === fileKey);
    const nameOf = columnNamer(cases);
    const filled = [...(key === "message" ? [INPUT_VARIABLE] : []), ...cases.variables];
    const isData = (column: string) =>
      !BOOKKEEPING.includes(nameOf(column)) && !checkIn(nameOf(column)) && !fieldIn(nameOf(column));
    const columns = fillingColumns(cases).filter(
      (column) => isVariableName(column) && isData(column) && !filled.includes(nameOf(column)),
    );
    return key && { filled, columns };
  }, [cases, fileKey]);
}

export function MessageEditor({ view, baseline }: Omit<PaneProps, "heading">) {
  const t = useWords();
  const session = useSession();
  const { name } = view.spec;
  return (
    <div className="message-template">
      <h3 className="muted">{t.editors.message}</h3>
      <CodeEditor
        label={t.editors.of(t.editors.message, name)}
        language="plaintext"
        value={useVariantText(view, "message") ?? ""}
        baseline={useVariantText(baseline, "message")}
        variables={useCompletions("message")}
        placeholder={DEFAULT_MESSAGE}
        onChange={(text) => session.variants.change(name, { type: "file", key: "message", text })}
      />
    </div>
  );
}

/** Offers to declare what is written as a variable and is sent as it is. */
export function VariableNotes({ view: { read } }: { view: VariantView }) {
  const t = useWords();
  const session = useSession();
  const { variables } = useLabView().cases;
  const name = read && unfilledIn(read.variant, variables).find((each) => !RESERVED_NAMES.includes(each));
  if (!name) return null;
  return (
    <Note tone="warn">
      <Prose text={t.editors.sentAsWritten(name)} />{" "}
      <button className="link" onClick={() => session.lab.edit((lab) => withVariables(lab, [...variables, name]))}>
        {t.editors.declare}
      </button>
    </Note>
  );
}
