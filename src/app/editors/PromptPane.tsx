import { changeVariant } from "../lab/editing";
import { useVariantProblem } from "../lab/view";
import { useWords } from "../words";
import { CodeEditor } from "./CodeEditor";
import { Pane, paneOf, useVariantText, type PaneProps } from "./Pane";

export function PromptPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const { name } = view.spec;
  const problem = useVariantProblem(view);
  const text = useVariantText(view, "prompt") ?? "";
  return (
    <Pane
      view={view}
      label={t.parts.prompt}
      heading={heading}
      fileKey="prompt"
      problem={paneOf(view, problem) === "prompt" ? problem : null}
    >
      <CodeEditor
        label={t.editors.of(t.parts.prompt, name)}
        language="plaintext"
        value={text}
        baseline={useVariantText(baseline, "prompt")}
        placeholder={t.editors.promptHint}
        onChange={(typed) => changeVariant(name, { type: "file", key: "prompt", text: typed })}
      />
    </Pane>
  );
}
