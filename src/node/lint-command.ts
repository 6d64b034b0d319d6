import { lintVariant, type Lint, type Severity } from "../core/diagnose/lint";
import type { Api } from "../core/engines/engine";
import { readFile, type FileSource } from "../core/lab/files";
import { loadLab } from "../core/lab/lab";
import { parseManifest, type VariantSpec } from "../core/lab/manifest";
import { messageEntries } from "../core/lab/message-list";
import { toolEntries } from "../core/lab/tools-file";
import { checkSchemas, readNotes, readVariant } from "../core/lab/variant";
import { toProblem, type Place, type Problem } from "../core/problem";
import { lineAt } from "../core/text";
import { english } from "./english";
import { withLab } from "./open-lab";
import { validator } from "./services";
import { EXIT, printable } from "./terminal";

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
  async function ofVariants(): Promise<Remark[]> {
    const manifest = parseManifest(path, readFile(source, path));
    const notes = readNotes(source, manifest);
    async function ofVariant(spec: VariantSpec): Promise<Remark[]> {
      const { variant, schemas } = readVariant(source, spec, notes);
      await checkSchemas(schemas, validator);
      return (await lintVariant(variant, api, validator)).map((lint) => [
        lint.severity,
        { ...lint.problem, at: placeOf(lint, spec, source) },
      ]);
    }
    return (await Promise.all(manifest.variants.map((spec) => ofVariant(spec).catch(failed)))).flat();
  }
  const ofWhole = await loadLab(source, path, validator).then(
    ({ warnings }) => warnings.map((warning): Remark => ["warning", warning]),
    failed,
  );
  return [...(await ofVariants().catch(failed)), ...ofWhole];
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
