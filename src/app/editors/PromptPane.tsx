import { useMemo, useState } from "react";
import { TextTokens } from "../context/counts";
import { changeVariant } from "../lab/editing";
import { useVariantProblem } from "../lab/view";
import { MenuItem } from "../ui/Popover";
import { useWords } from "../words";
import { CodeEditor, problemMarks } from "./CodeEditor";
import { LintList, markOf, useLints } from "./lint";
import { Pane, PaneMenu, paneOf, useVariantText, type PaneProps } from "./Pane";

export function PromptPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name, files } = view.spec;
  const [key, setKey] = useState<"prompt" | "examples">("prompt");
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "prompt" ? anyProblem : null;
  const text = useVariantText(view, key) ?? "";
  const lints = useLints(view);
  const isPrompt = key === "prompt";
  const marks = useMemo(
    () => [
      ...problemMarks(problem, files[key], text, t),
      ...lints.flatMap((lint) => (lint.part === "prompt" && key === "prompt" ? markOf(lint, lint.span, t) : [])),
    ],
    [problem, files, key, text, lints, t],
  );
  const examples = view.read?.variant.examples.length ?? 0;
  const controls = (
    <>
      {isPrompt ? <TextTokens view={view} text={text} /> : <span className="badge">{t.editors.examples}</span>}
      <PaneMenu
        label={t.editors.of(t.parts.prompt, name)}
        badge={isPrompt && examples > 0 && t.editors.exampleCount(examples)}
      >
        <MenuItem onClick={() => setKey(isPrompt ? "examples" : "prompt")}>
          {isPrompt ? t.editors.toExamples : t.editors.toPrompt}
        </MenuItem>
      </PaneMenu>
    </>
  );
  return (
    <Pane view={view} label={t.parts.prompt} heading={heading} fileKey={key} controls={controls} problem={problem}>
      <CodeEditor
        key={key}
        label={t.editors.of(isPrompt ? t.parts.prompt : t.editors.examples, name)}
        language={isPrompt ? "plaintext" : "json"}
        value={text}
        baseline={useVariantText(baseline, key)}
        marks={marks}
        placeholder={isPrompt ? t.editors.promptHint : '[{"role": "user", "content": "…"}, …]'}
        onChange={(typed) => changeVariant(name, { type: "file", key, text: typed })}
      />
      <LintList lints={lints.filter(({ part }) => part === "prompt" || part === "examples")} />
    </Pane>
  );
}
