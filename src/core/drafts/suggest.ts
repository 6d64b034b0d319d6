// New cases like some that the lab has, written and labelled by a model. None counts until the user confirms it.
import type { Message } from "../base/chat";
import { asObject, asText, isObject, jsonText, own, parseJson, type Json, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { loosely } from "../base/text-match";
import { allowedValues } from "../cases/columns";
import { plainTask } from "../cases/task";
import { CHECKS } from "../checks/expect";
import { anyItem, memberPath } from "../checks/json-paths";
import { BLANK_CASE, caseDraft, type CaseDraft, type TurnDraft } from "../edits/case-draft";
import type { Target } from "../engines/engine";
import type { LabView } from "../lab/read-lab";
import { caseName } from "../lab/tools-file";
import { helperVariant } from "../lab/variant";
import { openingMessages } from "../run/conversation";
import { eventsOf } from "../run/events";
import { runLoop, type Services } from "../run/loop";

const PROMPTS = {
  en: [
    "You write test cases for an assistant.",
    "You get some cases as JSON. Write one new case of the same kind, in the same language, and as hard.",
    "Change the subject, the names and the numbers. Never copy a case.",
    "What it expects must be right for what it asks. Reply with JSON only.",
  ].join("\n"),
  fr: [
    "Tu écris des cas de test pour un assistant.",
    "Tu reçois quelques cas en JSON. Écris un nouveau cas du même genre, dans la même langue, et aussi difficile.",
    "Change le sujet, les noms et les nombres. Ne recopie jamais un cas.",
    "Ce qu'il attend doit être juste pour ce qu'il demande. Réponds uniquement en JSON.",
  ].join("\n"),
};

const SHOWN = 3;

/** Without a push in some direction, a small model copies what it has just read. */
const REQUESTS = {
  en: "Write one new case. It must be about something else: a thing or a name that starts with the letter",
  fr: "Écris un nouveau cas. Il doit parler d'autre chose : un objet ou un nom qui commence par la lettre",
};

/** The other checks are rules, which the new case takes over. */
const answersIn = (expect: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(expect).filter(([key]) => CHECKS.get(key)?.role === "answer"));

function shown({ vars, input, expect, turns }: CaseDraft): JsonObject {
  const later = turns.map((turn) => ({ input: turn.input, expect: answersIn(turn.expect) }));
  return {
    ...(Object.keys(vars).length > 0 && { vars }),
    ...(input !== "" && { input }),
    expect: answersIn(expect),
    ...Object.fromEntries(later.map((turn, index) => [`turn${index + 2}`, turn])),
  };
}

/** A schema for values shaped like this one. `choicesAt` knows the enums. */
function shapeOf(value: Json, path: string, choicesAt: (path: string) => Json[]): JsonObject {
  if (choicesAt(path).length > 0) return { enum: choicesAt(path) };
  if (Array.isArray(value))
    return {
      type: "array",
      items: shapeOf(value[0] ?? "", `${path}[]`, choicesAt),
      minItems: Math.min(1, value.length),
      maxItems: value.length + 1,
    };
  if (!isObject(value))
    return value === null
      ? { type: "null" }
      : { type: typeof value, ...(typeof value === "string" && { minLength: 1 }) };
  const members = Object.entries(value).map(([key, member]) => [
    key,
    shapeOf(member, memberPath(path, key), choicesAt),
  ]);
  return {
    type: "object",
    properties: Object.fromEntries(members),
    required: Object.keys(value),
    additionalProperties: false,
  };
}

export interface Suggesting extends Services {
  view: LabView;
  target: Target;
  signal: AbortSignal;
}

/** What the model writes under the schema, or undefined if that is unusable. Throws if the engine fails. */
export async function writtenBy(
  suggesting: Suggesting,
  prompt: string,
  input: string,
  schema: JsonObject,
  seed: number,
  examples: Message[] = [],
) {
  const variant = { ...helperVariant("(suggester)", prompt, schema, { temperature: 0.9, seed }), examples };
  const { events } = await runLoop({ ...suggesting, variant, messages: openingMessages(variant, plainTask(input)) });
  suggesting.signal.throwIfAborted();
  const [[ended], [replied]] = [eventsOf(events, "ended"), eventsOf(events, "replied")];
  if (ended?.reason === "error") fail(ended.problem);
  return replied?.findings.length === 0 ? parseJson(replied.reply.content) : undefined;
}

/** As model-labelled, or null if the lab already asks the same. */
export function ifNew({ view, target }: Suggesting, draft: CaseDraft): CaseDraft | null {
  const asked = ({ input, vars }: CaseDraft) => loosely(JSON.stringify([input.replace(/[.?!\s]+$/, ""), vars]));
  const isKnown = view.cases.table?.rows.some((_, row) => asked(caseDraft(view, row) ?? BLANK_CASE) === asked(draft));
  return isKnown ? null : { ...draft, labelledBy: target.model };
}

/** A case like the `models`, or null if the model wrote nothing usable and new. `attempt` varies what it is shown. */
export async function suggestCase(
  suggesting: Suggesting,
  models: readonly CaseDraft[],
  attempt: number,
): Promise<CaseDraft | null> {
  const { view } = suggesting;
  const examples = models.slice(0, SHOWN).map((_, index) => models[(attempt + index) % models.length]!);
  const like = examples.at(-1)!;
  const tools = view.variants.flatMap(({ read }) => read?.variant.tools.map(caseName) ?? []);
  function choicesAt(path: string): Json[] {
    const [, field] = path.split(/^(?:turn\d+\.)?expect\.fields\./);
    if (field !== undefined) return allowedValues(view.cases.paths.get(anyItem(field)) ?? {});
    return /expect\.(tool|calls\[\]\.tool)$/.test(path) && tools.length > 0
      ? [...new Set(tools), ...(path.includes("calls") ? [] : [null])]
      : [];
  }
  const language = view.manifest?.language ?? "en";
  const request = `${REQUESTS[language]} ${"MSBTPLCDGR"[attempt % 10]}.`;
  const input = [...examples.map((each) => jsonText(shown(each))), "", request].join("\n");
  const written = await writtenBy(suggesting, PROMPTS[language], input, shapeOf(shown(like), "", choicesAt), attempt);
  if (written === undefined) return null;
  const turnOf = (old: TurnDraft, turn: Json | undefined): TurnDraft => ({
    input: asText(own(turn, "input")),
    expect: { ...old.expect, ...asObject(own(turn, "expect")) },
  });
  return ifNew(suggesting, {
    ...like,
    ...turnOf(like, written),
    vars: Object.fromEntries(Object.keys(like.vars).map((name) => [name, asText(own(own(written, "vars"), name))])),
    turns: like.turns.map((turn, index) => turnOf(turn, own(written, `turn${index + 2}`))),
  });
}
