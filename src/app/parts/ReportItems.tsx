import { toProblem } from "../../core/base/problem";
import { fileStem } from "../../core/base/text";
import { nextSteps } from "../../core/improve/next-steps";
import { toJson } from "../../core/report/exports";
import { casesOfFiles } from "../../core/report/notebook";
import type { Report } from "../../core/report/report";
import { toCsv, withUnscored } from "../../core/report/sheet";
import { wordedReport } from "../../core/report/worded";
import { toMarkdown, type Exported } from "../../messages/documents/report";
import { wordedStep } from "../../messages/improving";
import { download } from "../platform/download";
import { notifyProblem } from "../state/notices";
import { currentWords } from "../state/words";
import { useWords } from "../ui/page-hooks";
import { MenuItem } from "../ui/Popover";
import { useSession } from "./session";
import { useTarget } from "./targets";

const FORMATS = ["html", "markdown", "csv", "json"] as const;

export const fileName = (title: string, ending: string): string => `${fileStem(title) || "lab"}.${ending}`;

export function ReportItems({ subject }: { subject: () => { entry: Exported; report: Report } }) {
  const { formats } = useWords().bench;
  const { lab } = useSession();
  const engine = useTarget(undefined).value?.engine;
  async function save(format: (typeof FORMATS)[number]): Promise<void> {
    // Other programs read these files, so they keep the lab format's keys and places.
    const t = currentWords();
    const { entry, report } = subject();
    const { title } = report;
    const view = lab.viewOf(entry);
    const next = wordedStep(nextSteps(view, report, engine)[0], t);
    const worded = (own = report) =>
      wordedReport(own, { problem: t.problem, finding: (finding) => t.finding(finding).what }, next);
    if (format === "json") download(fileName(title, "report.json"), "application/json", toJson(worded()));
    if (format === "csv")
      download(
        fileName(title, "csv"),
        "text/csv",
        toCsv(worded(withUnscored(report)), casesOfFiles(entry.files, entry.manifest), t.report.failure),
      );
    if (format === "markdown") download(fileName(title, "md"), "text/markdown", toMarkdown(entry, report, t, next));
    if (format === "html") {
      const { toHtml } = await import("../../display/report/html");
      download(
        fileName(title, "html"),
        "text/html",
        toHtml({ report, lab: view, time: entry.time, note: entry.note, next }, t),
      );
    }
  }
  return FORMATS.map((format) => (
    <MenuItem key={format} onClick={() => void save(format).catch((error: unknown) => notifyProblem(toProblem(error)))}>
      {formats[format]}
    </MenuItem>
  ));
}
