// Chat messages, for a case's history or a variant's examples.
import { X } from "lucide-react";
import {
  asList,
  asObject,
  asText,
  isObject,
  jsonText,
  own,
  parseJson,
  plain,
  type Json,
  type JsonObject,
} from "../../../core/base/json";
import { freeName } from "../../../core/base/text";
import { IconButton } from "../../ui/controls";
import { useWords } from "../../ui/page-hooks";
import { AddButton, TextBox } from "./entries";
import { ArgumentsForm, ToolSelect, useLabTools } from "./tool-fields";

const callIds = (message: Json): Json[] => asList(own(message, "tool_calls")).map((call) => own(call, "id") ?? null);

function CallForm({
  label,
  call,
  onChange,
}: {
  label: string;
  call: JsonObject;
  onChange: (call: JsonObject) => void;
}) {
  const { name = "", arguments: given = {} } = asObject(call.function);
  const args = asObject(isObject(given) ? given : parseJson(plain(given)));
  const change = (tool: Json, next: JsonObject) =>
    onChange({ ...call, function: { name: tool, arguments: jsonText(next) } });
  return (
    <>
      <ToolSelect label={label} tool={plain(name)} onChange={(tool) => change(tool, {})} />
      <ArgumentsForm label={label} tool={name} value={args} onChange={(next) => change(name, next)} />
    </>
  );
}

export function MessagesForm({
  messages,
  onChange,
}: {
  messages: readonly Json[];
  onChange: (messages: Json[]) => void;
}) {
  const t = useWords();
  const [tool] = useLabTools();
  const roles = new Map(Object.entries(t.forms.roles));
  const add = (role: string) => onChange([...messages, { role, content: "" }]);
  /** A call and its result come and go together, since engines refuse one without the other. */
  function addCall(name: string): void {
    const id = freeName("call", (taken) => messages.flatMap(callIds).includes(taken), "_");
    const call = { id, type: "function", function: { name, arguments: "{}" } };
    onChange([
      ...messages,
      { role: "assistant", content: "", tool_calls: [call] },
      { role: "tool", tool_call_id: id, content: "" },
    ]);
  }
  function remove(at: number): void {
    const end = messages.findIndex((message, index) => index > at && own(message, "role") !== "tool");
    onChange(messages.toSpliced(at, (end === -1 ? messages.length : end) - at));
  }
  return (
    <div className="entry-list">
      {messages.map(asObject).map((message, at) => {
        const name = roles.get(asText(message.role)) ?? plain(message.role ?? "");
        const label = `${name} ${at + 1}`;
        const calls = asList(message.tool_calls);
        const set = (key: string, value: Json) => onChange(messages.with(at, { ...message, [key]: value }));
        const text = Array.isArray(message.content)
          ? message.content.map((part) => asText(own(part, "text"))).join("")
          : asText(message.content);
        return (
          <div className="entry message-entry" key={at}>
            <span className="entry-name">{name}</span>
            <div className="entry-list">
              {(calls.length === 0 || text !== "") && (
                <TextBox label={label} text={text} onChange={(typed) => set("content", typed)} />
              )}
              {calls.map((call, index) => (
                <CallForm
                  key={index}
                  label={label}
                  call={asObject(call)}
                  onChange={(changed) => set("tool_calls", calls.with(index, changed))}
                />
              ))}
            </div>
            {message.role !== "tool" && (
              <IconButton icon={X} label={t.forms.remove(label)} onClick={() => remove(at)} />
            )}
          </div>
        );
      })}
      <div className="row wrap">
        <AddButton onClick={() => add("user")}>{t.forms.adds.user}</AddButton>
        <AddButton onClick={() => add("assistant")}>{t.forms.adds.assistant}</AddButton>
        {tool && <AddButton onClick={() => addCall(tool.name)}>{t.forms.adds.call}</AddButton>}
      </div>
    </div>
  );
}
