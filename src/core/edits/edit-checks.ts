// Adding a check to those that every case gets, without losing any that is there.
import { asObject, own, plain, type Json } from "../base/json";
import { answerHashOf } from "../cases/marks";
import { readExpect, type Expect } from "../checks/expect";
import { Field } from "../files/field";
import { sourceOf } from "../files/files";
import { manifestOf, writtenManifest, type LabFiles } from "../lab/lab-files";
import { readLab, type LabView } from "../lab/read-lab";
import { filledChecks } from "./case-draft";
import { withFile, withManifestValue } from "./edit";

export interface NewCheck {
  key: "maxWords" | "noNewNumbers" | "matchesNone" | "excludes" | "contains" | "matches" | "rubric";
  value: Json;
}

export const sharedChecks = (lab: LabFiles): Expect =>
  manifestOf(lab).checks.optional((field) => readExpect(field, sourceOf(lab.files))) ?? {};

/** Empty if it is not filled in. Throws if its value will not do. */
export const expectOf = ({ key, value }: NewCheck): Expect =>
  readExpect(new Field({ value: filledChecks({ [key]: value }), placeOf: () => ({ file: "" }) }), sourceOf(new Map()));

/** Lists merge and criteria follow each other. Any other value replaces the present one. */
export function mergedValue(shared: Expect, check: NewCheck): Json {
  const [present, added] = [shared[check.key], expectOf(check)[check.key]];
  if (present === undefined || added === undefined) return added ?? present ?? "";
  if (Array.isArray(present)) return [...new Set([present, added].flat())];
  if (check.key !== "rubric") return added;
  return plain(present).includes(plain(added)) ? present : `${plain(present).trimEnd()}\n${plain(added)}`;
}

/** A required text counts as an expected answer, so the marks from which it was made would lapse with it. */
function withMarksKept(lab: LabFiles, before: LabView): LabFiles {
  const path = before.manifest?.marks ?? "";
  const text = lab.files.get(path);
  if (text === undefined) return lab;
  const { cases } = readLab(sourceOf(lab.files), lab.manifest).cases;
  const now = new Map(cases.map((each) => [each.id, answerHashOf(each)]));
  const moved = new Map(before.cases.cases.map((each) => [answerHashOf(each), now.get(each.id)]));
  const repinned = text.replace(/(?<="expected": ?")\w+/g, (hash) => moved.get(hash) ?? hash);
  return withFile(lab, path, repinned);
}

export function withSharedCheck(lab: LabFiles, view: LabView, check: NewCheck): LabFiles {
  const value = mergedValue(sharedChecks(lab), check);
  const isFirst = Object.keys(asObject(own(writtenManifest(lab), "checks"))).length === 0;
  const changed = isFirst
    ? withManifestValue(lab, ["checks"], { [check.key]: value })
    : withManifestValue(lab, ["checks", check.key], value);
  return check.key === "contains" ? withMarksKept(changed, view) : changed;
}
