// The checks of a case or a turn, each with the control that the table of checks names for it.
import { Plus } from "lucide-react";
import type { ComponentType } from "react";
import { asObject, asText, isObject, own, parseJson, plain, type Json, type JsonObject } from "../../../core/base/json";
import { checkColumn, likelyChecks } from "../../../core/cases/column-names";
import { ON_RESULTS } from "../../../core/checks/afterwards";
import type { CheckControl } from "../../../core/checks/definition";
import { CHECKS, EXPECT_KEYS, typedCheck } from "../../../core/checks/expect";
import { freePath, withFile } from "../../../core/edits/edit";
import { offersTools } from "../../../core/lab/read-lab";
import { Checkbox } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { FoldedItems, MenuItem, Popover } from "../../ui/Popover";
import { CodeEditor } from "../CodeEditor";
import { useLabView, useOpenLab, useSession } from "../session";
import { AddButton, Entry, ListOf, TextBox, withMember } from "./entries";
import { ArgumentsForm, ToolSelect } from "./tool-fields";
import { FieldsForm } from "./ValueForm";

const NEW_SCRIPT =
  'export default function ({ reply, json, calls, state, input, vars }) {\n  return { pass: reply !== "", reason: "" };\n}\n';

interface ControlProps {
  label: string;
  value: Json;
  /** The other checks beside it. */
  expect: JsonObject;
  onChange: (value: Json) => void;
}

const listOf = (value: Json): Json[] => (!Array.isArray(value) ? [value] : value.length > 0 ? value : [""]);

function NumberControl({ label, value, onChange }: ControlProps) {
  const t = useWords();
  const [number, tolerance = ""] = isObject(value) ? [value.value ?? "", value.tolerance] : [value];
  const typed = (text: string) => typedCheck("number", text);
  const change = (next: Json, within: Json) => onChange(within === "" ? next : { value: next, tolerance: within });
  return (
    <div className="entry">
      <TextBox label={label} text={plain(number)} onChange={(text) => change(typed(text), tolerance)} />
      <TextBox
        label={`${label}${t.colon}${t.forms.tolerance}`}
        placeholder={`± ${t.forms.tolerance}`}
        text={plain(tolerance)}
        onChange={(text) => change(number, typed(text))}
      />
    </div>
  );
}

function CallsControl({ label, value, onChange }: ControlProps) {
  const t = useWords();
  return (
    <ListOf<Json> label={label} items={listOf(value)} blank="" adds={t.forms.another} onChange={onChange}>
      {(item, name, change) => {
        const call = isObject(item) ? item : { tool: item };
        const withArgs = (args: JsonObject) =>
          withMember(call, "args", Object.keys(args).length > 0 ? args : undefined);
        return (
          <div className="entry-list">
            <ToolSelect label={name} tool={asText(call.tool)} onChange={change} />
            {call.tool !== "" && (
              <ArgumentsForm
                label={name}
                tool={call.tool}
                value={asObject(call.args)}
                onChange={(args) => change(withArgs(args))}
              />
            )}
            {call.tool !== "" && (
              <Checkbox
                label={t.forms.fails}
                checked={call.fails === true}
                onChange={(fails) => change(withMember(call, "fails", fails || undefined))}
              />
            )}
          </div>
        );
      }}
    </ListOf>
  );
}

function AfterwardsControl({ label, value, onChange }: ControlProps) {
  const t = useWords();
  return (
    <ListOf<Json> label={label} items={listOf(value)} blank="" adds={t.forms.another} onChange={onChange}>
      {(item, name, change) => {
        const { tool = "", args, ...checks } = asObject(item);
        const set = (part: JsonObject) => change({ tool, ...(args && { args }), ...checks, ...part });
        return (
          <div className="entry-list">
            <ToolSelect label={name} tool={asText(tool)} onChange={(other) => change({ tool: other, contains: "" })} />
            {tool !== "" && (
              <>
                <ArgumentsForm
                  label={name}
                  tool={tool}
                  value={asObject(args)}
                  onChange={(next) => set({ args: next })}
                />
                <span className="muted">{t.afterwards.result}</span>
                <ChecksForm
                  of={name}
                  expect={checks}
                  onChange={(next) => change({ tool, ...(args && { args }), ...next })}
                />
              </>
            )}
          </div>
        );
      }}
    </ListOf>
  );
}

function ScriptControl({ label, value, onChange }: ControlProps) {
  const t = useWords();
  const { lab } = useSession();
  const { files } = useOpenLab();
  const path = asText(value);
  function create(): void {
    const free = freePath(lab.now(), "checks", "check", "js");
    if (lab.edit((now) => withFile(now, free, NEW_SCRIPT))) onChange(free);
  }
  return (
    <div className="entry-list">
      <div className="entry">
        <select aria-label={label} value={path} onChange={({ target }) => onChange(target.value)}>
          {[...new Set(["", path, ...[...files.keys()].filter((each) => /\.m?js$/.test(each))])].map((each) => (
            <option key={each}>{each}</option>
          ))}
        </select>
        <AddButton onClick={create}>{t.forms.newScript}</AddButton>
      </div>
      {files.has(path) && (
        <div className="script-check">
          <CodeEditor
            key={path}
            label={path}
            language="javascript"
            value={files.get(path) ?? ""}
            onChange={(text) => lab.edit((now) => withFile(now, path, text))}
          />
        </div>
      )}
    </div>
  );
}

