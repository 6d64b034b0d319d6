// From version 2, which kept one result in each place of the grid, and only the latest of each experiment.
import { unwrap, type IDBPTransaction, type StoreNames } from "idb";
import { seriesOf } from "../../core/bench/cells";
import type { Origin, StoredResult } from "../../core/bench/results";
import { withBenched, type Lineage } from "../../core/bench/standings";
import { without, type Unit } from "../../core/improve/units";
import { variantHash, type Variant } from "../../core/lab/variant";
import type { Count } from "../../core/run/tokens";
import type { Result } from "../../core/score/score";
import { tokensKey, type Schema, type StoredTuning } from "./database-schema";

type Upgrade = IDBPTransaction<Schema, StoreNames<Schema>[], "versionchange">;

interface Experiments2 {
  tuning: Omit<StoredTuning, "time"> | null;
  ablation:
    | (Origin & {
        variant: Variant;
        units: (Unit & { tokens: Count; keys: string[] })[];
        keys: string[];
        results: ReadonlyMap<string, Result>;
      })
    | null;
}

async function keyResultsByRun(transaction: Upgrade): Promise<void> {
  const cells = transaction.objectStore("cells");
  const [keys, values] = await Promise.all([cells.getAllKeys(), cells.getAll()]);
  const lineages = new Map<string, Lineage>();
  const oldestFirst = values
    .map((cell, index) => ({ cell, lab: keys[index]![0] }))
    .toSorted((a, b) => a.cell.finished - b.cell.finished);
  unwrap(cells).clear();
  for (const { cell, lab } of oldestFirst) {
    unwrap(cells).put(cell, [lab, cell.runKey]);
    lineages.set(lab, withBenched(lineages.get(lab) ?? new Map(), cell.variant, seriesOf(cell.runKey)));
  }
  for (const [lab, lineage] of lineages) await transaction.objectStore("lineage").put(lineage, [lab]);
}

function ablationResults({
  variant,
  units,
  keys,
  results,
  ...origin
}: NonNullable<Experiments2["ablation"]>): StoredResult[] {
  const cuts = units.map((unit) => ({ keys: unit.keys, variantHash: variantHash(without(variant, [unit])) }));
  const about = { ...origin, variant: variant.name, settings: variant.settings, finished: 0 };
  return [{ keys }, ...cuts].flatMap(({ keys: own, ...cut }) =>
    own.flatMap((runKey) => (results.has(runKey) ? { ...about, ...cut, runKey, result: results.get(runKey)! } : [])),
  );
}

async function splitExperiments(transaction: Upgrade): Promise<void> {
  const cells = transaction.objectStore("cells");
  for await (const cursor of transaction.objectStore("experiments")) {
    const { ablation, tuning } = cursor.value as unknown as Experiments2;
    const results = ablation ? ablationResults(ablation) : [];
    for (const cell of results)
      if (!(await cells.getKey([cursor.key[0], cell.runKey]))) await cells.put(cell, [cursor.key[0], cell.runKey]);
    await cursor.update({
      caseCount: new Set(results.map(({ result }) => result.case)).size || null,
      tokens: new Map(ablation?.units.map(({ text, tokens }) => [tokensKey(ablation.model, text), tokens])),
      tunings: tuning ? [{ ...tuning, time: 0 }] : [],
    });
  }
}

async function numberEntries(transaction: Upgrade): Promise<void> {
  const counts = new Map<string, number>();
  for await (const cursor of transaction.objectStore("notebook")) {
    if (!("variants" in cursor.value)) continue;
    const number = (counts.get(cursor.key[0]) ?? 0) + 1;
    counts.set(cursor.key[0], number);
    await cursor.update({ ...cursor.value, number });
  }
}

export async function upgradeTo3(transaction: Upgrade): Promise<void> {
  await keyResultsByRun(transaction);
  await splitExperiments(transaction);
  await numberEntries(transaction);
}
