// A tool's parameters, one line each. Keywords that the form has no control for stay as they are.
import { X } from "lucide-react";
import { asList, asObject, asText, isObject, jsonText, parseJson, type JsonObject } from "../../../core/base/json";
import { freeName } from "../../../core/base/text";
import {
  losesRules,
  PARAMETER_TYPES,
  parameterChoices,
  takesTexts,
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
  const type = PARAMETER_TYPES.find((each) => each === schema.type);
  function retype(next: string): void {
    // Arrow keys pass through every type on the way, so what one type cannot hold waits for the next.
    const { enum: _choices, items: _items, ...rest } = schema;
    const from = setAside && parameterChoices(schema).length === 0 ? { ...rest, ...setAside } : schema;
    const retyped = withType(from, next);
    const isLosing = next !== from.type && losesRules(from, retyped);
    const rules = Object.entries(from).filter(([key]) => ["type", "enum", "items"].includes(key));
    onChange(
      { ...parameter, schema: retyped, setAside: isLosing ? Object.fromEntries(rules) : undefined },
      isLosing ? t.forms.setAside(name) : undefined,
    );
  }
  function limit(text: string): void {
    const choices = text
      .split(",")
      .map((choice) => choice.trim())
      .filter(Boolean);
    onChange({ ...parameter, schema: withChoices(schema, choices), setAside: undefined });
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
        {takesTexts(schema) && !parameterChoices(schema).some((choice) => choice.includes(",")) && (
          <TextBox
            label={of(t.forms.choices)}
            placeholder={t.forms.choicesHint}
            text={parameterChoices(schema).join(", ")}
            onChange={limit}
          />
        )}
        {!takesTexts(schema) && parameterChoices(schema).length > 0 && (
          <span className="muted clip">{t.forms.choices + t.colon + parameterChoices(schema).join(", ")}</span>
        )}
      </div>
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
