import type { SchemaError } from "../../core/base/schema-error";
import { lineAt } from "../../core/base/text";
import { invalidates, type Finding } from "../../core/run/findings/finding";
import { locateInSchema } from "../../core/schema/locate";
import { Note, Prose } from "../../display/ProblemNote";
import type { BrokenRules } from "../state/session/screen";
import { useWords } from "../ui/page-hooks";

/** The schema that a reply was checked against, and the way to its editor. */
export interface ReplySchema {
  schemaText: string;
  showRule: (rules: BrokenRules) => void;
}

function SchemaErrors({ errors, variant: { schemaText, showRule } }: { errors: SchemaError[]; variant: ReplySchema }) {
  const t = useWords();
  return (
    <ul className="schema-errors">
      {errors.map((error, index) => {
        const span = locateInSchema(schemaText, error);
        return (
          <li key={index}>
            {t.schemaError(error)}{" "}
            <button
              className="link"
              onClick={({ currentTarget }) => {
                // From a bench run's dialog, which would hide the editor.
                currentTarget.closest("dialog")?.close();
                showRule({ schemaText, errors, reveal: span });
              }}
            >
              {t.timeline.schemaLine(lineAt(schemaText, span.start))}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

export function FindingNote({ finding, variant }: { finding: Finding; variant?: ReplySchema }) {
  const t = useWords();
  const { what, next } = t.finding(finding);
  return (
    <Note tone={invalidates(finding) ? "bad" : "warn"}>
      <strong>{finding.code === "schema-violation" ? t.timeline.breaksSchema : what}</strong>{" "}
      {finding.code === "schema-violation" && variant && <SchemaErrors errors={finding.errors} variant={variant} />}
      <Prose text={next} />
    </Note>
  );
}
