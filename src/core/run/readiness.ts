// What can be known of a variant on an engine before the model is asked anything.
import { fail, type Problem } from "../base/problem";
import { lineAt } from "../base/text";
import type { ChatRequest, Target } from "../engines/engine";
import { loadedSkill, skillsOf } from "../lab/skills";
import type { Variant } from "../lab/variant";
import { risksOfEnforcing } from "../schema/engine-safety";
import { locateKeyword } from "../schema/locate";
import { systemMessage } from "./conversation";
import { chatRequest } from "./request";
import { estimate, estimateTools } from "./tokens";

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
      ...(file && { at: { file, line: lineAt(schemaText, locateKeyword(schemaText, risk.path).start) } }),
    });
}

/** The skills that would not fit the context beside the system message and the tools. */
export async function oversizedSkills(
  variant: Variant,
  target: Target,
  signal: AbortSignal,
): Promise<Problem<"skill-too-long">[]> {
  const skills = skillsOf(variant.tools);
  if (skills.length === 0) return [];
  const size = await target.engine.contextSize(chatRequest(variant, target.model, [], "step"), signal);
  const room = (size ?? Infinity) - estimate(systemMessage(variant)).tokens - estimateTools(variant.tools).tokens;
  return skills
    .map((skill) => ({
      code: "skill-too-long" as const,
      name: skill.name,
      tokens: estimate(loadedSkill(skill)).tokens,
    }))
    .flatMap((problem) => (size !== null && problem.tokens > room ? [{ ...problem, contextSize: size }] : []));
}

/** Throws what would fail every run, and gives the warnings that are already known. */
export async function checkReady(variant: Variant, target: Target, signal: AbortSignal): Promise<Problem[]> {
  await refuseHarm(variant, target, chatRequest(variant, target.model, [], "constrain"), signal);
  const ofEngine = target.engine.warnings(chatRequest(variant, target.model, [], "step"));
  return [...ofEngine, ...(await oversizedSkills(variant, target, signal))];
}
