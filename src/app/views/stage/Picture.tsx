// The program, the model and the tools, which stay in place while a beat moves something between them.
import { ArrowLeft, ArrowRight, Ban, Hand, RotateCw, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Beat } from "../../../core/run/beats";
import { useWords } from "../../ui/page-hooks";
import "./stage.css";

interface Passage {
  /** Away from the program, back to it, or kept from setting off. */
  way: "out" | "in" | "barred" | "held" | "again";
  label: string;
  children?: ReactNode;
}

function Link({ side, passage }: { side: "tools" | "model"; passage: Passage | null }) {
  const [out, back] = side === "model" ? [ArrowRight, ArrowLeft] : [ArrowLeft, ArrowRight];
  const icons: Record<Passage["way"], LucideIcon> = { out, in: back, barred: Ban, held: Hand, again: RotateCw };
  const Icon = passage && icons[passage.way];
  return (
    <div className={`link-to ${side}`}>
      {passage && Icon && (
        <div className={`passage ${passage.way}`}>
          <Icon size={24} aria-hidden />
          <strong>{passage.label}</strong>
          {passage.children}
        </div>
      )}
    </div>
  );
}

function Sent({ prompt, cached }: { prompt: number; cached: number | null }) {
  const t = useWords();
  return (
    <>
      <span>{t.run.tokens(prompt)}</span>
      {cached !== null && cached > 0 && (
        <>
          <span className="cache-bar" aria-hidden>
            <i style={{ width: `${(100 * cached) / (prompt || 1)}%` }} />
          </span>
          <span className="muted">{t.stage.cached(t.number(cached))}</span>
        </>
      )}
    </>
  );
}

function ModelLink({ beat }: { beat: Beat | undefined }) {
  const t = useWords();
  function passage(): Passage | null {
    if (beat?.kind === "retry") return { way: "again", label: t.stage.again };
    if (beat?.kind !== "send" && beat?.kind !== "reply") return null;
    const { prompt = null, cached = null, completion = null } = beat.step.replied?.reply.usage ?? {};
    return beat.kind === "send"
      ? { way: "out", label: t.stage.wholeList, children: prompt !== null && <Sent prompt={prompt} cached={cached} /> }
      : { way: "in", label: t.stage.reply, children: completion !== null && <span>{t.run.tokens(completion)}</span> };
  }
  return <Link side="model" passage={passage()} />;
}

function ToolsLink({ beat, isHeld }: { beat: Beat | undefined; isHeld: boolean }) {
  const t = useWords();
  function passage(): Passage | null {
    if (beat?.kind === "call")
      return isHeld ? { way: "held", label: t.stage.held } : { way: "out", label: t.stage.call };
    if (beat?.kind === "end" && beat.ended.reason === "step-limit") return { way: "barred", label: t.stage.cap };
    if (beat?.kind !== "result") return null;
    const { by, result } = beat.returned;
    if (by === "tool") return { way: "in", label: t.stage.result };
    return { way: "barred", label: by === "user" && result.ok ? t.stage.notRun : t.stage.refused };
  }
  return <Link side="tools" passage={passage()} />;
}

function Party({
  name,
  isActive,
  children,
}: {
  name: "tools" | "program" | "model";
  isActive: boolean;
  children: ReactNode;
}) {
  const t = useWords();
  const [title, role] = t.stage.parties[name];
  return (
    <div className={isActive ? `party ${name} active` : `party ${name}`}>
      <h3>
        {title} <span className="muted">{role}</span>
      </h3>
      {children}
    </div>
  );
}

interface PictureProps {
  /** Missing before the first run. */
  beat?: Beat;
  tools: readonly string[];
  timesRun?: ReadonlyMap<string, number>;
  /** The call waits for the user's consent or result. */
  isHeld?: boolean;
  /** The program's list, and what the model is writing. */
  list: ReactNode;
  writing?: ReactNode;
}

export function Picture({ beat, tools, timesRun, isHeld = false, list, writing }: PictureProps) {
  const isRunning = (beat?.kind === "call" && !isHeld) || (beat?.kind === "result" && beat.returned.by === "tool");
  const running = isRunning ? beat.tool : undefined;
  const isAsked = beat?.kind === "send" || beat?.kind === "reply";
  return (
    <div className={beat?.kind === "send" ? "picture sending" : "picture"}>
      {tools.length > 0 && (
        <>
          <Party name="tools" isActive={isRunning}>
            <article tabIndex={0}>
              {tools.map((name) => (
                <code key={name} className={name === running ? "running" : timesRun?.has(name) ? undefined : "muted"}>
                  {name}
                  {timesRun?.has(name) && ` ×${timesRun.get(name)}`}
                </code>
              ))}
            </article>
          </Party>
          <ToolsLink key={`tools ${beat?.kind} ${beat?.at}`} beat={beat} isHeld={isHeld} />
        </>
      )}
      <Party name="program" isActive={beat !== undefined && !isAsked && !isRunning && beat.kind !== "end"}>
        {list}
        {beat?.kind === "send" && <i key={beat.step.asked.time} className="travelling-list" />}
      </Party>
      <ModelLink key={`model ${beat?.kind} ${beat?.at}`} beat={beat} />
      <Party name="model" isActive={isAsked}>
        {writing && <article tabIndex={0}>{writing}</article>}
      </Party>
    </div>
  );
}
