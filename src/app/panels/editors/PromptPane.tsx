import { useMemo } from "react";
import { DEFAULT_MESSAGE } from "../../../core/cases/variables";
import { setVariantKey } from "../../../core/edits/edit";
import { withoutOrphans } from "../../../core/edits/references";
import { nameOf } from "../../../core/files/files";
import { AGENTS_FILE, hasAgentsFile } from "../../../core/lab/lab-files";
import { CodeEditor, problemMarks } from "../../parts/CodeEditor";
import { useLab, useScreen, useSession, useVariantProblem } from "../../parts/session";
import { TextTokens } from "../../parts/TokenCount";
import { Boundary } from "../../ui/Boundary";
import { lazyPart } from "../../ui/lazy-part";
import { usePreferences, useWords } from "../../ui/page-hooks";
import { MenuItem } from "../../ui/Popover";
import { FormOrJson } from "./FormOrJson";
import { LintList, markOf, useLints } from "./lint";
import { Pane, PaneMenu, paneOf, useVariantText, type PaneProps } from "./Pane";
import { MessageEditor, useCompletions, VariableNotes } from "./variables";

const ExamplesForm = lazyPart("ExamplesForm", () => import("./ExamplesForm"));

const KEYS = ["prompt", "instructions", "examples"] as const;
const LANGUAGES = { prompt: "plaintext", instructions: "markdown", examples: "json" } as const;

export function PromptPane({ view, heading, baseline }: PaneProps) {
  const t = useWords();
  const session = useSession();
  const { name, files } = view.spec;
  const key = useScreen(({ promptTabs }) => promptTabs.get(name) ?? "prompt");
  const anyProblem = useVariantProblem(view);
  const problem = paneOf(view, anyProblem) === "prompt" ? anyProblem : null;
  const text = useVariantText(view, key) ?? "";
  const baselineText = useVariantText(baseline, key);
  const lints = useLints(view);
  const isPrompt = key === "prompt";
  const isForm = useScreen((state) => key === "examples" && !state.showsJson);
  const variables = useCompletions(key);
  const hasMessage = files.message !== undefined;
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
  const addMessage = () => session.variants.change(name, { type: "file", key: "message", text: DEFAULT_MESSAGE });
  const removeMessage = () =>
    session.lab.remove(t.editors.message, (lab) =>
      withoutOrphans(setVariantKey(lab, name, "message", null), [files.message ?? ""]),
    );
  // Beside the results, what there is only to add is under the editors.
  const hasMenu =
    usePreferences(({ view: shown }) => shown !== "one") || !isPrompt || hasMessage || canAppend || extras.length > 0;
  const controls = (
    <>
      {!isPrompt && <span className="badge">{titles[key]}</span>}
      {key === "examples" ? <FormOrJson /> : <TextTokens view={view} text={text} />}
      {hasMenu && (
        <PaneMenu label={t.editors.of(t.parts.prompt, name)} badge={isPrompt && extras.length > 0 && extras.join(", ")}>
          {KEYS.filter((other) => other !== key).map((other) => (
            <MenuItem key={other} onClick={() => session.screen.showInPrompt(name, other)}>
              {ways[other]}
            </MenuItem>
          ))}
          <MenuItem onClick={hasMessage ? removeMessage : addMessage}>
            {hasMessage ? t.editors.removeMessage : t.editors.addMessage}
          </MenuItem>
          {canAppend && (
            <MenuItem onClick={() => setInstructions(AGENTS_FILE)}>{t.skills.append(AGENTS_FILE)}</MenuItem>
          )}
          {files.instructions && (
            <MenuItem onClick={() => setInstructions(null)}>{t.skills.leaveOut(files.instructions)}</MenuItem>
          )}
        </PaneMenu>
      )}
    </>
  );
  return (
    <Pane view={view} label={t.parts.prompt} heading={heading} fileKey={key} controls={controls} problem={problem}>
      {isForm ? (
        <Boundary>
          <ExamplesForm view={view} />
        </Boundary>
      ) : (
        <CodeEditor
          key={key}
          variables={variables}
          label={t.editors.of(titles[key], name)}
          language={LANGUAGES[key]}
          value={text}
          baseline={baselineText}
          marks={marks}
          wordingOf={isPrompt ? { variant: name, tool: null } : undefined}
          placeholder={hints[key]}
          onChange={(typed) => session.variants.change(name, { type: "file", key, text: typed })}
        />
      )}
      {isPrompt && hasMessage && <MessageEditor view={view} baseline={baseline} />}
      <VariableNotes view={view} />
      <LintList lints={lints.filter(({ part }) => KEYS.some((each) => each === part))} />
    </Pane>
  );
}
