import type { Api } from "../../core/base/chat";
import { isRemark, toProblem, type Place, type Problem } from "../../core/base/problem";
import { lineAt } from "../../core/base/text";
import { hasNoCheck } from "../../core/cases/task";
import { DEFAULT_TIMEOUT_SECONDS } from "../../core/engines/connection";
import { readFile, type FileSource } from "../../core/files/files";
import { messageEntries } from "../../core/files/message-list";
import { allCallProblems, isCallWarning } from "../../core/lab/check-calls";
import { checkLab, labWarnings, uncheckedCase, variantProblem } from "../../core/lab/check-lab";
import { readLab, type LabView, type VariantView } from "../../core/lab/read-lab";
import { listingWarnings, type Listing, type Listings } from "../../core/lab/server-listing";
import { toolEntries } from "../../core/lab/tools-file";
import { lintVariant, type Lint, type Severity } from "../../core/lint/lint";
import type { ServerPool } from "../../core/mcp/pool";
import { english } from "../host/english";
import { withLab } from "../host/open-lab";
import { startServer, trustedServers } from "../host/servers";
import { validator } from "../host/services";
import { EXIT, printable } from "../host/terminal";

type Remark = [Severity, Problem];

function placeOf(lint: Lint, { spec, read }: VariantView, source: FileSource): Place {
  const { files } = spec;
  const isServed =
    "tool" in lint && read?.variant.tools.some(({ name, runner }) => name === lint.tool && runner.kind === "mcp");
  if (isServed) return files.describe === undefined ? spec.placeOf("servers") : { file: files.describe };
  const file = files["tool" in lint ? "tools" : lint.part] ?? "";
  if ("span" in lint) return { file, line: lineAt(readFile(source, file), lint.span.start) };
  if (lint.part === "examples") return messageEntries(source, file)[lint.message]?.place ?? { file };
  const entry = toolEntries(file, readFile(source, file)).find((tool) => tool.at("name").value === lint.tool);
  return entry?.at(lint.part).asFile.placeOf(lint.part === "parameters" ? lint.path : []) ?? { file };
}

/** One variant's fault does not hide another's. */
async function lintLab(source: FileSource, lab: LabView, listings: Listings, api: Api | null): Promise<Remark[]> {
  const failed = (error: unknown): Remark[] => [["error", toProblem(error)]];
  async function ofVariant(view: VariantView): Promise<Remark[]> {
    const problem = await variantProblem(view, validator);
    if (problem) return [["error", problem]];
    const lints = await lintVariant(view.read!.variant, api, validator, lab.cases.cases);
    return lints.map((lint) => [lint.severity, { ...lint.problem, at: placeOf(lint, view, source) }]);
  }
  const ofVariants = await Promise.all(lab.variants.map((view) => ofVariant(view).catch(failed)));
  const ofWhole = await checkLab(lab, validator).then(() => [], failed);
  const ofCalls = await allCallProblems(lab, validator);
  return [
    ...ofVariants.flat(),
    ...ofWhole,
    ...uncheckedCase(
      lab.cases.cases,
      lab.variants.flatMap(({ read }) => read?.variant ?? []),
    ).map((problem): Remark => [lab.cases.cases.every(hasNoCheck) ? "hint" : "warning", problem]),
    ...ofCalls.map((problem): Remark => [isCallWarning(problem) ? "warning" : "error", problem]),
    ...[...labWarnings(lab), ...[...listings].flatMap((listed) => listingWarnings(...listed))].map(
      (warning): Remark => [isRemark(warning) ? "hint" : "warning", warning],
    ),
  ];
}

async function listServers({ variants }: LabView, folder: string): Promise<Listings> {
  const [listings, pools] = [new Map<string, Listing>(), new Map<string, ServerPool>()];
  try {
    for (const server of trustedServers(
      variants.map(({ spec }) => spec),
      true,
    ))
      listings.set(server.name, await startServer(server, folder, DEFAULT_TIMEOUT_SECONDS, pools));
    return listings;
  } finally {
    await Promise.all([...pools.values()].map((pool) => pool.close()));
  }
}

export function lintCommand(path: string, { api, trust }: { api?: Api; trust?: boolean }): Promise<number> {
  return withLab(path, async ({ folder, source, manifest, fromHere }) => {
    const listings: Listings = trust ? await listServers(readLab(source, manifest), folder) : new Map();
    const lab = readLab(source, manifest, listings);
    const remarks = await lintLab(source, lab, listings, api ?? null);
    // Variants that share a file would each report it.
    const lines = [
      ...new Set(remarks.map(([severity, problem]) => `${severity}: ${english.problem(fromHere(problem))}`)),
    ];
    const unlisted = [...new Set(lab.variants.flatMap(({ read }) => read?.unlisted ?? []))].join(", ");
    if (unlisted)
      lines.push(
        `note: the tools of ${unlisted} were not checked, nor what the cases say of tools. --trust starts the servers and checks them.`,
      );
    const count = (severity: Severity) => lines.filter((line) => line.startsWith(severity)).length;
    const totals = (["error", "warning", "hint"] as const).map(
      (severity) => `${count(severity)} ${severity}${count(severity) === 1 ? "" : "s"}`,
    );
    process.stdout.write(`${[...lines.map(printable), totals.join(", ")].join("\n")}\n`);
    return count("error") > 0 ? EXIT.gate : EXIT.ok;
  });
}
