// Recording what has run: into a file to download, or into the lab itself.
import { withRecorded } from "../../core/bench/kept-recording";
import { exchangesOf, writeRecording, type RecordedExchange } from "../../core/bench/recorder";
import { plainTask } from "../../core/cases/task";
import type { Standing } from "../../core/report/standings";
import { JUDGE } from "../../core/score/judge";
import { download } from "../platform/download";
import { notify } from "../state/notices";
import type { Session } from "../state/session/session";
import { useRecording, useWords } from "../ui/page-hooks";
import { MenuItem } from "../ui/Popover";
import { useBench, useStandings } from "./bench";
import { fileName } from "./ReportItems";
import { useSession } from "./session";
import { useStandIn } from "./targets";

/** Only what is up to date: the requests are rebuilt from the variants as they are now. */
async function benchExchanges({ lab, results }: Session, standings: readonly Standing[]): Promise<RecordedExchange[]> {
  const { cases } = lab.view();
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
  // The judge's calls come last, as they do in the command's recordings.
  const judges = new Set(standings.flatMap((standing) => standing.results.flatMap(({ judge }) => judge?.series ?? [])));
  for (const series of judges)
    for (const { runKey, engine, model, finished } of [
      ...(results.getState().results.get(series)?.byCase.values() ?? []),
    ].flat()) {
      const run = await results.loadRun(runKey);
      const source = { engine, model, date: new Date(finished).toISOString() };
      if (run) exchanges.push(...exchangesOf({ variant: JUDGE, case: plainTask(""), repeat: 1 }, run.events, source));
    }
  return exchanges;
}

/** A run that a recording answered has nothing new. */
const stageExchanges = ({ runs }: Session): RecordedExchange[] =>
  runs.getState().stageRuns.flatMap(({ variant, events, engine, model, stop }) => {
    if (stop || events.some((event) => event.type === "replied" && event.reply.recorded)) return [];
    const date = new Date(events[0]?.time ?? 0).toISOString();
    return exchangesOf({ variant, case: plainTask(""), repeat: 1 }, events, { engine, model, date });
  });

function useIsReplaying(): boolean {
  const standIn = useStandIn();
  return useRecording() !== null || standIn !== undefined;
}

export function SaveRecording() {
  const t = useWords();
  const session = useSession();
  const { standings } = useBench();
  const name = fileName(session.lab.view().manifest?.title ?? "", "recording.json");
  const save = async () => download(name, "application/json", writeRecording(await benchExchanges(session, standings)));
  return (
    <MenuItem disabled={useIsReplaying()} onClick={() => void save()}>
      {t.bench.formats.recording}
    </MenuItem>
  );
}

export function KeepRecording() {
  const t = useWords();
  const session = useSession();
  const standings = useStandings();
  async function keep(): Promise<void> {
    const groups = [stageExchanges(session), await benchExchanges(session, standings)];
    const calls = groups.flat().length;
    if (calls === 0) notify({ text: t.engine.nothingToKeep });
    else if (session.lab.edit((files) => withRecorded(files, ...groups)))
      notify({ text: t.engine.kept(calls, session.lab.view().manifest?.recording ?? "") });
  }
  return (
    <MenuItem disabled={useIsReplaying()} title={t.engine.keepHint} onClick={() => void keep()}>
      {t.engine.keep}
    </MenuItem>
  );
}
