import { useMemo, useState } from "react";
import { AGENTS_FILE, hasAgentsFile, setVariantKey } from "../../../core/lab/edit";
import { nameOf } from "../../../core/lab/files";
import { CodeEditor, problemMarks } from "../../parts/CodeEditor";
import { useLab, useSession, useVariantProblem } from "../../parts/session";
import { TextTokens } from "../../parts/TokenCount";
import { useWords } from "../../ui/page-hooks";
import { MenuItem } from "../../ui/Popover";
import { LintList, markOf, useLints } from "./lint";
import { Pane, PaneMenu, paneOf, useVariantText, type PaneProps } from "./Pane";

const KEYS = ["prompt", "instructions", "examples"] as const;
const LANGUAGES = { prompt: "plaintext", instructions: "markdown", examples: "json" } as const;

export function PromptPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const session = useSession();
  const { name, files } = view.spec;
  const [key, setKey] = useState<(typeof KEYS)[number]>("prompt");
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "prompt" ? anyProblem : null;
  const text = useVariantText(view, key) ?? "";
  const lints = useLints(view);
  const isPrompt = key === "prompt";
  const marks = useMemo(
    () => [
      ...problemMarks(problem, files[key], text, t),
      ...lints.flatMap((lint) => (lint.part === key && "span" in lint ? markOf(lint, lint.span, t) : [])),
    ],
    [problem, files, key, text, lints, t],
  );
  const examples = view.read?.variant.examples.length ?? 0;
  const titles = { prompt: t.parts.prompt, instructions: t.skills.instructions, examples: t.editors.examples };
  const ways = { prompt: t.editors.toPrompt, instructions: t.skills.toInstructions, examples: t.editors.toExamples };
  const hints = {
    prompt: t.editors.promptHint,
    instructions: t.skills.instructionsHint,
    examples: '[{"role": "user", "content": "…"}, …]',
  };
  const extras = [
    files.instructions && nameOf(files.instructions),
    examples > 0 && t.editors.exampleCount(examples),
  ].filter(Boolean);
  const canAppend = useLab(({ open }) => hasAgentsFile(open)) && files.instructions === undefined;
  const setInstructions = (path: string | null) =>
    session.lab.edit((lab) => setVariantKey(lab, name, "instructions", path));
  const controls = (
    <>
      {!isPrompt && <span className="badge">{titles[key]}</span>}
      {key !== "examples" && <TextTokens view={view} text={text} />}
      <PaneMenu label={t.editors.of(t.parts.prompt, name)} badge={isPrompt && extras.length > 0 && extras.join(", ")}>
        {KEYS.filter((other) => other !== key).map((other) => (
          <MenuItem key={other} onClick={() => setKey(other)}>
            {ways[other]}
          </MenuItem>
        ))}
        {canAppend && <MenuItem onClick={() => setInstructions(AGENTS_FILE)}>{t.skills.append(AGENTS_FILE)}</MenuItem>}
        {files.instructions && (
          <MenuItem onClick={() => setInstructions(null)}>{t.skills.leaveOut(files.instructions)}</MenuItem>
        )}
      </PaneMenu>
    </>
  );
  return (
    <Pane view={view} label={t.parts.prompt} heading={heading} fileKey={key} controls={controls} problem={problem}>
      <CodeEditor
        key={key}
        label={t.editors.of(titles[key], name)}
        language={LANGUAGES[key]}
        value={text}
        baseline={useVariantText(baseline, key)}
        marks={marks}
        wordingOf={isPrompt ? { variant: name, tool: null } : undefined}
        placeholder={hints[key]}
        onChange={(typed) => session.variants.change(name, { type: "file", key, text: typed })}
      />
      <LintList lints={lints.filter(({ part }) => KEYS.some((each) => each === part))} />
    </Pane>
  );
}
