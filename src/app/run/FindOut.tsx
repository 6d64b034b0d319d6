import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import type { Score } from "../../core/bench/score";
import type { Message } from "../../core/chat";
import {
  findOutWhich,
  orderToCall,
  type Investigation,
  type Subject,
  type TemplateEvidence,
} from "../../core/diagnose/find-out";
import type { FindingCode } from "../../core/diagnose/finding";
import { asList, asText, isObject, own } from "../../core/json";
import type { Variant } from "../../core/lab/variant";
import { conversationIn } from "../../core/loop/conversation";
import { fail, toProblem } from "../../core/problem";
import type { AllWords } from "../../messages/languages";
import { targetFor } from "../lab/entrants";
import { OutcomeBadge } from "../ui/badges";
import { Labelled } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { ProblemNote } from "../ui/ProblemNote";
import { useAllWords } from "../words";
import { services } from "../workers/services";
import { Reply } from "./ModelTurn";

const ABOUT_TOOLS: readonly FindingCode[] = [
  "call-as-text",
  "arguments-not-json",
  "arguments-invalid",
  "invented-parameter",
  "unknown-tool",
  "empty-reply",
];

/** The tool that the run should have called, if it failed at calling one. */
function suspectOf({ tools }: Variant, { checks, findings, warnings, error, calls }: Score): string | undefined {
  const failed = checks.filter(
    ({ pass, key, expected }) =>
      !pass && expected !== null && ["tool", "calls", "keyword", "args", "argsSchema"].includes(key),
  );
  const faults = findings.filter(({ code }) => ABOUT_TOOLS.includes(code));
  const isRefused =
    warnings.some(({ code }) => code === "template-drops-tools") ||
    (error?.code === "http-error" && /\btools?\b/i.test(error.detail));
  if (failed.length === 0 && faults.length === 0 && !isRefused) return undefined;
  const made = calls.map((call) => call.tool);
  const expected = checks.flatMap(({ key, expected: value }) =>
    key === "tool" ? [value] : key === "calls" ? asList(value).map((call) => own(call, "tool") ?? null) : [],
  );
  const tried = faults.flatMap((finding) =>
    "tools" in finding ? finding.tools : "tool" in finding ? [finding.tool] : [],
  );
  const candidates = [...expected.filter((name) => !made.includes(name)), ...expected, ...tried, ...made].map(asText);
  return candidates.find((name) => tools.some((tool) => tool.name === name)) ?? tools[0]?.name;
}

function templateText(evidence: TemplateEvidence, t: AllWords): string {
  const words = t.findOut.template;
  if (evidence.by === "nothing") return words.unknown;
  if (evidence.by === "refusal") return t.problem(evidence.problem);
  if (evidence.by === "tokens") return words.byTokens(t.number(evidence.withTool), t.number(evidence.without));
  return evidence.carries ? words.inPrompt : words.notInPrompt;
}

function Answer({ isYes }: { isYes: boolean | null }) {
  const t = useAllWords();
  return (
    <OutcomeBadge
      outcome={isYes === null ? "error" : isYes ? "pass" : "wrong"}
      text={isYes === null ? t.findOut.unknown : isYes ? t.findOut.yes : t.findOut.no}
    />
  );
}

function Evidence({ investigation: { template, tries, cause }, tool }: { investigation: Investigation; tool: string }) {
  const t = useAllWords();
  const called = tries.filter((each) => each.called).length;
  const [verdict, advice] = t.findOut.causes[cause];
  return (
    <>
      <h3>
        {t.findOut.template.question} <Answer isYes={template.carries} />
      </h3>
      <p>{templateText(template, t)}</p>
      {template.by === "prompt" && (
        <details>
          <summary>{t.context.rendered}</summary>
          <pre className="well">{template.rendered}</pre>
        </details>
      )}
      {tries.length > 0 && (
        <>
          <h3>
            {t.findOut.capacity(tool)} <Answer isYes={called === tries.length ? true : called === 0 ? false : null} />
          </h3>
          <p>{t.findOut.told(orderToCall(tool), called, tries.length)}</p>
        </>
      )}
      {tries.map(({ replied }, index) => (
        <div key={index} className="stack">
          <Reply replied={replied} />
          {replied.findings.map((finding) => t.finding(finding).what).join(" ")}
        </div>
      ))}
      <output className="pause">
        <strong>{verdict}</strong> {advice}
      </output>
    </>
  );
}

interface FindOutProps {
  variant: Variant;
  score: Score;
  /** The messages that the run started from. */
  given: readonly Message[];
}

function argumentChecks({ checks }: Score): Subject["expect"] {
  const expected = (key: string) => checks.find((check) => check.key === key)?.expected;
  const [keyword, args, argsSchema] = ["keyword", "args", "argsSchema"].map(expected);
  return {
    ...(typeof keyword === "string" && { keyword }),
    ...(isObject(args) && { args }),
    ...(isObject(argsSchema) && { argsSchema }),
  };
}

function FindOutDialog({
  variant,
  score,
  given,
  suspect,
  onClose,
}: FindOutProps & { suspect: string; onClose: () => void }) {
  const t = useAllWords();
  const [name, setName] = useState(suspect);
  const { data, error } = useQuery({
    // Each opening is a new experiment, and closing the dialog aborts it.
    queryKey: ["find-out", useId(), name],
    async queryFn({ signal }) {
      const { value: target, problem } = await targetFor(variant);
      const tool = variant.tools.find((each) => each.name === name)!;
      const conversation = conversationIn(
        given.slice(0, given.findLastIndex(({ role }) => role === "user") + 1),
        variant,
      );
      const expect = name === suspect ? argumentChecks(score) : {};
      return problem
        ? fail(problem)
        : findOutWhich({ ...services, variant, target, tool, conversation, expect, signal });
    },
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <Dialog wide title={t.findOut.title} onClose={onClose}>
      <Labelled label={t.findOut.tool}>
        <select value={name} onChange={({ target }) => setName(target.value)}>
          {variant.tools.map((tool) => (
            <option key={tool.name}>{tool.name}</option>
          ))}
        </select>
      </Labelled>
      {data && <Evidence investigation={data} tool={name} />}
      {error && <ProblemNote problem={toProblem(error)}>{t.findOut.nothingLearnt}</ProblemNote>}
      {!data && !error && (
        <label className="row muted">
          <progress /> {t.findOut.running}
        </label>
      )}
    </Dialog>
  );
}

/** Shown only after a failure to call a tool. */
export function FindOut({ variant, score, given }: FindOutProps) {
  const t = useAllWords();
  const [isOpen, setOpen] = useState(false);
  const suspect = suspectOf(variant, score);
  if (suspect === undefined) return null;
  return (
    <>
      <button className="button" title={t.findOut.title} onClick={() => setOpen(true)}>
        {t.findOut.open}
      </button>
      {isOpen && (
        <FindOutDialog variant={variant} score={score} given={given} suspect={suspect} onClose={() => setOpen(false)} />
      )}
    </>
  );
}
