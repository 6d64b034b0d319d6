// A tool's parameters, one line each. Keywords that the form has no control for stay as they are.
import { X } from "lucide-react";
import { useState } from "react";
import { asList, asObject, asText, isObject, jsonText, parseJson, type JsonObject } from "../../../core/base/json";
import { freeName } from "../../../core/base/text";
import {
  choicesInLine,
  hasChoicesInLine,
  losesRules,
  PARAMETER_TYPES,
  parameterChoices,
  typeOf,
  withChoices,
  withType,
} from "../../../core/edits/parameter-type";
import { Note } from "../../../display/ProblemNote";
import { useDraft } from "../../parts/forms/draft";
import { AddButton, TextBox, withMember } from "../../parts/forms/entries";
import { Checkbox, Empty, IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";

interface Parameter {
  name: string;
  schema: JsonObject;
  isRequired: boolean;
  /** An earlier type, with the rules that the present one cannot hold. */
  setAside?: JsonObject;
}

const parametersOf = ({ properties, required }: JsonObject): Parameter[] =>
  Object.entries(asObject(properties)).map(([name, schema]) => ({
    name,
    schema: asObject(schema),
    isRequired: asList(required).includes(name),
  }));

function Choices({
  label,
  schema,
  onChange,
}: {
  label: string;
  schema: JsonObject;
  onChange: (schema: JsonObject) => void;
}) {
  const t = useWords();
  const [isRefused, setRefused] = useState(false);
  const line = parameterChoices(schema).join(", ");
  const isEditable = hasChoicesInLine(schema);
  function limit(typed: string): void {
    const choices = choicesInLine(typed);
    const limited = withChoices(schema, choices);
    const fits = parameterChoices(limited).length === choices.length;
    setRefused(!fits);
    if (fits) onChange(limited);
  }
  if (!isEditable && line === "") return null;
  return (
    <>
      <div className="entry whole">
        <span className="entry-name">{t.forms.choices}</span>
        {isEditable ? (
          <TextBox label={label} placeholder={t.forms.choicesHint} text={line} onChange={limit} />
        ) : (
          <textarea rows={1} aria-label={label} title={t.forms.choicesInJson} value={line} readOnly />
        )}
      </div>
      {isRefused && <Note tone="warn">{t.forms.choicesMisfit}</Note>}
    </>
  );
}

function ParameterLine({
  label,
  parameter,
  onChange,
}: {
  label: string;
  parameter: Parameter;
  onChange: (parameter: Parameter | null, notice?: string) => void;
}) {
  const t = useWords();
  const { name, schema, isRequired, setAside } = parameter;
  const of = (part: string) => t.editors.of(part, label);
  const set = (changed: JsonObject) => onChange({ ...parameter, schema: changed });
  const type = PARAMETER_TYPES.find((each) => each === typeOf(schema));
  function retype(next: string): void {
    // Arrow keys pass through every type on the way, so what one type cannot hold waits for the next.
    const { enum: _choices, items: _items, ...rest } = schema;
    const from = setAside && parameterChoices(schema).length === 0 ? { ...rest, ...setAside } : schema;
    const retyped = withType(from, next);
    const isLosing = next !== typeOf(from) && losesRules(from, retyped);
    const rules = Object.entries(from).filter(([key]) => ["type", "enum", "items"].includes(key));
    onChange(
      { ...parameter, schema: retyped, setAside: isLosing ? Object.fromEntries(rules) : undefined },
      isLosing ? t.forms.setAside(name) : undefined,
    );
  }
  return (
    <div className="parameter">
      <input
        aria-label={of(t.common.name)}
        spellCheck={false}
        value={name}
        onChange={({ target }) => onChange({ ...parameter, name: target.value })}
      />
      <select
        aria-label={of(t.forms.type)}
        value={type ?? ""}
        disabled={!type}
        onChange={({ target }) => retype(target.value)}
      >
        {type ? (
          PARAMETER_TYPES.map((each) => (
            <option key={each} value={each}>
              {t.forms.types[each]}
            </option>
          ))
        ) : (
          <option value="">{t.editors.asJson}</option>
        )}
      </select>
      <Checkbox
        label={t.forms.required}
        checked={isRequired}
        onChange={(checked) => onChange({ ...parameter, isRequired: checked })}
      />
      <IconButton icon={X} label={t.forms.remove(label)} onClick={() => onChange(null)} />
      <div className="entry whole">
        <TextBox
          label={of(t.tools.tabs.description)}
          placeholder={t.tools.tabs.description}
          text={asText(schema.description)}
          onChange={(description) => set({ ...schema, description })}
        />
      </div>
      <Choices
        label={of(t.forms.choices)}
        schema={schema}
        onChange={(limited) => onChange({ ...parameter, schema: limited, setAside: undefined })}
      />
    </div>
  );
}

export function ParametersForm({
  text,
  onChange,
}: {
  text: string;
  onChange: (text: string, notice?: string) => void;
}) {
  const t = useWords();
  const schema = parseJson(text);
  const stored = parametersOf(asObject(schema));
  // While a name is being typed it may be empty, or another's. The last good state is then what is stored.
  const isNamed = (all: readonly Parameter[]) => new Set(["", ...all.map(({ name }) => name)]).size > all.length;
  const [parameters, change] = useDraft(stored, (all, notice) => {
    if (!isNamed(all)) return stored;
    const required = all.flatMap(({ name, isRequired }) => (isRequired ? name : []));
    const properties = Object.fromEntries(all.map((each) => [each.name, each.schema]));
    const next = withMember(
      { ...asObject(schema), properties },
      "required",
      required.length > 0 ? required : undefined,
    );
    onChange(jsonText(next), notice);
    return parametersOf(next);
  });
  if (!isObject(schema)) return <Empty title={t.forms.mendJson} />;
  const name = freeName(t.forms.newParameter, (taken) => parameters.some((each) => each.name === taken), "_");
  return (
    <div className="form entry-list">
      {parameters.map((parameter, at) => (
        <ParameterLine
          key={at}
          label={t.forms.parameter(at + 1)}
          parameter={parameter}
          onChange={(next, notice) =>
            next
              ? change(parameters.with(at, next), notice)
              : change(parameters.toSpliced(at, 1), t.notices.deleted(`\`${parameter.name}\``))
          }
        />
      ))}
      {!isNamed(parameters) && <Note tone="warn">{t.forms.needsNames}</Note>}
      <AddButton
        onClick={() => change([...parameters, { name, schema: { type: "string", description: "" }, isRequired: true }])}
      >
        {t.forms.addParameter}
      </AddButton>
    </div>
  );
}
