import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { attempt, fail } from "../../core/base/problem";
import { shorten } from "../../core/base/text";
import type { Concurrency } from "../../core/bench/lanes";
import { targetOrigin } from "../../core/bench/results";
import { labelOf, type Case } from "../../core/cases/task";
import { parcelsAmong, receive, type HandInFile, type Received } from "../../core/exchange/received";
import { starterFor } from "../../core/exchange/take";
import { answerOf } from "../../core/grading/answers";
import { grade } from "../../core/grading/grade";
import { gradeOf, gradesCsv, gradesReport, hardCases, type Grade } from "../../core/grading/grades";
import { isManifest, referencedFiles } from "../../core/lab/discover";
import { readLab } from "../../core/lab/read-lab";
import { connectJudge, connectVariants, type EngineFlags } from "../host/engines";
import { english } from "../host/english";
import { listFiles, systemCode } from "../host/folder";
import { withLab } from "../host/open-lab";
import { checkWritable, writeWhole } from "../host/output";
import { manifestOn, withPreparedLab, type LabFlags } from "../host/prepare-lab";
import { inTerminal } from "../host/progress";
import { EXIT, ExitError, printable, table, tell } from "../host/terminal";
import { percent, writeExperiment } from "./experiment";

export interface GradeFlags extends EngineFlags, Omit<LabFlags, "variant"> {
  repeats: number;
  concurrency: Concurrency;
  cache?: string;
  json?: string;
  csv?: string;
}

function parcelsAt(path: string): HandInFile[] {
  const stats = statSync(path, { throwIfNoEntry: false }) ?? fail({ code: "file-missing", path });
  const isLoneFile = stats.isFile() && !isManifest(path);
  const folder = stats.isFile() ? dirname(path) : path;
  const files = (isLoneFile ? [basename(path)] : listFiles(folder, "")).map((inner) => ({
    path: inner,
    size: attempt(() => statSync(join(folder, inner)).size).value ?? 0,
    read: () =>
      readFile(join(folder, inner)).catch((error: unknown) =>
        fail({ code: "file-unreadable", path: inner, detail: systemCode(error) }),
      ),
  }));
  const parcels = parcelsAmong(files).map(({ file, open }) => ({
    open,
    file: isManifest(file) ? path : join(folder, file),
  }));
  return parcels.length > 0 ? parcels : fail({ code: "not-a-hand-in" });
}

function parcelsOrWhyNot(path: string): HandInFile[] {
  const { value, problem } = attempt(() => parcelsAt(path));
  return problem ? [{ file: path, open: async () => fail(problem) }] : value;
}

const MOST_HARD_CASES = 10;

function blocksOf(grades: readonly Grade[], cases: readonly Case[]): string[] {
  const rows = grades.map(({ received, score, interval, counts, missing, promptTokens, goalMet }) => [
    received.name,
    percent(received.value?.claimed?.score ?? null),
    percent(score) + (score !== null && missing > 0 ? " (partial)" : ""),
    interval?.map(percent).join("-") ?? "-",
    score === null ? "-" : `${counts.pass}/${counts.pass + counts.wrong + counts.invalid}`,
    String(promptTokens ?? "-"),
    goalMet === null ? "-" : goalMet ? "met" : "not met",
  ]);
  const hard = hardCases(grades, cases)
    .slice(0, MOST_HARD_CASES)
    .map(({ case: each, failed, of }) => `  ${failed} of ${of}: ${printable(shorten(labelOf(each), 100))}`);
  return [
    table([["learner", "claimed", "score", "95% interval", "pass", "tokens", "goal"], ...rows]),
    hard.length > 0 ? ["Cases that most of the class fails:", ...hard].join("\n") : "",
  ];
}

const tellProblem = ({ file }: Received, { problem }: Pick<Grade, "problem">) =>
  problem && tell(`${file}: ${english.problem(problem)}`);

export async function gradeCommand(path: string, paths: readonly string[], flags: GradeFlags): Promise<number> {
  const manifest = await withLab(path, async (disk) => manifestOn(disk));
  const all = await receive([...new Set(paths)].flatMap(parcelsOrWhyNot));
  const starters = [...new Set(all.flatMap(({ value }) => (value ? starterFor(manifest, value.variant).name : [])))];
  if (starters.length === 0) {
    for (const received of all) tellProblem(received, received);
    throw new ExitError(EXIT.usage, "There is no hand-in to grade.");
  }
  if (!manifest.goal) tell("note: This lab has no `goal`, so only the prompt is taken from each hand-in.");
  for (const file of [flags.json, flags.csv]) if (file !== undefined && file !== "-") checkWritable(file);

  return withPreparedLab(path, { ...flags, variant: starters }, async (lab, services, { disk, listings }) => {
    const open = { manifest: disk.manifest, files: referencedFiles(disk.source, disk.manifest).files };
    const exercise = { open, listings, view: readLab(disk.source, disk.manifest, listings) };
    const answers = all.map((received) => answerOf(exercise, received));
    const entrants = await connectVariants(lab.variants, flags);
    const judge = await connectJudge(lab, flags);
    const { cases } = lab;
    const runs = cases.length * flags.repeats;
    const different = new Set(answers.flatMap(({ value }) => value?.hash ?? [])).size;
    tell(`${all.length} hand-in(s), with ${different} different answer(s) to run on ${cases.length} case(s).`);
    const watching = inTerminal(services, flags, String(different * runs));
    const { inspections, results, problem } = await grade({
      ...watching,
      judge,
      answers: answers.flatMap(({ value }) => value ?? []),
      starters: entrants,
      cases,
      repeats: flags.repeats,
      concurrency: flags.concurrency,
      approved: flags.trust ?? false,
    });
    watching.end();

    const grades = all.map((received, at) => {
      const { value, problem: fault } = answers[at]!;
      if (!value) return gradeOf(received, { problem: fault }, manifest.goal, runs);
      const ranOn = targetOrigin(entrants.find(({ variant }) => variant.name === value.variant.name)!.target);
      return gradeOf(
        received,
        { ...inspections.get(value.hash), results: results.get(value.hash), ranOn },
        manifest.goal,
        runs,
      );
    });
    const report = gradesReport(lab.title, grades, english);
    if (flags.csv !== undefined && flags.csv !== "-") writeWhole(flags.csv, [gradesCsv(report)]);
    const models = [...new Set(entrants.map(({ target }) => `${target.model} on ${target.engine.label}`))];
    const blocks = [...blocksOf(grades, cases), printable(`Graded with ${models.join(", ")}.`)];
    writeExperiment(flags, report, flags.csv === "-" ? [gradesCsv(report).trimEnd()] : blocks);
    for (const each of grades) tellProblem(each.received, each);
    if (watching.signal.aborted) return EXIT.interrupted;
    return problem || grades.some(({ counts }) => counts.error > 0) ? EXIT.engine : EXIT.ok;
  });
}
