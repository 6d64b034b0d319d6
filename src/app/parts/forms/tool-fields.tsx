// Choosing one of the lab's tools, and giving it arguments.
import type { JsonObject } from "../../../core/base/json";
import { schemasByPath } from "../../../core/checks/json-paths";
import { caseName, type Tool } from "../../../core/lab/tools-file";
import { callableTools } from "../../../core/lab/variant";
import { useLabView } from "../session";
import { TextBox } from "./entries";
import { FieldsForm } from "./ValueForm";

/** Under the names that cases use. */
export const useLabTools = (): Tool[] =>
  useLabView().variants.flatMap(({ read }) => (read ? callableTools(read.variant) : []));

interface ToolSelectProps {
  label: string;
  tool: string | null;
  /** What to call no tool at all, where that is a choice. */
  none?: string;
  onChange: (tool: string | null) => void;
}

export function ToolSelect({ label, tool, none, onChange }: ToolSelectProps) {
  const names = useLabTools().map(caseName);
  const choices = [...new Set(["", ...names, tool, ...(none ? [null] : [])])];
  // A server lists its tools only once it has started.
  if (names.length === 0 && !none) return <TextBox label={label} text={tool ?? ""} onChange={onChange} />;
  return (
    <select
      aria-label={label}
      value={choices.indexOf(tool)}
      onChange={({ target }) => onChange(choices[target.selectedIndex] ?? null)}
    >
      {choices.map((choice, index) => (
        <option key={index} value={index}>
          {choice ?? none}
        </option>
      ))}
    </select>
  );
}

export function ArgumentsForm({
  tool,
  ...props
}: {
  label: string;
  tool: unknown;
  value: JsonObject;
  onChange: (args: JsonObject) => void;
}) {
  const parameters = useLabTools()
    .filter((each) => caseName(each) === tool)
    .map((each) => each.parameters);
  return <FieldsForm key={String(tool)} path="" schemas={schemasByPath(parameters)} {...props} />;
}
