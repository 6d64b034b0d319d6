import { mean } from "../../../core/score/statistics";
import { useStandings } from "../../parts/standings";
import { useWords } from "../../ui/page-hooks";

/** What so many runs will take, judged by the variant's last bench. */
export function Cost({ variant, runs, isMost = false }: { variant: string; runs: number; isMost?: boolean }) {
  const t = useWords();
  const standing = useStandings().find(({ view }) => view.spec.name === variant);
  const isRecorded = standing?.scored[0]?.engine.startsWith("recording") ?? false;
  const results = isRecorded ? [] : (standing?.results.filter(({ error }) => !error) ?? []);
  if (results.length === 0) return <span className="muted">{t.experiments.costUnknown(runs, isMost)}</span>;
  const calls = Math.round(runs * mean(results.map(({ steps, repairs }) => steps + repairs)));
  const seconds = Math.ceil((runs * mean(results.map(({ ms }) => ms))) / 1000);
  return <span className="muted">{t.experiments.cost(calls, t.duration(seconds * 1000), isMost)}</span>;
}
