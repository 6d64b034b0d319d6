// Asks a model for one small edit against the commonest mistakes.
import { fail } from "../base/problem";
import type { BenchServices } from "../bench/services";
import { plainTask } from "../cases/task";
import type { Target } from "../engines/engine";
import { helperVariant } from "../lab/variant";
import { openingMessages } from "../run/conversation";
import { eventsOf } from "../run/events";
import { runLoop } from "../run/loop";
import { confusionsAmong, underShownNames } from "./confusions";
import { editableUnits, readProposal, type Proposal } from "./proposal";
import { proposalSchema, proposerInput, PROPOSER_PROMPTS } from "./proposer-text";
import type { Situation } from "./step";
import type { TriedStep } from "./tuning";

export async function propose(
  { variant, cases, failures }: Situation,
  earlier: readonly TriedStep[],
  { validator, sandbox, signal, target, seed }: BenchServices & { target: Target; seed: number },
): Promise<Proposal & { reply: string }> {
  const { language = "en" } = variant;
  const units = editableUnits(variant);
  const confusions = confusionsAmong(underShownNames(variant, failures), earlier.length, language);
  const tried = earlier.flatMap(({ outcome, edit }) =>
    edit && outcome !== "kept" ? [`- "${edit.removed}" -> "${edit.added}"`] : [],
  );
  const proposer = helperVariant("proposer", PROPOSER_PROMPTS[language], proposalSchema(units.length), {
    seed,
    maxTokens: 400,
  });
  const messages = openingMessages(proposer, plainTask(proposerInput(units, confusions, tried, language)));
  const { events } = await runLoop({ validator, sandbox, signal, variant: proposer, target, messages });
  signal.throwIfAborted();
  const [ended] = eventsOf(events, "ended");
  if (ended?.reason === "error") fail(ended.problem);
  if (ended && "finding" in ended && ended.finding.code === "context-overflow") fail(ended.finding);
  const reply = eventsOf(events, "replied")[0]?.reply.content ?? "";
  return { ...readProposal(reply, variant, cases), reply };
}
