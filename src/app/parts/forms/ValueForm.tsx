// A JSON value as fields, shaped by its schema where there is one.
import { useState } from "react";
import { asList, asObject, isObject, own, plain, type Json, type JsonObject } from "../../../core/base/json";
import { allowedValues, typedField, typesOf, type Properties } from "../../../core/cases/columns";
import { ANSWER } from "../../../core/checks/answer-check";
import { anyItem, memberPath } from "../../../core/checks/json-paths";
import { useWords } from "../../ui/page-hooks";
import { Entry, ListOf, NewName, TextBox, withMember } from "./entries";

interface ValueProps<Value> {
  label: string;
  /** Where it is in the reply, or in a tool's arguments. */
  path: string;
  schemas: Properties;
  value: Value;
  onChange: (value: Value) => void;
}

const keysUnder = (path: string, schemas: Properties): string[] =>
  [...schemas.keys()].flatMap((each) => {
    const key = each.slice(memberPath(anyItem(path), "").length);
    return each === memberPath(anyItem(path), key) && /^[^.[]+$/.test(key) ? key : [];
  });

/** A field that is left empty is not in the value. */
export function FieldsForm({ label, path, schemas, value, onChange }: ValueProps<JsonObject>) {
  const t = useWords();
  const known = keysUnder(path, schemas);
  const [added, setAdded] = useState(Object.keys(value));
  const keys = [...new Set([...known, ...added, ...Object.keys(value)])];
  // A case's own answer is no name that the user chose.
  const nameOf = (key: string) => (label === "" && path === "" && key === ANSWER ? t.cases.answer : key);
  return (
    <div className={path.endsWith("]") ? "entry-list inline" : "entry-list"}>
      {keys.map((key) => (
        <Entry key={key} name={nameOf(key)}>
          <ValueForm
            label={label === "" ? nameOf(key) : `${label} ${key}`}
            path={memberPath(path, key)}
            schemas={schemas}
            value={own(value, key)}
            onChange={(member) => {
              setAdded(keys);
              const changed = withMember(value, key, member);
              onChange(
                Object.fromEntries(
                  keys.flatMap((each) => (Object.hasOwn(changed, each) ? [[each, changed[each]!]] : [])),
                ),
              );
            }}
          />
        </Entry>
      ))}
      {known.length === 0 && <NewName label={t.forms.field} onAdd={(name) => setAdded([...keys, name])} />}
    </div>
  );
}

function ValueForm({ value, onChange, ...props }: ValueProps<Json | undefined>) {
  const t = useWords();
  const { label, path, schemas } = props;
  const schema = schemas.get(anyItem(path));
  const types = value === undefined || value === "" ? typesOf(schema ?? {}) : [];
  const choices = schema?.type === "boolean" ? [true, false] : allowedValues(schema ?? {});
  if (isObject(value) || types.includes("object")) {
    const change = (fields: JsonObject) =>
      onChange(Object.keys(fields).length > 0 || path.endsWith("]") ? fields : undefined);
    return <FieldsForm {...props} value={asObject(value)} onChange={change} />;
  }
  if (Array.isArray(value) || types.includes("array")) {
    const hasObjects = keysUnder(`${path}[]`, schemas).length > 0 || asList(value).some(isObject);
    return (
      <ListOf<Json>
        label={label}
        items={asList(value)}
        blank={hasObjects ? {} : null}
        adds={t.forms.item}
        onChange={(items) => onChange(items.length > 0 ? items : undefined)}
      >
        {(item, name, change, index) => (
          <ValueForm
            label={name}
            path={`${path}[${index}]`}
            schemas={schemas}
            value={item ?? undefined}
            onChange={(next) => change(next ?? null)}
          />
        )}
      </ListOf>
    );
  }
  const text = value === undefined ? "" : plain(value);
  const change = (typed: string) => onChange(typed === "" ? undefined : typedField(typed, schema));
  if (choices.length === 0) return <TextBox label={label} text={text} onChange={change} />;
  return (
    <select aria-label={label} value={text} onChange={({ target }) => change(target.value)}>
      {[...new Set(["", ...choices.map(plain), text])].map((choice) => (
        <option key={choice}>{choice}</option>
      ))}
    </select>
  );
}
