import { slug } from "../../core/base/text";
import { toCsv, toJson } from "../../core/bench/exports";
import { storedFacts } from "../../core/bench/facts";
import { buildReport, withDecisions } from "../../core/bench/report";
import { sourceOf } from "../../core/files/files";
import { readLab } from "../../core/lab/read-lab";
import { toMarkdown, type Exported } from "../../messages/documents/report";
import { download } from "../platform/download";
import { useWords } from "../ui/page-hooks";
import { MenuItem } from "../ui/Popover";
import { useSession } from "./session";

export const fileName = (title: string, ending: string): string => `${slug(title) || "lab"}.${ending}`;

export function ReportItems({ subject }: { subject: () => Exported }) {
  const t = useWords();
  const { results } = useSession();
  function save(format: "markdown" | "csv" | "json"): void {
    const entry = subject();
    const { cases } = readLab(sourceOf(entry.files), entry.manifest).cases;
    const facts = storedFacts(cases, entry.variants, results.getState().results);
    const isPartial = entry.variants.some(({ casesNotRun, decision }) => casesNotRun > 0 && !decision);
    const repeats = entry.variants[0]?.results.reduce((most, { repeat }) => Math.max(most, repeat), 1) ?? 1;
    const variants = isPartial ? withDecisions(entry.variants, cases, repeats) : entry.variants;
    const report = buildReport(entry.title, variants, facts, {
      problem: t.problem,
      finding: (finding) => t.finding(finding).what,
    });
    if (format === "json") download(fileName(entry.title, "report.json"), "application/json", toJson(report));
    if (format === "csv") download(fileName(entry.title, "csv"), "text/csv", toCsv(report, t.report.failure));
    if (format === "markdown")
      download(fileName(entry.title, "md"), "text/markdown", toMarkdown(entry, report, facts, t));
  }
  return (["markdown", "csv", "json"] as const).map((format) => (
    <MenuItem key={format} onClick={() => save(format)}>
      {t.bench.formats[format]}
    </MenuItem>
  ));
}
