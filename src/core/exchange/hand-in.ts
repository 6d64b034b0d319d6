// A hand-in is a lab whose manifest says whose it is, and which variant is the answer.
import { asList, asNumber, asObject, asText, jsonText, type Json } from "../base/json";
import { isNumeric } from "../base/numbers";
import { fail } from "../base/problem";
import { withManifestValue } from "../edits/edit";
import { parseYamlFile } from "../files/document";
import { Field } from "../files/field";
import { findVariant, type LabFiles } from "../lab/lab-files";
import type { VariantSpec } from "../lab/manifest";

const KEY = "x-handin";

/** What the learner's own bench gave. Nothing vouches for it. */
export type Claim = { score: number; cases: number; model: string };

export type NotebookLine = { run: number; time: string; scores: Record<string, number>; note: string };

export type Cover = {
  name: string;
  variant: string;
  claimed: Claim | null;
  notebook: NotebookLine[];
  time?: string;
  /** A random word of the learner's browser, which tells apart two learners of one name. */
  browser?: string;
};

export interface HandIn extends Cover {
  lab: LabFiles;
  spec: VariantSpec;
}

export const asHandIn = (lab: LabFiles, cover: Cover): LabFiles => withManifestValue(lab, [KEY], cover);

export const coverOf = ({ manifest, files }: LabFiles): Field =>
  new Field(parseYamlFile(manifest, files.get(manifest) ?? "")).at(KEY);

function readClaim(claimed: Json | undefined): Claim | null {
  const { score, cases, model } = asObject(claimed);
  const isShare = typeof score === "number" && score >= 0 && score <= 1;
  return isShare ? { score, cases: asNumber(cases) ?? 0, model: asText(model) } : null;
}

function readLine(line: Json): NotebookLine {
  const { run, time, scores, note } = asObject(line);
  const figures = Object.entries(asObject(scores)).filter(
    (entry): entry is [string, number] => typeof entry[1] === "number",
  );
  return { run: asNumber(run) ?? 0, time: asText(time), scores: Object.fromEntries(figures), note: asText(note) };
}

/** A learner may be known by a number. */
export const learnerNameOn = (cover: Field): string =>
  isNumeric(cover.at("name").value) ? jsonText(cover.at("name").value) : cover.at("name").name().trim();

export function readHandIn(lab: LabFiles): HandIn {
  const cover = coverOf(lab);
  if (!cover.isSet) fail({ code: "not-a-hand-in" });
  const variant = cover.at("variant").name();
  return {
    name: learnerNameOn(cover),
    variant,
    claimed: readClaim(cover.at("claimed").value),
    notebook: asList(cover.at("notebook").value).map(readLine),
    time: asText(cover.at("time").value),
    browser: asText(cover.at("browser").value),
    lab,
    spec: findVariant(lab, variant).spec,
  };
}
