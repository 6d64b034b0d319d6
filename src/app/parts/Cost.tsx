import { isRecording } from "../../core/recordings/recording";
import { mean } from "../../core/score/statistics";
import { useStandings } from "./bench";
import { useWords } from "../ui/page-hooks";

interface CostProps {
  variant: string;
  runs: number;
  isMost?: boolean;
}

/** What so many runs will take, judged by the variant's last bench. */
export function Cost({ variant, runs, isMost = false }: CostProps) {
  const t = useWords();
  const standing = useStandings().find(({ view }) => view.spec.name === variant);
  const isRecorded = isRecording(standing?.scored[0]?.engine ?? "");
  const results = isRecorded ? [] : (standing?.results.filter(({ error }) => !error) ?? []);
  if (results.length === 0) return <span className="muted">{t.experiments.costUnknown(runs, isMost)}</span>;
  const calls = Math.round(runs * mean(results.map(({ steps, repairs }) => steps + repairs)));
  const seconds = Math.ceil((runs * mean(results.map(({ ms, waitedMs = ms }) => waitedMs))) / 1000);
  return <span className="muted">{t.experiments.cost(calls, t.duration(seconds * 1000), isMost)}</span>;
}
