// What can be known of a variant on an engine before the model is asked anything.
import { fail, type Problem } from "../base/problem";
import { lineAt } from "../base/text";
import type { ChatRequest, Target } from "../engines/engine";
import type { Variant } from "../lab/variant";
import { risksOfEnforcing } from "../schema/engine-safety";
import { locate } from "../schema/locate";
import { chatRequest } from "./request";

/** Throws if this engine would be harmed by enforcing the request's schema. */
export async function refuseHarm(
  { schemaFile: file, schemaText }: Variant,
  { engine }: Target,
  request: ChatRequest,
  signal: AbortSignal,
): Promise<void> {
  const risks = request.schema ? risksOfEnforcing(request.schema) : [];
  if (risks.length === 0) return;
  const converter = await engine.converter(signal);
  const risk = risks.find(({ harms }) => harms.includes(converter));
  if (risk)
    fail({
      ...risk.problem,
      ...(file && { at: { file, line: lineAt(schemaText, locate(schemaText, risk.path).start) } }),
    });
}

/** Throws what would fail every run, and gives the warnings that are already known. */
export async function checkReady(variant: Variant, target: Target, signal: AbortSignal): Promise<Problem[]> {
  await refuseHarm(variant, target, chatRequest(variant, target.model, [], "constrain"), signal);
  return target.engine.warnings(chatRequest(variant, target.model, [], "step"));
}
