import { useId, useState } from "react";
import { APIS } from "../../../core/base/chat";
import { DIALECTS } from "../../../core/engines/dialects";
import { changeConnection, removeConnection, type SavedConnection } from "../../state/connections";
import type { EngineStatus } from "../../state/engines";
import { Form, Labelled } from "../../ui/controls";
import { useConnections, useWords } from "../../ui/page-hooks";

function ModelField({ status: { saved, info }, model }: { status: EngineStatus; model: string | null }) {
  const t = useWords();
  const listId = useId();
  if (!info) return null;
  const choose = ({ target }: { target: { value: string } }) =>
    changeConnection(saved.name, { model: target.value || null });
  const options = info.models.map(({ name, isCloud }) => (
    <option key={name} value={name}>
      {t.engine.modelName(name, isCloud)}
    </option>
  ));
  return (
    <Labelled label={t.engine.model}>
      {DIALECTS[info.api].servesUnlisted === "always" ? (
        <>
          <input list={listId} value={saved.model ?? ""} placeholder={model ?? ""} onChange={choose} />
          <datalist id={listId}>{options}</datalist>
        </>
      ) : (
        <select value={model ?? ""} onChange={choose}>
          {model === null && <option value="">{saved.model}</option>}
          {options}
        </select>
      )}
    </Labelled>
  );
}

/** Applied on a click, so that a key is never sent to an address that is half typed. */
function ConnectionForm({ saved }: { saved: SavedConnection }) {
  const t = useWords();
  const [{ name, address, key, api }, setDraft] = useState(saved);
  const change = (part: Partial<SavedConnection>) => setDraft((draft) => ({ ...draft, ...part }));
  const isTaken = useConnections(({ connections }) =>
    connections.some((other) => other.name !== saved.name && other.name === name.trim()),
  );
  return (
    <Form onSend={() => changeConnection(saved.name, { name: name.trim(), address, key, api })}>
      <Labelled label={t.engine.key} hint={t.engine.keyHint}>
        <input
          type="password"
          autoComplete="off"
          value={key}
          onChange={(event) => change({ key: event.target.value })}
        />
      </Labelled>
      <Labelled label={t.engine.address}>
        <input required value={address} onChange={(event) => change({ address: event.target.value })} />
      </Labelled>
      <Labelled label={t.common.name} hint={t.engine.nameHint}>
        <input
          required
          pattern="[^:]*[^:\s][^:]*"
          aria-invalid={isTaken}
          value={name}
          onChange={(event) => change({ name: event.target.value })}
        />
      </Labelled>
      <Labelled label={t.engine.api}>
        <select
          value={api ?? ""}
          onChange={({ target }) => change({ api: APIS.find((each) => each === target.value) ?? null })}
        >
          <option value="">{t.engine.detect}</option>
          {APIS.map((each) => (
            <option key={each} value={each}>
              {t.engine.apis[each]}
            </option>
          ))}
        </select>
      </Labelled>
      <div className="row">
        <button className="button" disabled={isTaken}>
          {t.common.apply}
        </button>
        <button type="button" className="link" onClick={() => removeConnection(saved.name)}>
          {t.engine.remove}
        </button>
      </div>
    </Form>
  );
}

export function ConnectionDetails({ status, model }: { status: EngineStatus; model: string | null }) {
  const t = useWords();
  return (
    <>
      <ModelField status={status} model={model} />
      <details open={status.problem?.code === "wrong-key" || undefined}>
        <summary>{t.engine.details}</summary>
        <ConnectionForm saved={status.saved} />
      </details>
    </>
  );
}
