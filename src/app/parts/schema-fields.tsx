// A field for each property of an object's schema.
import "./schema-fields.css";
import { useState, type KeyboardEvent } from "react";
import { asList, asObject, asText, own, plain, type JsonObject } from "../../core/base/json";
import { typedField, typesOf } from "../../core/cases/columns";
import { dereferenced } from "../../core/checks/json-paths";
import { resolvedRoot } from "../../core/schema/root";
import { Labelled } from "../ui/controls";
import { useWords } from "../ui/page-hooks";

/** Each value with its title. MCP gives titles through `oneOf`. */
function choicesOf(schema: JsonObject): [value: string, title: string][] {
  if (schema.type === "boolean")
    return [
      ["true", "true"],
      ["false", "false"],
    ];
  const titled = asList(schema.oneOf).map(asObject);
  if (titled.length > 0 && titled.every((each) => each.const !== undefined))
    return titled.map(({ const: value = null, title }) => [plain(value), asText(title) || plain(value)]);
  return asList(schema.enum).map((value) => [plain(value), plain(value)]);
}

/** As in Run, a new line takes Shift. */
function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || event.ctrlKey || event.metaKey || event.nativeEvent.isComposing)
    return;
  event.preventDefault();
  event.currentTarget.form?.querySelector<HTMLElement>("button:not([type])")?.click();
}

function takesEmptyText(schema: JsonObject): boolean {
  const [choices, types] = [choicesOf(schema), typesOf(schema)];
  return choices.length > 0 ? choices.some(([value]) => value === "") : types.length === 0 || types.includes("string");
}

function ValueField({
  schema,
  text,
  onChange,
}: {
  schema: JsonObject;
  text: string;
  onChange: (text: string) => void;
}) {
  const types = new Map(Object.entries(useWords().forms.types));
  const choices = choicesOf(schema);
  const several =
    schema.type === "array" ? choicesOf({ ...asObject(schema.items), oneOf: own(schema.items, "anyOf") ?? [] }) : [];
  if (choices.length === 0) {
    const hint =
      several.length > 0
        ? JSON.stringify(several.map(([value]) => value))
        : asText(schema.description) ||
          [schema.type ?? []]
            .flat()
            .map(plain)
            .map((type) => types.get(type) ?? type)
            .join(" | ");
    return (
      <textarea
        rows={1}
        spellCheck={false}
        placeholder={hint}
        value={text}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={sendOnEnter}
      />
    );
  }
  return (
    <select value={text} onChange={({ target }) => onChange(target.value)}>
      {[["", ""], ...choices.filter(([value]) => value !== "")].map(([value, title], index) => (
        <option key={index} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** An empty field is an absent key, unless its switch says that it is an empty text. A form `forPeople` shows titles for names, and starts with the defaults. */
export function useSchemaFields(whole: JsonObject, forPeople = false) {
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const [emptied, setEmptied] = useState<readonly string[]>([]);
  const { servers } = useWords();
  const all = Object.entries(asObject(resolvedRoot(whole).properties)).map(([name, written]) => {
    const schema = dereferenced(whole, written);
    const label = (forPeople && asText(schema.title)) || name;
    return { name, schema, label, text: texts.get(name) ?? (forPeople ? plain(schema.default ?? "") : "") };
  });
  const value = Object.fromEntries(
    all
      .filter(({ name, text }) => text !== "" || emptied.includes(name))
      .map(({ name, schema, text }) => [name, text && typedField(text, schema)]),
  );
  const fields = all.map(({ name, schema, label, text }) => (
    <div key={name} className="schema-field">
      <Labelled
        label={asList(resolvedRoot(whole).required).includes(name) ? `${label} *` : label}
        hint={asText(schema.description)}
      >
        <ValueField schema={schema} text={text} onChange={(typed) => setTexts(new Map(texts).set(name, typed))} />
      </Labelled>
      {text === "" && takesEmptyText(schema) && (
        <button
          type="button"
          className="button small"
          title={servers.emptyText}
          aria-label={servers.emptyText}
          aria-pressed={emptied.includes(name)}
          onClick={() =>
            setEmptied(emptied.includes(name) ? emptied.filter((each) => each !== name) : [...emptied, name])
          }
        >
          <code>{'""'}</code>
        </button>
      )}
    </div>
  ));
  return { fields, value };
}
