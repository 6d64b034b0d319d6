import type { Api } from "../../core/base/chat";
import { isRemark, toProblem, type Place, type Problem } from "../../core/base/problem";
import { lineAt } from "../../core/base/text";
import { readFile, type FileSource } from "../../core/files/files";
import { messageEntries } from "../../core/files/message-list";
import { checkLab, variantProblem } from "../../core/lab/check-lab";
import type { VariantSpec } from "../../core/lab/manifest";
import { readLab, type VariantView } from "../../core/lab/read-lab";
import { toolEntries } from "../../core/lab/tools-file";
import { lintVariant, type Lint, type Severity } from "../../core/lint/lint";
import { english } from "../host/english";
import { withLab } from "../host/open-lab";
import { validator } from "../host/services";
import { EXIT, printable } from "../host/terminal";

type Remark = [Severity, Problem];

function placeOf(lint: Lint, { files }: VariantSpec, source: FileSource): Place {
  const file = files["tool" in lint ? "tools" : lint.part] ?? "";
  if ("span" in lint) return { file, line: lineAt(readFile(source, file), lint.span.start) };
  if (lint.part === "examples") return messageEntries(source, file)[lint.message]?.place ?? { file };
  const entry = toolEntries(file, readFile(source, file)).find((tool) => tool.at("name").value === lint.tool);
  return entry?.at(lint.part).asFile.placeOf(lint.part === "parameters" ? lint.path : []) ?? { file };
}

/** One variant's fault does not hide another's. */
async function lintLab(source: FileSource, path: string, api: Api | null): Promise<Remark[]> {
  const failed = (error: unknown): Remark[] => [["error", toProblem(error)]];
  const lab = readLab(source, path);
  async function ofVariant(view: VariantView): Promise<Remark[]> {
    const problem = await variantProblem(view, validator);
    if (problem) return [["error", problem]];
    const lints = await lintVariant(view.read!.variant, api, validator, lab.cases.cases);
    return lints.map((lint) => [lint.severity, { ...lint.problem, at: placeOf(lint, view.spec, source) }]);
  }
  const ofVariants = await Promise.all(lab.variants.map((view) => ofVariant(view).catch(failed)));
  const ofWhole = await checkLab(lab, validator).then(
    ({ warnings }) => warnings.map((warning): Remark => [isRemark(warning) ? "hint" : "warning", warning]),
    failed,
  );
  return [...ofVariants.flat(), ...ofWhole];
}

export function lintCommand(path: string, { api }: { api?: Api }): Promise<number> {
  return withLab(path, async ({ source, manifest, fromHere }) => {
    const remarks = await lintLab(source, manifest, api ?? null);
    // Variants that share a file would each report it.
    const lines = [
      ...new Set(remarks.map(([severity, problem]) => `${severity}: ${english.problem(fromHere(problem))}`)),
    ];
    const count = (severity: Severity) => lines.filter((line) => line.startsWith(severity)).length;
    const totals = (["error", "warning", "hint"] as const).map(
      (severity) => `${count(severity)} ${severity}${count(severity) === 1 ? "" : "s"}`,
    );
    process.stdout.write(`${[...lines.map(printable), totals.join(", ")].join("\n")}\n`);
    return count("error") > 0 ? EXIT.gate : EXIT.ok;
  });
}
