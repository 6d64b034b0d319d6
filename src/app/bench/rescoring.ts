import { isRunOf } from "../../core/bench/bench";
import { scoreRun } from "../../core/bench/score";
import { openLab, useLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { services } from "../workers/services";
import { loadRun, storeRun } from "./runs";
import { addCells, useBench } from "./store";

const AFTER_TYPING_MS = 400;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Scores stored runs again where only a case's expectations changed. It needs no engine. */
async function rescore(): Promise<void> {
  const lab = openLab();
  for (const each of viewOf(lab).cases.cases) {
    const cells = [...useBench.getState().cells.values()].flatMap((own) => own.get(each.id) ?? []);
    for (const cell of cells.filter(({ result, runKey }) => result.caseHash !== each.hash && isRunOf(runKey, each))) {
      const run = await loadRun(lab.id, cell.runKey);
      const score = run && (await scoreRun(run.events, each.expect, services.validator));
      // Another edit has queued another pass, and a bench rescores by itself.
      if (openLab() !== lab || useBench.getState().progress) return;
      if (!score || score.outcome === "error") continue;
      const rescored = { ...cell, result: { ...cell.result, ...score, caseHash: each.hash } };
      addCells([rescored]);
      storeRun(lab.id, rescored, run);
    }
  }
}

function rescoreSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => void rescore(), AFTER_TYPING_MS);
}

export function rescoreOnEdits(): void {
  rescoreSoon();
  useLab.subscribe(({ open }, before) => open !== before.open && rescoreSoon());
}
