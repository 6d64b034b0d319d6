// The one place that sets Monaco up. It is bundled, and loads after the first screen.
import { loader } from "@monaco-editor/react";
import { jsonDefaults } from "monaco-editor/languages/features/json/register";
import type { Span } from "../../core/schema/locate";
import * as monaco from "monaco-editor/editor";
import "monaco-editor/features/register.all";
import "monaco-editor/languages/definitions/javascript/register";
import "monaco-editor/languages/definitions/markdown/register";
import "monaco-editor/languages/definitions/yaml/register";
import EditorWorker from "monaco-editor/editor/editor.worker?worker";
import JsonWorker from "monaco-editor/languages/features/json/json.worker?worker";

const DRAFT_07 = "http://json-schema.org/draft-07/schema";

self.MonacoEnvironment = { getWorker: (_id, label) => (label === "json" ? new JsonWorker() : new EditorWorker()) };

// Monaco knows draft-07 offline, which is enough to complete keywords. Ajv has the last word on what is valid.
jsonDefaults.setDiagnosticsOptions({
  validate: false,
  enableSchemaRequest: false,
  schemas: [
    { uri: "etabli://schema", fileMatch: ["*.schema.json"], schema: { $ref: DRAFT_07 } },
    { uri: "https://json-schema.org/draft/2020-12/schema", schema: { $ref: DRAFT_07 } },
  ],
});

monaco.languages.register({ id: "gbnf" });
monaco.languages.setLanguageConfiguration("gbnf", { comments: { lineComment: "#" }, brackets: [["(", ")"]] });
monaco.languages.setMonarchTokensProvider("gbnf", {
  tokenizer: {
    root: [
      [/#.*/, "comment"],
      [/[A-Za-z0-9-]+(?=\s*::=)/, "keyword"],
      [/"(?:[^"\\]|\\.)*"/, "string"],
      [/\[(?:[^\]\\]|\\.)*\]/, "regexp"],
      [/[A-Za-z0-9-]+/, "identifier"],
    ],
  },
});

function defineTheme(name: "light" | "dark", [background, gutter, key, string]: string[]): void {
  monaco.editor.defineTheme(name, {
    base: name === "light" ? "vs" : "vs-dark",
    inherit: true,
    rules: [
      { token: "string.key.json", foreground: key },
      { token: "string.value.json", foreground: string },
      { token: "comment", foreground: gutter },
    ],
    colors: {
      "editor.background": `#${background}`,
      "editorLineNumber.foreground": `#${gutter}`,
      "editorLineNumber.activeForeground": `#${gutter}`,
      "editorLineNumber.dimmedForeground": `#${gutter}`,
      "editor.placeholder.foreground": `#${gutter}`,
    },
  });
}
defineTheme("light", ["ffffff", "736f65", "1a56c9", "126a38"]);
defineTheme("dark", ["201f1c", "99948a", "86acff", "7fdca4"]);

// Without this, the React wrapper fetches its own copy from a CDN.
loader.config({ monaco });

// Monaco measures characters once, and would keep the fallback font's widths.
void document.fonts.load('1em "JetBrains Mono Variable"').then(() => monaco.editor.remeasureFonts());

export const rangeOf = (model: monaco.editor.ITextModel, { start, end }: Span) =>
  monaco.Range.fromPositions(model.getPositionAt(start), model.getPositionAt(end));

export { monaco };
