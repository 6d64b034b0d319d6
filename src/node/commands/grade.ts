import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { attempt, fail } from "../../core/base/problem";
import { shorten } from "../../core/base/text";
import { labelsOf } from "../../core/cases/labels";
import type { Case } from "../../core/cases/task";
import { parcelsAmong, receive, type HandInFile, type Received } from "../../core/exchange/received";
import { gradeHandIns, startersOf } from "../../core/grading/grade";
import { gradesCsv, gradesReport, hardCases, type Grade, type Inspection } from "../../core/grading/grades";
import { latestOfEach, nameKey } from "../../core/grading/learners";
import { isManifest, referencedFiles } from "../../core/lab/discover";
import { english } from "../host/english";
import { listFiles, systemCode } from "../host/folder";
import { withHost, type HostFlags } from "../host/host";
import { manifestOn, withLab } from "../host/open-lab";
import { EXIT, ExitError, printable, table, tell } from "../host/terminal";
import { jsonOutput, paragraphs, percent } from "./experiment";
import { checkOutputs, giveResults } from "./outputs";

export interface GradeFlags extends Omit<HostFlags, "variant"> {
  json?: string;
  csv?: string;
  everyFile?: boolean;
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
  const rows = grades.map(({ received, score, scoreAtMost, interval, counts, missing, promptTokens, goalMet }) => [
    received.name,
    percent(received.value?.claimed?.score ?? null),
    percent(score) +
      (counts.unsure > 0 ? ` to ${percent(scoreAtMost)}` : "") +
      (score !== null && missing > 0 ? " (partial)" : ""),
    interval?.map(percent).join("-") ?? "-",
    score === null ? "-" : `${counts.pass}/${counts.pass + counts.wrong + counts.invalid}`,
    String(promptTokens ?? "-"),
    goalMet === null ? "-" : goalMet ? "met" : "not met",
  ]);
  const hard = hardCases(grades, cases)
    .slice(0, MOST_HARD_CASES)
    .map(
      ({ case: each, failed, of }) => `  ${failed} of ${of}: ${printable(shorten(labelsOf(cases).get(each.id)!, 100))}`,
    );
  return [
    table([["learner", "claimed", "score", "95% interval", "pass", "tokens", "goal"], ...rows]),
    hard.length > 0 ? ["Cases that most of the class fails:", ...hard].join("\n") : "",
  ];
}

const tellProblem = ({ file }: Received, { problem }: Pick<Grade, "problem">) =>
  problem && tell(`${file}: ${english.problem(problem)}`);

function tellOfNames(all: readonly Received[]): void {
  for (const each of all) {
    const { file, name, replaces, value } = each;
    const first = all.find((other) => other.value && nameKey(other) === nameKey(each));
    if (replaces)
      tell(`note: ${file} replaces ${replaces.join(", ")}, as the latest of ${name}. --every-file grades each.`);
    if (value && first !== each)
      tell(`note: ${first!.file} and ${file} have the same name, and count as two learners.`);
  }
}

export async function gradeCommand(path: string, paths: readonly string[], flags: GradeFlags): Promise<number> {
  const manifest = await withLab(path, async (disk) => manifestOn(disk));
  const given = await receive([...new Set(paths)].flatMap(parcelsOrWhyNot));
  const all = flags.everyFile ? given : latestOfEach(given, () => undefined);
  tellOfNames(all);
  const starters = startersOf(manifest, all);
  if (starters.length === 0) {
    for (const received of all) tellProblem(received, received);
    throw new ExitError(EXIT.usage, "There is no hand-in to grade.");
  }
  if (!manifest.goal) tell("note: This lab has no `goal`, so only the prompt is taken from each hand-in.");
  checkOutputs([flags.json, flags.csv]);

  return withHost(path, { ...flags, variant: starters }, async ({ disk, lab, listings, options, host, progress }) => {
    const open = { manifest: disk.manifest, files: referencedFiles(disk.source, disk.manifest).files };
    const { cases } = lab.cases;
    function onInspected({ length }: readonly Inspection[], runs: number): void {
      tell(`${all.length} hand-in(s), with ${length} different solution(s) to run on ${cases.length} case(s).`);
      progress.expect(String(runs));
    }
    const grading = { ...options, listings: () => listings, onInspected };
    const { grades, problem } = await gradeHandIns({ open, view: lab }, all, grading, host);
    progress.end();

    const report = gradesReport(manifest.title, grades, english);
    const models = new Set(grades.flatMap(({ ranOn }) => (ranOn ? `${ranOn.model} on ${ranOn.engine}` : [])));
    const blocks = [
      ...blocksOf(grades, cases),
      models.size > 0 ? printable(`Graded with ${[...models].join(", ")}.`) : "",
    ];
    function status(): number {
      for (const each of grades) tellProblem(each.received, each);
      if (host.signal.aborted) return EXIT.interrupted;
      return problem || grades.some(({ counts }) => counts.error > 0) ? EXIT.engine : EXIT.ok;
    }
    const outputs = [jsonOutput(flags, report), { file: flags.csv, pieces: () => [gradesCsv(report)] }];
    return giveResults(outputs, () => paragraphs(blocks), status);
  });
}
