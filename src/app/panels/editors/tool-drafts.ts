import { useMemo } from "react";
import { asText, isObject } from "../../../core/base/json";
import { attempt } from "../../../core/base/problem";
import type { VariantView } from "../../../core/lab/read-lab";
import {
  NO_PARAMETERS,
  overlaidDescription,
  toolEntries,
  type ToolEntry,
  type WrittenKind,
} from "../../../core/lab/tools-file";
import { useVariantText } from "./Pane";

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

function draftOf(tool: ToolEntry): ToolDraft {
  const text = (key: string) => asText(tool.at(key).value);
  const parameters = tool.at("parameters").value ?? NO_PARAMETERS;
  const isSet = (key: string) => tool.at(key).isSet;
  return {
    name: text("name"),
    description: text("description"),
    parameters: isObject(parameters) ? JSON.stringify(parameters, null, 2) : text("parameters"),
    kind: isSet("run") ? "script" : isSet("builtin") ? "builtin" : isSet("result") ? "result" : "manual",
    scriptFile: attempt(() => tool.at("run").filePath()).value ?? "",
    builtin: text("builtin"),
    result: text("result"),
    confirm: tool.at("confirm").value === true,
  };
}

/** Undefined if the file is not a list of tools at all. */
export function useToolDrafts(view: VariantView | undefined): ToolDraft[] | undefined {
  const text = useVariantText(view, "tools");
  const file = view?.spec.files.tools ?? "";
  const overlay = useVariantText(view, "describe") ?? "";
  const overlayFile = view?.spec.files.describe ?? "";
  return useMemo(() => {
    const drafts = text === undefined ? undefined : attempt(() => toolEntries(file, text).map(draftOf)).value;
    return drafts?.map((draft) => ({
      ...draft,
      description: overlaidDescription(overlayFile, overlay, draft.name) ?? draft.description,
    }));
  }, [file, text, overlayFile, overlay]);
}