function ListControl({ label, value, onChange, ofTools }: ControlProps & { ofTools?: boolean }) {
  const t = useWords();
  return (
    <ListOf<Json> label={label} items={listOf(value)} blank="" adds={t.forms.another} onChange={onChange}>
      {(item, name, change) =>
        ofTools ? (
          <ToolSelect label={name} tool={plain(item)} onChange={change} />
        ) : (
          <TextBox label={name} text={plain(item)} onChange={change} />
        )
      }
    </ListOf>
  );
}

function FieldsControl({ value, onChange }: ControlProps) {
  const { paths, columns } = useLabView().cases;
  const schemas = new Map([...(columns?.fields ?? []).map((name) => [name, {}] as const), ...paths]);
  return <FieldsForm label="" path="" schemas={schemas} value={asObject(value)} onChange={onChange} />;
}

const ResultFieldsControl = ({ label, value, onChange }: ControlProps) => (
  <FieldsForm label={label} path="" schemas={new Map()} value={asObject(value)} onChange={onChange} />
);

function ToolControl({ label, value, onChange }: ControlProps) {
  return (
    <ToolSelect
      label={label}
      tool={value === null ? null : plain(value)}
      none={useWords().checks.noCall}
      onChange={onChange}
    />
  );
}

const JsonControl = ({ label, value, onChange }: ControlProps) => (
  <TextBox label={label} text={plain(value)} onChange={(text) => onChange(parseJson(text) ?? text)} />
);

export const CONTROLS: Record<CheckControl, ComponentType<ControlProps>> = {
  text: ({ label, value, onChange }) => <TextBox label={label} text={plain(value)} onChange={onChange} />,
  count: JsonControl,
  flag: ({ label, value, onChange }) => (
    <span>
      <input
        type="checkbox"
        aria-label={label}
        checked={value === true}
        onChange={({ target }) => onChange(target.checked)}
      />
    </span>
  ),
  texts: ListControl,
  number: NumberControl,
  fields: FieldsControl,
  tool: ToolControl,
  tools: (props) => <ListControl {...props} ofTools />,
  args: ({ label, value, expect, onChange }) => (
    <ArgumentsForm label={label} tool={expect.tool} value={asObject(value)} onChange={onChange} />
  ),
  calls: CallsControl,
  afterwards: AfterwardsControl,
  script: ScriptControl,
  schema: JsonControl,
};

/** What a new check starts as, where that is not an empty text. */
const STARTS: Partial<Record<CheckControl, Json>> = { fields: {}, flag: true };

interface ChecksProps {
  /** Names the tool's result that they check, where they do not check the reply. */
  of?: string;
  expect: JsonObject;
  onChange: (expect: JsonObject) => void;
}

export function ChecksForm({ of, expect, onChange }: ChecksProps) {
  const t = useWords();
  const { manifest, cases } = useLabView();
  const likely = [cases.hasSchema ? "fields" : "answer", ...likelyChecks(offersTools(manifest!))];
  const within = (name: string) => (of ? `${of}${t.colon}${name}` : name);
  const isShown = (key: string) => own(expect, key) !== undefined;
  const hintOf = (key: string) => t.columnHint(checkColumn(key));
  return (
    <div className="entry-list">
      {[...CHECKS]
        .filter(([key]) => isShown(key))
        .map(([key, { control }]) => {
          const Control = of && control === "fields" ? ResultFieldsControl : CONTROLS[control];
          const label = t.checkLabel(key);
          const set = (value: Json | undefined) => onChange(withMember(expect, key, value));
          const body = <Control key={key} label={within(label)} value={expect[key]!} expect={expect} onChange={set} />;
          // Fields have names of their own, and need the width.
          return control === "fields" ? (
            body
          ) : (
            <Entry key={key} name={label} hint={hintOf(key)} onRemove={() => set(undefined)}>
              {body}
            </Entry>
          );
        })}
      <Popover
        className="link"
        label={within(t.forms.addCheck)}
        face={
          <>
            <Plus size={13} aria-hidden /> {t.forms.check}
          </>
        }
      >
        <FoldedItems
          items={(of ? ON_RESULTS : EXPECT_KEYS).filter((key) => !isShown(key))}
          isShown={(key) => of !== undefined || likely.includes(key)}
          more={t.cases.more}
          item={(key) => (
            <MenuItem key={key} onClick={() => onChange({ ...expect, [key]: STARTS[CHECKS.get(key)!.control] ?? "" })}>
              {`${t.checkLabel(key)}…`}
            </MenuItem>
          )}
        />
      </Popover>
    </div>
  );
}
