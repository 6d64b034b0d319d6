import { lazy, Suspense } from "react";
import type { Problem } from "../../core/base/problem";
import type { Span } from "../../core/schema/locate";
import type { Words } from "../../messages/languages";
import { preferences } from "../state/preferences";

export interface EditorMarker extends Span {
  severity: "error" | "warning" | "hint";
  message: string;
}

/** For `{{`: the names that are filled in, and the columns that would be once they are typed. */
export interface Completions {
  filled: readonly string[];
  columns: readonly string[];
}

export interface CodeEditorProps {
  variables?: Completions;
  /** Whose prompt or tool description this is. An ablation's effects then take the place of line numbers. */
  wordingOf?: { variant: string; tool: string | null };
  label: string;
  language: "plaintext" | "markdown" | "json" | "schema" | "yaml" | "javascript" | "gbnf";
  value: string;
  onChange: (text: string) => void;
  placeholder?: string;
  readOnly?: boolean;
  /** The baseline's text; lines that differ from it are marked. */
  baseline?: string;
  marks?: readonly EditorMarker[];
  /** Scrolls to this span whenever it is a new object. */
  reveal?: Span | null;
  /** Whether `value` is what `typed` became when it was stored. The editor then keeps the text as typed. */
  isSame?: (typed: string, value: string) => boolean;
}

/** Monaco reads its messages once, as it loads, so its own menus change language only with a reload. */
const MonacoEditor = lazy(async () => {
  if (preferences.getState().language === "fr") await import("monaco-editor/nls/lang/fr");
  return import("./MonacoEditor");
});

/** In characters. The styles size a pane by this much of its text. */
const TALLER_THAN_A_SCREEN = 8000;

export function CodeEditor(props: CodeEditorProps) {
  const meanwhile = <pre className="editor-meanwhile">{props.value}</pre>;
  return (
    <div className="editor" data-text={props.value.slice(0, TALLER_THAN_A_SCREEN)}>
      <Suspense fallback={meanwhile}>
        <MonacoEditor {...props} meanwhile={meanwhile} />
      </Suspense>
    </div>
  );
}

/** Marks the line of a problem, if it is in this file. */
export function problemMarks(
  problem: Problem | null | undefined,
  file: string | undefined,
  text: string,
  t: Words,
  severity: EditorMarker["severity"] = "error",
): EditorMarker[] {
  const line = problem?.at?.file === file ? problem?.at?.line : undefined;
  if (!problem || line === undefined) return [];
  const lines = text.split("\n");
  const start = lines.slice(0, line - 1).reduce((offset, each) => offset + each.length + 1, 0);
  return [{ start, end: start + (lines[line - 1]?.length ?? 0), severity, message: t.problem(problem) }];
}
