// Why a model did not call a tool as it should: the chat template, the model's capacity, or the description.
import type { Message } from "../base/chat";
import { fail, toProblem, type Problem } from "../base/problem";
import { plainTask } from "../cases/task";
import type { Expect } from "../checks/expect";
import type { Target } from "../engines/engine";
import { withNamesOf } from "../lab/describe";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import { eventsOf, type EventOf } from "../run/events";
import { invalidates } from "../run/findings/finding";
import { runLoop, type Services } from "../run/loop";
import { chatRequest } from "../run/request";
import { scoreRun } from "../score/score";

export type TemplateEvidence =
  | { by: "prompt"; carries: boolean; rendered: string }
  | { by: "tokens"; carries: boolean; withTool: number; without: number }
  | { by: "refusal"; carries: false; problem: Problem }
  | { by: "nothing"; carries: null };

export interface Try {
  called: boolean;
  hasRightArguments: boolean;
  replied: EventOf<"replied">;
}

export type ToolFailureCause =
  | "template"
  | "capacity"
  | "description"
  | "unsure-arguments"
  | "unsure-format"
  | "unsure-template"
  | "unsure-mixed"
  | "unsure-cut";

export interface Investigation {
  template: TemplateEvidence;
  tries: Try[];
  cause: ToolFailureCause;
}

export interface Subject extends Services {
  variant: Variant;
  target: Target;
  tool: Tool;
  /** The conversation that failed, without the variant's system message and examples. */
  conversation: readonly Message[];
  /** What the call's arguments must be, if the case says. */
  expect: Pick<Expect, "keyword" | "args" | "argsSchema">;
  signal: AbortSignal;
}

/** Above temperature 0, one reply may be luck. */
const TRIES_WHEN_SAMPLING = 3;

export const orderToCall = (tool: string): string =>
  `Call the tool ${tool} now, with arguments taken from the user's message. Do not answer in text.`;

const bare = ({ variant }: Subject, tools: Tool[], settings: Partial<Variant["settings"]> = {}): Variant => ({
  ...variant,
  tools,
  schema: null,
  grammar: null,
  settings: { ...variant.settings, ...settings },
});

async function firstReply(subject: Subject, variant: Variant, messages: Message[]): Promise<EventOf<"replied">> {
  const { events } = await runLoop({ ...subject, variant, messages, firstReplyOnly: true });
  subject.signal.throwIfAborted();
  const [ended] = eventsOf(events, "ended");
  return (
    eventsOf(events, "replied")[0] ??
    fail(ended?.reason === "error" ? ended.problem : { code: "context-overflow", detail: "" })
  );
}

/** A template carries tools if offering one changes the prompt: its text where the engine shows it, else its length. */
async function examineTemplate(subject: Subject): Promise<TemplateEvidence> {
  const { target, tool, signal } = subject;
  const messages: Message[] = [{ role: "user", content: "Hello" }];
  const render = (tools: Tool[]) =>
    target.engine.render(chatRequest(bare(subject, tools), target.model, messages, "step"), signal);
  const count = async (tools: Tool[]) =>
    (await firstReply(subject, bare(subject, tools, { maxTokens: 1 }), messages)).reply.usage.prompt;
  try {
    const rendered = await render([tool]);
    if (rendered !== null)
      return { by: "prompt", carries: rendered !== (await render([])) && rendered.includes(tool.name), rendered };
    const [withTool, without] = [await count([tool]), await count([])];
    if (!withTool || !without) return { by: "nothing", carries: null };
    return { by: "tokens", carries: withTool > without, withTool, without };
  } catch (error) {
    const problem = toProblem(error);
    const refusesTools =
      problem.code === "http-error" && /not support tools|tools? .*requires? --/i.test(problem.detail);
    if (refusesTools) return { by: "refusal", carries: false, problem };
    throw error;
  }
}

function causeOf({ carries }: TemplateEvidence, tries: readonly Try[]): ToolFailureCause {
  const has = (code: string) => tries.some(({ replied }) => replied.findings.some((finding) => finding.code === code));
  if (tries.every(({ called }) => called))
    return tries.every(({ hasRightArguments }) => hasRightArguments) ? "description" : "unsure-arguments";
  if (tries.some(({ called }) => called)) return "unsure-mixed";
  if (has("truncated")) return "unsure-cut";
  // The model did try. Either it has the syntax wrong, or the template teaches one that the engine does not read.
  if (has("call-as-text") || has("engine-rejected-call")) return "unsure-format";
  const madeCall = tries.some(({ replied }) => replied.reply.calls.length > 0);
  return carries === null && !madeCall ? "unsure-template" : "capacity";
}

/** Runs no tool. Throws if the engine fails, since then nothing is learnt. */
export async function findOutWhich(subject: Subject): Promise<Investigation> {
  const { tool, conversation, expect, variant } = subject;
  const template = await examineTemplate(subject);
  if (template.carries === false) return { template, tries: [], cause: "template" };

  const messages: Message[] = [
    { role: "system", content: orderToCall(tool.name) },
    ...withNamesOf("model", variant.tools, conversation),
  ];
  const tries: Try[] = [];
  while (tries.length < (variant.settings.temperature > 0 ? TRIES_WHEN_SAMPLING : 1)) {
    const replied = await firstReply(
      subject,
      bare(subject, [tool], { seed: (variant.settings.seed ?? 0) + tries.length }),
      messages,
    );
    const { checks } = await scoreRun([replied], plainTask("", expect), { ...subject, tools: [tool] });
    const hasRightArguments = checks.every(({ pass }) => pass);
    tries.push({
      replied,
      hasRightArguments,
      called: replied.reply.calls.length > 0 && !replied.findings.some(invalidates),
    });
  }
  return { template, tries, cause: causeOf(template, tries) };
}
