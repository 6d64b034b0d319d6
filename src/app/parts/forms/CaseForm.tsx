// One case, in the order in which it is played.
import { asText, own, type JsonObject } from "../../../core/base/json";
import type { CaseDraft, TurnDraft } from "../../../core/edits/case-draft";
import { askedVariables } from "../../../core/lab/run-input";
import { takesInput } from "../../../core/lab/variable-use";
import { useWords } from "../../ui/page-hooks";
import { useLabView } from "../session";
import { ChecksForm } from "./ChecksForm";
import { AddButton, Entry, TextBox } from "./entries";
import { MessagesForm } from "./MessagesForm";

export function CaseForm({ draft, onChange }: { draft: CaseDraft; onChange: (draft: CaseDraft) => void }) {
  const t = useWords();
  const view = useLabView();
  const { history, turns, vars } = draft;
  const change = (part: Partial<CaseDraft>) => onChange({ ...draft, ...part });
  const hasFields = view.cases.properties.size > 0 || (view.cases.columns?.fields.length ?? 0) > 0;
  const withFields = (expect: JsonObject) => (hasFields ? { fields: {}, ...expect } : expect);
  return (
    <div className="entry-list">
      {askedVariables(view.cases).map((name) => (
        <Entry key={name} name={`{{${name}}}`}>
          <TextBox
            label={name}
            text={asText(own(vars, name))}
            onChange={(text) => change({ vars: { ...vars, [name]: text } })}
          />
        </Entry>
      ))}
      {history.length > 0 && (
        <Entry name={t.forms.history}>
          {typeof history === "string" ? (
            <TextBox label={t.forms.history} text={history} onChange={(text) => change({ history: text })} />
          ) : (
            <MessagesForm messages={history} onChange={(messages) => change({ history: messages })} />
          )}
        </Entry>
      )}
      <section className="entry-list" aria-label={t.forms.turn(1)}>
        {takesInput(view) && (
          <Entry name={t.run.input}>
            <TextBox label={t.forms.caseInput} text={draft.input} onChange={(input) => change({ input })} />
          </Entry>
        )}
        <ChecksForm expect={withFields(draft.expect)} onChange={(expect) => change({ expect })} />
      </section>
      {turns.map((turn, index) => {
        const name = t.forms.turn(index + 2);
        const set = (part: Partial<TurnDraft>) => change({ turns: turns.with(index, { ...turn, ...part }) });
        return (
          <section key={index} className="entry-list turn" aria-label={name}>
            <Entry name={name} onRemove={() => change({ turns: turns.toSpliced(index, 1) })}>
              <TextBox
                label={t.forms.thenSays}
                placeholder={t.forms.thenSays}
                text={turn.input}
                onChange={(input) => set({ input })}
              />
            </Entry>
            <ChecksForm expect={withFields(turn.expect)} onChange={(expect) => set({ expect })} />
          </section>
        );
      })}
      <div className="row wrap">
        <AddButton onClick={() => change({ turns: [...turns, { input: "", expect: {} }] })}>
          {t.forms.addTurn}
        </AddButton>
        {history.length === 0 && (
          <AddButton onClick={() => change({ history: ["user", "assistant"].map((role) => ({ role, content: "" })) })}>
            {t.forms.history}
          </AddButton>
        )}
      </div>
    </div>
  );
}
