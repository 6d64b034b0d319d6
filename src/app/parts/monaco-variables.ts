// `{{name}}` in an editor: completed as it is typed, and tinted once it is filled.
import { useEffect } from "react";
import { placeholdersIn } from "../../core/cases/variables";
import { useWords } from "../ui/page-hooks";
import type { Completions } from "./CodeEditor";
import { monaco, rangeOf } from "./monaco";

export function useVariables(
  editor: monaco.editor.IStandaloneCodeEditor | null,
  text: string,
  variables: Completions | undefined,
): void {
  const t = useWords();
  useEffect(() => {
    const own = editor?.getModel();
    if (!own || !variables) return undefined;
    const provider = monaco.languages.registerCompletionItemProvider(own.getLanguageId(), {
      triggerCharacters: ["{"],
      provideCompletionItems(model, { lineNumber, column }) {
        const line = model.getLineContent(lineNumber);
        const typed = model === own && /\{\{ *([^{}]*)$/.exec(line.slice(0, column - 1))?.[1];
        if (typeof typed !== "string") return { suggestions: [] };
        const closing = /^ *\}\}/.exec(line.slice(column - 1))?.[0] ?? "";
        const range = new monaco.Range(lineNumber, column - typed.length, lineNumber, column + closing.length);
        const suggestions = [...variables.filled, ...variables.columns].map((name, index) => ({
          label: { label: name, description: variables.filled.includes(name) ? t.editors.variable : t.editors.column },
          kind: monaco.languages.CompletionItemKind.Variable,
          insertText: `${name}}}`,
          sortText: String(index).padStart(4, "0"),
          range,
        }));
        return { suggestions };
      },
    });
    return () => provider.dispose();
  }, [editor, variables, t]);

  useEffect(() => {
    const model = editor?.getModel();
    if (!editor || !model || !variables) return undefined;
    const decorations = editor.createDecorationsCollection(
      placeholdersIn(model.getValue())
        .filter(({ name }) => variables.filled.includes(name))
        .map((span) => ({ range: rangeOf(model, span), options: { inlineClassName: "filled-variable" } })),
    );
    return () => decorations.clear();
  }, [editor, text, variables]);
}
