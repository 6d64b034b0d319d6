// What a proposer wrote, as one edit of one unit, or the reason why it is not used.
import { asNumber, asObject, asText, own } from "../base/json";
import { wordsOf } from "../base/text";
import { labelOf, type Case } from "../cases/task";
import type { Variant } from "../lab/variant";
import { findJson } from "../run/findings/json-reply";
import { ACTIONS, LONGEST_EDIT } from "./proposer-text";
import { followedBy, replaced, textOf, unitsOf, without, type Unit } from "./units";

export interface Edit {
  tool: string | null;
  line: number;
  blame: string;
  /** Either may be empty. */
  removed: string;
  added: string;
}

export type Refusal = "unreadable" | "no-such-line" | "too-large" | "no-change" | "pasted-input" | "repeated";

export type Proposal = { edit: Edit; variant: Variant; refusal?: undefined } | { edit: Edit | null; refusal: Refusal };

/** An empty prompt or description has a unit too, so that it can be filled. */
export function editableUnits(variant: Variant): Unit[] {
  const units = unitsOf(variant);
  return [null, ...variant.tools.map(({ name }) => name)].flatMap((tool) => {
    const found = units.filter((unit) => unit.tool === tool);
    return found.length > 0 ? found : [{ tool, line: 1, text: "", start: 0 }];
  });
}

const PASTED_WORDS = 6;

/** The whole of a short input, or six words in a row of a longer one, unless they were there already. */
function pastesAnInput(added: string, before: string, cases: readonly Case[]): boolean {
  const [now = "", old = ""] = [added, before].map((text) => ` ${wordsOf(text).join(" ")} `);
  return cases.some((each) => {
    const words = wordsOf(labelOf(each));
    const length = Math.min(PASTED_WORDS, words.length);
    return words.some((_, at) => {
      const run = ` ${words.slice(at, at + length).join(" ")} `;
      return at + length <= words.length && now.includes(run) && !old.includes(run);
    });
  });
}

export function readProposal(reply: string, variant: Variant, seen: readonly Case[]): Proposal {
  const json = asObject(findJson(reply).json?.value);
  const action = ACTIONS.find((each) => each === own(json, "action"));
  if (!action) return { edit: null, refusal: "unreadable" };
  const unit = editableUnits(variant)[(asNumber(own(json, "line")) ?? 0) - 1];
  if (!unit) return { edit: null, refusal: "no-such-line" };
  const added = action === "delete" ? "" : asText(own(json, "text")).trim();
  const edit = {
    tool: unit.tool,
    line: unit.line,
    blame: asText(own(json, "blame")),
    removed: action === "add_after" ? "" : unit.text,
    added,
  };
  const whole = textOf(variant, unit.tool);
  if (added.length > Math.max(LONGEST_EDIT, edit.removed.length) || /[\r\n]/.test(added))
    return { edit, refusal: "too-large" };
  if (added === edit.removed || (action === "add_after" && whole.includes(added)))
    return { edit, refusal: "no-change" };
  if (pastesAnInput(added, whole, seen)) return { edit, refusal: "pasted-input" };
  if (added === "") return { edit, variant: without(variant, [unit]) };
  return {
    edit,
    variant:
      action === "add_after" && unit.text !== "" ? followedBy(variant, unit, added) : replaced(variant, unit, added),
  };
}
