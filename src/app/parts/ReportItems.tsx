import { slug } from "../../core/base/text";
import { toCsv, toJson } from "../../core/bench/exports";
import { exchangesOf, writeRecording, type RecordedExchange } from "../../core/bench/recorder";
import { buildReport } from "../../core/bench/report";
import type { Standing } from "../../core/bench/standings";
import { toMarkdown, type Exported } from "../../messages/documents/report";
import { download } from "../platform/download";
import type { Session } from "../state/session/session";
import { useWords } from "../ui/page-hooks";
import { MenuItem } from "../ui/Popover";

const fileName = (title: string, ending: string): string => `${slug(title) || "lab"}.${ending}`;

export function ReportItems({ subject }: { subject: () => Exported }) {
  const t = useWords();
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
export async function saveRecording({ lab, results }: Session, standings: readonly Standing[]): Promise<void> {
  const { manifest, cases } = lab.view();
  const byId = new Map(cases.cases.map((each) => [each.id, each]));
  const exchanges: RecordedExchange[] = [];
  for (const { view, scored } of standings.filter(({ isStale }) => !isStale)) {
    for (const { runKey, engine, model, finished, result } of scored) {
      const [run, each, variant] = [await results.loadRun(runKey), byId.get(result.case), view.read?.variant];
      const source = { engine, model, date: new Date(finished).toISOString() };
      if (run && each && variant)
        exchanges.push(...exchangesOf({ variant, case: each, repeat: result.repeat }, run.events, source));
    }
  }
  download(fileName(manifest?.title ?? "", "recording.json"), "application/json", writeRecording(exchanges));
}
