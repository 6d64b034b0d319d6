import { Editor } from "@monaco-editor/react";
import { diffArrays } from "diff";
import { useEffect, useId, useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { keepLineEnds } from "../../core/base/text";
import { useScale, useWords } from "../ui/page-hooks";
import { useTheme } from "../ui/theme";
import type { CodeEditorProps } from "./CodeEditor";
import { useGutter } from "./effects";
import { monaco, rangeOf } from "./monaco";
import { useVariables } from "./monaco-variables";

type Instance = monaco.editor.IStandaloneCodeEditor;
type Decoration = monaco.editor.IModelDeltaDecoration;

const OPTIONS: monaco.editor.IStandaloneEditorConstructionOptions = {
  fontFamily: '"JetBrains Mono Variable", ui-monospace, monospace',
  wordWrap: "on",
  tabSize: 2,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  guides: { indentation: false },
  bracketPairColorization: { enabled: false },
  scrollbar: { verticalScrollbarSize: 8, useShadows: false, alwaysConsumeMouseWheel: false },
  unicodeHighlight: { ambiguousCharacters: false },
  padding: { top: 6, bottom: 6 },
  folding: false,
  lineDecorationsWidth: 14,
  overviewRulerLanes: 0,
  renderLineHighlight: "none",
  occurrencesHighlight: "off",
  wordBasedSuggestions: "off",
  scrollBeyondLastLine: false,
  fixedOverflowWidgets: true,
};
/** Prose is typed as it is, and Tab leaves it as it leaves any field. */
const PROSE_OPTIONS: typeof OPTIONS = {
  quickSuggestions: false,
  autoClosingBrackets: "never",
  autoClosingQuotes: "never",
  matchBrackets: "never",
  tabFocusMode: true,
};
const SEVERITIES = {
  error: monaco.MarkerSeverity.Error,
  warning: monaco.MarkerSeverity.Warning,
  hint: monaco.MarkerSeverity.Info,
};

const linesOf = (text: string): string[] => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/));
function differences(baseline: string, text: string, removedHint: (lines: string) => string): Decoration[] {
  const changes = diffArrays(linesOf(baseline), linesOf(text), { timeout: 30 }) ?? [];
  const lastLine = Math.max(1, linesOf(text).length);
  const decorations: Decoration[] = [];
  let line = 1;
  for (const [index, { added, removed, value }] of changes.entries()) {
    const at = Math.min(line, lastLine);
    if (added) {
      const options = { isWholeLine: true, className: "line-added", firstLineDecorationClassName: "sign-added" };
      decorations.push({ range: new monaco.Range(line, 1, line + value.length - 1, 1), options });
    } else if (removed && !changes[index + 1]?.added) {
      const options = {
        firstLineDecorationClassName: "sign-removed",
        linesDecorationsTooltip: removedHint(value.join("\n")),
      };
      decorations.push({ range: new monaco.Range(at, 1, at, 1), options });
    }
    if (!removed) line += value.length;
  }
  return decorations;
}

export default function MonacoEditor(props: CodeEditorProps & { meanwhile: ReactNode }) {
  const { label, language, value, onChange, placeholder, readOnly, baseline, marks, reveal, isSame, meanwhile } = props;
  const gutter = useGutter(props.wordingOf);
  const t = useWords();
  const theme = useTheme();
  const scale = useScale();
  const path = `${useId().replace(/\W/g, "")}.${language}.json`;
  const [editor, setEditor] = useState<Instance | null>(null);
  const isReplacing = useRef(false);
  const options = useMemo(
    () => ({
      ...OPTIONS,
      ...(["plaintext", "markdown"].includes(language) && PROSE_OPTIONS),
      fontSize: scale > 1 ? 20 : 12.5,
      lineHeight: scale > 1 ? 28 : 20,
      lineNumbersMinChars: gutter ? 10 : 3,
      lineNumbers: gutter
        ? (line: number) => gutter.marks.find((mark) => mark.line === line)?.label ?? ""
        : ("on" as const),
      ariaLabel: label,
      placeholder,
      readOnly,
    }),
    [language, label, placeholder, readOnly, scale, gutter],
  );

  // The editor owns its text while the user types; only a change from elsewhere is pushed into it.
  useLayoutEffect(() => {
    const model = editor?.getModel();
    if (!model) return;
    isReplacing.current = true;
    const typed = model.getValue();
    if (typed !== value && keepLineEnds(value, typed) !== value && !isSame?.(typed, value)) {
      const place = editor?.saveViewState() ?? null;
      model.setValue(value);
      editor?.restoreViewState(place);
    }
    // On Windows, a text with no line break yet would get CRLF, and the model would be sent other bytes.
    if (model.getLineCount() === 1) model.setEOL(monaco.editor.EndOfLineSequence.LF);
    isReplacing.current = false;
  }, [editor, value, isSame]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model) return undefined;
    const placed = (marks ?? []).map((mark) => ({ ...mark, range: rangeOf(model, mark) }));
    const markers = placed.map(({ range, severity, message }) => ({
      ...range.toJSON(),
      severity: SEVERITIES[severity],
      message,
    }));
    monaco.editor.setModelMarkers(model, "etabli", markers);
    const decorations = editor.createDecorationsCollection([
      ...(baseline === undefined ? [] : differences(baseline, model.getValue(), t.editors.removed)),
      ...placed
        .filter(({ severity }) => severity === "error")
        .map(({ range }) => ({ range, options: { isWholeLine: true, className: "line-broken" } })),
    ]);
    return () => decorations.clear();
  }, [editor, value, baseline, marks, t]);

  useVariables(editor, value, props.variables);

  useEffect(() => {
    if (!editor || !gutter) return undefined;
    const decorations = editor.createDecorationsCollection(
      gutter.marks.map(({ line, className, hint }) => ({
        range: new monaco.Range(line, 1, line, 1),
        options: { lineNumberClassName: `gutter-mark ${className}`, lineNumberHoverMessage: { value: hint } },
      })),
    );
    const clicks = editor.onMouseUp(({ target: { type, position } }) => {
      const isMarked = gutter.marks.some(({ line }) => line === position?.lineNumber);
      if (type === monaco.editor.MouseTargetType.GUTTER_LINE_NUMBERS && position && isMarked)
        gutter.onClick(position.lineNumber);
    });
    return () => {
      decorations.clear();
      clicks.dispose();
    };
  }, [editor, gutter]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model || !reveal) return;
    editor.setSelection(rangeOf(model, reveal));
    editor.revealRangeInCenterIfOutsideViewport(rangeOf(model, reveal));
  }, [editor, reveal]);

  return (
    <Editor
      defaultPath={path}
      defaultValue={value}
      defaultLanguage={language === "schema" ? "json" : language}
      theme={theme}
      options={options}
      loading={meanwhile}
      onMount={setEditor}
      onChange={(text = "") => isReplacing.current || onChange(value.includes("\r") ? keepLineEnds(value, text) : text)}
    />
  );
}
