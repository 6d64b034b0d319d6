import { own, plain } from "../../../core/base/json";
import { askedVariables } from "../../../core/lab/run-input";
import { useLabView, useRunSubject, useSession } from "../../parts/session";
import { useWords } from "../../ui/page-hooks";

/** A field for each variable. They start with the first case's values. */
export function VariableFields() {
  const t = useWords();
  const { runs } = useSession();
  const { vars, turns } = useRunSubject();
  const names = askedVariables(useLabView().cases);
  if (names.length === 0 && !turns) return null;
  return (
    <div className="row wrap run-variables">
      {names.map((name) => (
        <label key={name} className="row">
          <code>{`{{${name}}}`}</code>
          <textarea
            className="run-input"
            rows={1}
            aria-label={name}
            value={plain(own(vars, name) ?? "")}
            onChange={({ target }) => runs.setVariable(name, target.value)}
          />
        </label>
      ))}
      {turns && <span className="muted clip">{t.run.thenSends(turns.map(({ input }) => input))}</span>}
    </div>
  );
}
