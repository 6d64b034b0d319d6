import { variablesOf, type ServerConfig } from "../../../core/lab/server-config";
import { useRecord, useSession } from "../../parts/session";
import { Labelled } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

export function Variables({ name, config }: { name: string; config: ServerConfig }) {
  const t = useWords();
  const session = useSession();
  const { values = {} } = useRecord(name);
  return variablesOf(config).map(({ name: variable, isSecret }) => (
    <Labelled key={variable} label={variable} hint={t.engine.keyHint}>
      <input
        type={isSecret ? "password" : "text"}
        autoComplete="off"
        placeholder={t.engine.keyHint}
        value={Object.hasOwn(values, variable) ? values[variable] : ""}
        onChange={({ target }) => session.trust.change(name, { values: { ...values, [variable]: target.value } })}
      />
    </Labelled>
  ));
}
