// Adding a check to those that every case gets, without losing any that is there.
import { asObject, own, plain, sameJson, type Json } from "../base/json";
import { readExpect, type Expect } from "../checks/expect";
import { Field } from "../files/field";
import { sourceOf } from "../files/files";
import { manifestOf, writtenManifest, type LabFiles } from "../lab/lab-files";
import { filledChecks } from "./case-draft";
import { withManifestValue } from "./edit";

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

export const hasCheck = (shared: Expect, check: NewCheck): boolean =>
  sameJson(mergedValue(shared, check), shared[check.key]);

export function withSharedCheck(lab: LabFiles, check: NewCheck): LabFiles {
  const value = mergedValue(sharedChecks(lab), check);
  const isFirst = Object.keys(asObject(own(writtenManifest(lab), "checks"))).length === 0;
  return isFirst
    ? withManifestValue(lab, ["checks"], { [check.key]: value })
    : withManifestValue(lab, ["checks", check.key], value);
}
