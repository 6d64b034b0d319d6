// What to offer as the expectations of a case that is saved from a run.
import { asObject, asText, own, plain } from "../base/json";
import { cellColumns, type CellPath } from "../lab/case-cells";
import { EXPECT_KEYS } from "../lab/checks";
import { inputPathOf } from "../lab/edit-cases";
import type { LabView } from "../lab/read-lab";
import type { Variant } from "../lab/variant";
import { findJson } from "../run/findings/json-reply";
import type { Score } from "../score/score";

/** The table's own columns, so that the new row is like the others; for a first case, what suits the run. */
export function expectationColumns(view: LabView, variant: Variant): CellPath[] {
  const { table, properties } = view.cases;
  const present = (table ? cellColumns(table) : []).filter(
    (path) => ![inputPathOf(view).join(), "id", "history", "tags", "note"].includes(path.join()),
  );
  if (present.length > 0) return present;
  const names =
    variant.schema && properties.size > 0
      ? [...properties.keys()]
      : variant.tools.length > 0
        ? ["tool", "keyword"]
        : ["contains"];
  return names.map((name) => [name]);
}

export function whatHappened(path: CellPath, score: Score | null): string {
  const key = path.at(-1) ?? "";
  const [first] = score?.calls ?? [];
  if (!score) return "";
  if (path.length === 3 || !EXPECT_KEYS.includes(key)) return plain(own(findJson(score.reply).json?.value, key) ?? "");
  if (key === "tool") return first ? asText(first.tool) : "none";
  if (key === "calls") return score.calls.map((call) => asText(call.tool)).join(", ");
  if (key === "args") return first ? plain(asObject(first.args)) : "";
  return key === "equals" ? score.reply.trim() : "";
}
