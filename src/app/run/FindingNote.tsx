import { invalidates, type Finding } from "../../core/diagnose/finding";
import { lineAt } from "../../core/text";
import { locateInSchema } from "../../core/validate/locate";
import type { SchemaError } from "../../core/validate/validator";
import { showBrokenRule } from "../editors/schema-marks";
import { Note } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import type { TimelineProps } from "./Timeline";

type Subject = TimelineProps["variant"];

function SchemaErrors({ errors, variant: { name, schemaText } }: { errors: SchemaError[]; variant: Subject }) {
  const t = useAllWords();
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
                showBrokenRule(name, { schemaText, errors, reveal: span });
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

export function FindingNote({ finding, variant }: { finding: Finding; variant: Subject }) {
  const t = useAllWords();
  const { what, next } = t.finding(finding);
  return (
    <Note tone={invalidates(finding) ? "bad" : "warn"}>
      <strong>{finding.code === "schema-violation" ? t.timeline.breaksSchema : what}</strong>{" "}
      {finding.code === "schema-violation" && <SchemaErrors errors={finding.errors} variant={variant} />}
      {next}
    </Note>
  );
}
