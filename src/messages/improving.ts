// A next step and an Improve, in words. The page, the command and the reports say the same.
import { diffArrays } from "diff";
import { asObject, plain } from "../core/base/json";
import { allowedValues, typesOf } from "../core/cases/columns";
import { changesNeeded } from "../core/improve/ablation";
import { changesBetween, type Change } from "../core/improve/changes";
import { propertiesOf } from "../core/improve/reply-schema";
import { STEPS, type Suggestion } from "../core/improve/steps";
import type { TriedStep, Tuning } from "../core/improve/tuning";
import type { WordedStep } from "../core/report/worded";
import type { Sentence } from "./beats";
import type { Words } from "./languages";

export interface ChangeLine {
  sign: "+" | "-" | " ";
  text: string;
  /** It describes a change, and is not text that the model is sent. */
  isNote?: true;
}

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim() !== "");

/** Of what stays, only the last line before an addition is shown. */
function wordingLines({ tool, parameter, before, after }: Change & { part: "wording" }, t: Words): ChangeLine[] {
  const place = tool === null ? "" : `${[tool, parameter].filter(Boolean).join(".")}${t.colon}`;
  return diffArrays(linesOf(before), linesOf(after)).flatMap(({ added, removed, value }, at, all): ChangeLine[] => {
    if (added || removed) return value.map((line) => ({ sign: added ? "+" : "-", text: place + line }));
    return tool === null && all[at + 1]?.added ? [{ sign: " ", text: value.at(-1)! }] : [];
  });
}

function addedText(change: Exclude<Change, { part: "wording" }>, t: Words): string {
  const words = t.experiments;
  if (change.part === "examples") return words.addsExamples(change.count);
  if (change.part === "setting") {
    const { key, value } = change;
    if (key === "constrain" && value) return words.holdsToSchema;
    return `${t.settings.names[key]}${t.colon}${typeof value === "boolean" ? words.switched(value) : plain(value)}`;
  }
  const types = new Map(Object.entries(t.forms.types));
  const fields = Object.entries(propertiesOf(change.schema)).map(([name, part]) => {
    const { length } = allowedValues(asObject(part));
    return `${name} (${
      length > 0
        ? words.oneOf(length)
        : typesOf(asObject(part))
            .map((type) => types.get(plain(type)) ?? plain(type))
            .join(" | ") || "…"
    })`;
  });
  return `${t.parts.schema}${t.colon}${fields.join(", ")}`;
}

const changeLines = (changes: readonly Change[], t: Words): ChangeLine[] =>
  changes.flatMap((change) =>
    change.part === "wording" ? wordingLines(change, t) : { sign: "+", text: addedText(change, t), isNote: true },
  );

export const signed = ({ sign, text }: ChangeLine): string => `${sign} ${text}`;

export function findingOf({ kind, facts, runs, total }: Suggestion, t: Words): Sentence {
  const [lead, evidence] = STEPS[kind][t.language].finds(facts);
  return [lead, runs.length > 0 ? t.experiments.inCases(runs.length, total, evidence) : evidence];
}

/** How many examples fit is known only once the engine has counted them. */
export function differenceOf({ kind, variant, derived }: Suggestion, t: Words): ChangeLine[] {
  if (kind === "examples") return [{ sign: "+", text: t.experiments.wouldAddExamples, isNote: true }];
  return derived ? changeLines(changesBetween(variant, derived), t) : [];
}

export function wordedStep(step: Suggestion | undefined, t: Words): WordedStep | undefined {
  if (!step) return undefined;
  const { why, asks } = STEPS[step.kind][t.language];
  return {
    variant: step.variant.name,
    step: step.kind,
    message: [...findingOf(step, t), ...(asks ? [asks(step.facts)] : [])].join(" "),
    why,
    cases: step.runs.map((run) => run.case.id),
    changes: differenceOf(step, t)
      .filter(({ sign }) => sign !== " ")
      .map(signed),
  };
}

export const stepName = ({ kind }: Pick<TriedStep, "kind">, t: Words): string =>
  kind === "edit" ? t.experiments.proposedEdit : STEPS[kind][t.language].name;

/** An edit that was refused made no change, and is shown as it was proposed. */
export function triedLines({ changes, edit }: TriedStep, t: Words): ChangeLine[] {
  if (changes.length > 0 || !edit) return changeLines(changes, t);
  return changeLines([{ part: "wording", tool: edit.tool, before: edit.removed, after: edit.added }], t);
}

/** Empty if so many held-out cases can give a verdict. */
export const tooFewText = (heldOut: number, t: Words): string =>
  heldOut < changesNeeded(1) ? t.experiments.tooFewHeldOut(heldOut, changesNeeded(1)) : "";

/** What the held-out cases say. Only a verdict calls a gain real. */
export function tuningVerdict({ heldOut, steps }: Tuning, t: Words): Sentence {
  const words = t.experiments;
  const { versus, cases, before, after, zeroAfter } = heldOut;
  if (!versus) return [words.noVerdict, words.unfinished];
  const [from, to] = [before, after].map((score) => (score === null ? "–" : t.percent(score)));
  if (!steps.some(({ outcome }) => outcome === "kept"))
    return [words.nothingKept, words.heldOutAlone(cases.length, from!)];
  const changes = t.review.says.changes(versus.fixed.length, versus.broke.length, versus.verdict !== "unclear");
  const rest = [
    words.heldOutScore(cases.length, from!, to!),
    zeroAfter ? words.stoppedAtZero(zeroAfter, versus.fixed.length) : changes,
  ];
  return [
    versus.toMark ? words.heldOutOpen(versus.toMark) : words.heldOutVerdicts[versus.verdict],
    [...rest, tooFewText(cases.length, t)].join(" ").trim(),
  ];
}
