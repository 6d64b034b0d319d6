import { toCsv, toJson } from "../../core/bench/exports";
import type { NotebookEntry } from "../../core/bench/notebook";
import { exchangesOf, writeRecording, type RecordedExchange } from "../../core/bench/recorder";
import { buildReport, type VariantResults } from "../../core/bench/report";
import { slug } from "../../core/text";
import { openLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { download } from "../ui/download";
import { MenuItem } from "../ui/Popover";
import { useAllWords } from "../words";
import { toMarkdown } from "./markdown";
import { loadRun } from "./runs";
import type { Standing } from "./standings";

export const variantResults = (standings: readonly Standing[]): VariantResults[] =>
  standings.flatMap(({ view, scored: [cell], results, isStale, casesNotRun }) =>
    cell
      ? [
          {
            name: view.spec.name,
            engine: cell.engine,
            model: cell.model,
            settings: cell.settings,
            ...(view.axes && { axes: view.axes }),
            casesNotRun,
            ...(isStale && { stale: true as const }),
            results,
          },
        ]
      : [],
  );

const fileName = (title: string, ending: string): string => `${slug(title) || "lab"}.${ending}`;

export type Exported = Pick<NotebookEntry, "title" | "variants" | "time" | "note" | "manifest" | "files">;

export function ReportItems({ subject }: { subject: () => Exported }) {
  const t = useAllWords();
  function save(format: "markdown" | "csv" | "json"): void {
    const entry = subject();
    const report = buildReport(entry.title, entry.variants, {
      problem: t.problem,
      finding: (finding) => t.finding(finding).what,
    });
    if (format === "json") download(fileName(entry.title, "report.json"), "application/json", toJson(report));
    if (format === "csv") download(fileName(entry.title, "csv"), "text/csv", toCsv(report));
    if (format === "markdown") download(fileName(entry.title, "md"), "text/markdown", toMarkdown(entry, report, t));
  }
  return (["markdown", "csv", "json"] as const).map((format) => (
    <MenuItem key={format} onClick={() => save(format)}>
      {t.bench.formats[format]}
    </MenuItem>
  ));
}

/** Only what is up to date: the requests are rebuilt from the variants as they are now. */
export async function saveRecording(standings: readonly Standing[]): Promise<void> {
  const lab = openLab();
  const { manifest, cases } = viewOf(lab);
  const byId = new Map(cases.cases.map((each) => [each.id, each]));
  const exchanges: RecordedExchange[] = [];
  for (const { view, scored } of standings.filter(({ isStale }) => !isStale)) {
    for (const { runKey, engine, model, finished, result } of scored) {
      const [run, each, variant] = [await loadRun(lab.id, runKey), byId.get(result.case), view.read?.variant];
      const source = { engine, model, date: new Date(finished).toISOString() };
      if (run && each && variant)
        exchanges.push(...exchangesOf({ variant, case: each, repeat: result.repeat }, run.events, source));
    }
  }
  download(fileName(manifest?.title ?? "", "recording.json"), "application/json", writeRecording(exchanges));
}
