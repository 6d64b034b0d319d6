import "./context.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { jsonText } from "../../../core/base/json";
import { toProblem } from "../../../core/base/problem";
import { oneLine, shorten } from "../../../core/base/text";
import type { ChatRequest, Target } from "../../../core/engines/engine";
import { findLosses, type Dropped } from "../../../core/explain/dropped";
import type { VariantView } from "../../../core/lab/read-lab";
import type { Variant } from "../../../core/lab/variant";
import { filledIn } from "../../../core/run/conversation";
import { chatRequest } from "../../../core/run/request";
import { budgetOf } from "../../../core/run/tokens";
import { locate } from "../../../core/schema/locate";
import { Note, ProblemNote, Prose } from "../../../display/ProblemNote";
import { VariantName } from "../../../display/badges";
import { droppedText } from "../../../messages/reasons";
import { useLabView, useRuns, useRunSubject, useScreen, useSelectedView, useSession } from "../../parts/session";
import { useTarget } from "../../parts/targets";
import { afterTyping, targetKey } from "../../parts/TokenCount";
import { Choice, Empty } from "../../ui/controls";
import { MarkedText, type TextMark } from "../../ui/MarkedText";
import { useWords } from "../../ui/page-hooks";
import { Obstacle } from "../../views/Obstacle";
import { BudgetCard } from "./BudgetCard";
import { modelCalls, type ModelCall } from "./subject";

function droppedMarks(sent: string, { tools }: ChatRequest, all: readonly Dropped[], title: string): TextMark[] {
  return all.map((dropped) => {
    if (dropped.kind === "system") return { ...locate(sent, ["messages", 0]), title };
    const tool = ["tools", tools.findIndex(({ name }) => name === dropped.tool), "function"];
    return { ...locate(sent, dropped.kind === "tool" ? tool : [...tool, "parameters", ...dropped.path]), title };
  });
}

function Request({ variant, target, turn }: { variant: Variant; target: Target; turn: ModelCall }) {
  const t = useWords();
  const { engine } = target;
  const request = chatRequest(
    { ...variant, tools: turn.tools ?? variant.tools },
    target.model,
    turn.messages,
    turn.purpose,
  );
  const sent = jsonText(engine.body(request), 2);
  const reported = turn.usage?.prompt ?? null;
  const key = [...targetKey(target), sent];
  const options = { staleTime: 30_000, gcTime: 30_000 };
  const seen = useQuery({
    ...options,
    queryKey: ["context", ...key, reported],
    placeholderData: keepPreviousData,
    async queryFn({ signal }) {
      await afterTyping(signal);
      const rendered = await engine.render(request, signal).then(
        (text) => ({ text, problem: null }),
        (error: unknown) => ({ text: null, problem: toProblem(error) }),
      );
      const contextSize = await engine.contextSize(request, signal);
      return { ...rendered, contextSize, budget: await budgetOf(target, variant, request, reported, signal) };
    },
  });
  const rendered = seen.isPlaceholderData ? null : (seen.data?.text ?? null);
  const { data: losses } = useQuery({
    ...options,
    queryKey: ["losses", ...key],
    enabled: rendered !== null,
    queryFn: ({ signal }) => findLosses(engine, request, rendered!, signal),
  });
  const dropped = losses?.dropped ?? [];
  const problem = seen.error ? toProblem(seen.error) : seen.data?.problem;

  return (
    <div className="columns context">
      <section className="card" aria-label={t.context.sent}>
        <header>
          <h2>{t.context.sent}</h2>
        </header>
        <pre className="scroll document" tabIndex={0}>
          <MarkedText text={sent} marks={droppedMarks(sent, request, dropped, t.context.neverSeen)} />
        </pre>
      </section>
      <section className="card" aria-label={t.context.rendered} aria-busy={seen.isFetching}>
        <header>
          <h2 className="grow">{t.context.rendered}</h2>
          {rendered !== null && dropped.length === 0 && (
            <span className="muted">{losses ? t.context.nothingDropped : t.context.comparing}</span>
          )}
        </header>
        {typeof seen.data?.text === "string" ? (
          <pre className="scroll document" tabIndex={0}>
            {seen.data.text}
          </pre>
        ) : (
          <Empty title={seen.isPending ? t.context.asking : t.context.notShown}>
            {!seen.isPending && !problem && t.context.notShownHint}
          </Empty>
        )}
        {problem && <ProblemNote problem={problem} />}
        {dropped.length > 0 && (
          <Note tone="warn">
            <strong>{t.context.dropped(engine.label)}</strong>
            <ul className="schema-errors">
              {dropped.map((each, index) => (
                <li key={index}>
                  <Prose text={droppedText(each, t)} />
                </li>
              ))}
            </ul>
          </Note>
        )}
        {losses && losses.unchecked > 0 && <Note tone="warn">{t.context.unchecked(losses.unchecked)}</Note>}
        {variant.schema && !variant.settings.schemaInPrompt && <Note tone="warn">{t.context.schemaUnseen}</Note>}
      </section>
      <BudgetCard budget={seen.data?.budget} contextSize={seen.data?.contextSize ?? null} usage={turn.usage} />
    </div>
  );
}

function useSubject(view: VariantView | undefined) {
  const target = useTarget(view);
  const [stageRuns, task] = [useRuns((state) => state.stageRuns), useRunSubject()];
  const turns = view ? modelCalls(stageRuns, view, task, target.value?.model) : [];
  const index = Math.min(
    useScreen((state) => state.turn),
    turns.length - 1,
  );
  return { target, turns, index };
}

export function ContextPanel() {
  const { vars } = useRunSubject();
  const view = useSelectedView();
  const { target, turns, index } = useSubject(view);
  const problem = view?.problem ?? target.problem;
  const turn = turns[index];
  if (problem) return <Obstacle problem={problem} tone={view?.problem ? "bad" : "warn"} />;
  return (
    view?.read &&
    target.value &&
    turn && (
      <Request key={view.spec.name} variant={filledIn(view.read.variant, vars)} target={target.value} turn={turn} />
    )
  );
}

export function ContextToolbar() {
  const t = useWords();
  const session = useSession();
  const { variants } = useLabView();
  const view = useSelectedView();
  const { turns, index } = useSubject(view);
  const names = variants.map(
    ({ spec: { name }, index: place }) => [name, <VariantName key={name} index={place} name={name} />] as const,
  );
  return (
    <>
      <Choice
        label={t.variants.variant}
        value={view?.spec.name ?? ""}
        options={names}
        onChange={(selected) => session.screen.setState({ selected })}
      />
      <span className="grow" />
      {turns[0]?.fork !== undefined ? (
        <select
          className="context-call"
          aria-label={t.context.call}
          value={index}
          onChange={({ target }) => session.screen.setState({ turn: Number(target.value) })}
        >
          {turns.map(({ fork, messages }, at) => (
            <option key={at} value={at}>
              {t.context.callOf(
                fork!,
                at + 1 - turns.findIndex((turn) => turn.fork === fork),
                turns.filter((turn) => turn.fork === fork).length,
              )}
              {` · ${shorten(oneLine(messages.at(-1)?.content ?? ""), 30)}`}
            </option>
          ))}
        </select>
      ) : (
        <span className="muted">{t.context.preview}</span>
      )}
    </>
  );
}
