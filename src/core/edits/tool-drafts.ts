import { asText, isObject, jsonText } from "../base/json";
import { attempt } from "../base/problem";
import { inJsonSchema } from "../lab/tool-forms";
import { NO_PARAMETERS, type ToolEntry, type WrittenKind } from "../lab/tools-file";

/** A tool as text to edit, whether or not it is valid yet. */
export interface ToolDraft {
  name: string;
  description: string;
  parameters: string;
  kind: WrittenKind;
  scriptFile: string;
  builtin: string;
  result: string;
  confirm: boolean;
}

export function draftOf(tool: ToolEntry): ToolDraft {
  const text = (key: string) => asText(tool.at(key).value);
  const parameters = tool.at("parameters").value ?? NO_PARAMETERS;
  const isSet = (key: string) => tool.at(key).isSet;
  return {
    name: text("name"),
    description: text("description"),
    parameters:
      typeof parameters === "object"
        ? jsonText(isObject(parameters) ? inJsonSchema(parameters) : parameters, 2)
        : text("parameters"),
    kind: isSet("run") ? "script" : isSet("builtin") ? "builtin" : isSet("result") ? "result" : "manual",
    scriptFile: attempt(() => tool.at("run").filePath()).value ?? "",
    builtin: text("builtin"),
    result: text("result"),
    confirm: tool.at("confirm").value === true,
  };
}
