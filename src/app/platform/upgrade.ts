// What earlier releases stored, made into what this one reads. No other code knows their shapes.
import { unwrap, type IDBPTransaction, type StoreNames } from "idb";
import { hash } from "../../core/base/text";
import type { Origin } from "../../core/bench/identity";
import { resultsIn, withResults, type Results, type StoredResult } from "../../core/bench/results";
import { modelName, withModelName } from "../../core/engines/engine-info";
import { halvesOf } from "../../core/improve/ablation";
import type { TriedStep } from "../../core/improve/tuning";
import { unitsOf, without, type Unit } from "../../core/improve/units";
import { skillsOf } from "../../core/lab/skills";
import { variantHash, type Variant } from "../../core/lab/variant";
import type { NotebookEntry } from "../../core/report/notebook";
import { NO_RULE } from "../../core/report/rule";
import { withBenched, type Lineage } from "../../core/report/standings";
import type { Count } from "../../core/run/tokens";
import type { Result } from "../../core/score/score";
import { verdictOf } from "../../core/score/summary";
import {
  RESULT_STORES,
  tokensKey,
  type Schema,
  type StoredExperiments,
  type StoredPanel,
  type StoredStageRun,
  type StoredTuning,
} from "./database-schema";

type Upgrade = IDBPTransaction<Schema, StoreNames<Schema>[], "versionchange">;

/** Up to version 3, a result's identity was in its key, and had no address. */
type Result3 = Omit<StoredResult, "series" | "inputHash">;

function partsOfKey(key: string): Pick<StoredResult, "series" | "inputHash"> {
  const [series = "", inputHash = ""] = key.split("-", 2);
  return { series, inputHash };
}

/** Version 2 kept one result in each place of the grid, and only the latest of each experiment. */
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
  const store = transaction.objectStore("results");
  const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()]);
  const lineages = new Map<string, Lineage>();
  const oldestFirst = values
    .map((stored, index) => ({ stored, lab: keys[index]![0] }))
    .toSorted((a, b) => a.stored.finished - b.stored.finished);
  unwrap(store).clear();
  for (const { stored, lab } of oldestFirst) {
    unwrap(store).put(stored, [lab, stored.runKey]);
    lineages.set(lab, withBenched(lineages.get(lab) ?? new Map(), stored.variant, partsOfKey(stored.runKey).series));
  }
  for (const [lab, lineage] of lineages) await transaction.objectStore("lineage").put(lineage, [lab]);
}

function ablationResults({
  variant,
  units,
  keys,
  results,
  ...origin
}: NonNullable<Experiments2["ablation"]>): Result3[] {
  const cuts = units.map((unit) => ({ keys: unit.keys, variantHash: variantHash(without(variant, [unit])) }));
  const about = { ...origin, variant: variant.name, settings: variant.settings, finished: 0 };
  return [{ keys }, ...cuts].flatMap(({ keys: own, ...cut }) =>
    own.flatMap((runKey) => (results.has(runKey) ? { ...about, ...cut, runKey, result: results.get(runKey)! } : [])),
  );
}

async function splitExperiments(transaction: Upgrade): Promise<void> {
  const store = transaction.objectStore("results");
  for await (const cursor of transaction.objectStore("experiments")) {
    const { ablation, tuning } = cursor.value as unknown as Experiments2;
    const results = ablation ? ablationResults(ablation) : [];
    for (const stored of results)
      if (!(await store.getKey([cursor.key[0], stored.runKey])))
        await store.put({ ...stored, ...partsOfKey(stored.runKey) }, [cursor.key[0], stored.runKey]);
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

const RENAMED_STORES = { cells: "results", trials: "stages" };

export async function upgradeDatabase(transaction: Upgrade, from: number): Promise<void> {
  const { db } = transaction;
  for (const [before, now] of Object.entries(RENAMED_STORES))
    if (unwrap(db).objectStoreNames.contains(before)) unwrap(transaction).objectStore(before).name = now;
  for (const store of ["labs", "files", "offered", ...RESULT_STORES] as const)
    if (!db.objectStoreNames.contains(store)) db.createObjectStore(store);
  if (from >= 3) return;
  await keyResultsByRun(transaction);
  await splitExperiments(transaction);
  await numberEntries(transaction);
}

// The rest is done as it is read, since it needs the lab's variants, which may be in a folder.

const SETTINGS_3 =
  "schemaInPrompt constrain repairs maxSteps engine model temperature seed maxTokens think contextSize";

function variantHash3({ settings, tools, notes, message, serverInstructions: servers, ...variant }: Variant): string {
  const hashed = Object.entries(settings).filter(([key, value]) => SETTINGS_3.split(" ").includes(key) || value);
  const hasLongSkill = skillsOf(tools).some(({ body }) => body.length > 4000);
  return hash(
    JSON.stringify([
      ...(["prompt", "instructions", "examples", "schema", "grammar"] as const).map((key) => variant[key]),
      Object.fromEntries(hashed),
      tools.map((tool) => (tool.runner.kind === "script" ? { ...tool, runner: tool.runner.source } : tool)),
      tools.length > 0 && notes,
      ...[message, servers && { servers }, hasLongSkill || undefined].filter((part) => part !== undefined),
    ]),
  );
}

const hashesOf = (variants: readonly Variant[]) =>
  new Map(variants.map((each) => [variantHash3(each), variantHash(each)]));

const UNKNOWN_ADDRESS = "unknown";

/** Where it ran is not known, so it is stale beside any engine. */
const withAddress = <Stored extends Origin>(stored: Stored, hashes: ReadonlyMap<string, string>): Stored => ({
  ...stored,
  address: UNKNOWN_ADDRESS,
  model: modelName(stored.model),
  variantHash: hashes.get(stored.variantHash) ?? stored.variantHash,
});

const withJudgeName = (result: Result): Result =>
  result.judge ? { ...result, judge: { ...result.judge, model: modelName(result.judge.model) } } : result;

const groupsOf = (units: readonly Unit[]): Unit[][] =>
  halvesOf(units).flatMap((half) => [half, ...(half.length > 1 ? groupsOf(half) : [])]);

/** Each group is hashed with the whole prompt, and nobody waited for an ablation of more. */
const MOST_ABLATED = 200;

export function upgradedResults(all: StoredResult[], variants: readonly Variant[]): StoredResult[] {
  if (all.every(({ address }) => address !== undefined)) return all;
  const ablated = variants
    .filter((each) => unitsOf(each).length <= MOST_ABLATED)
    .flatMap((each) => groupsOf(unitsOf(each)).map((group) => without(each, group)));
  const hashes = hashesOf([...variants, ...ablated]);
  return all.map((stored) =>
    stored.address !== undefined
      ? stored
      : { ...withAddress(stored, hashes), ...partsOfKey(stored.runKey), result: withJudgeName(stored.result) },
  );
}

/** The results of an earlier version of a variant can be recognised only when an undo brings that version back. */
export function withRecognised(results: Results, variants: readonly Variant[]): Results {
  const earlier = [...results.values()].filter(({ latest }) => latest.address === UNKNOWN_ADDRESS);
  const hashes = hashesOf(earlier.length > 0 ? variants : []);
  const found = earlier.filter(({ latest }) => hashes.has(latest.variantHash));
  if (found.length === 0) return results;
  const others = new Map([...results].filter(([, series]) => !found.includes(series)));
  return withResults(
    others,
    found.flatMap(resultsIn).map((stored) => withAddress(stored, hashes)),
  );
}

export const upgradedEntry = (entry: NotebookEntry): NotebookEntry =>
  entry.rule
    ? entry
    : {
        ...entry,
        rule: NO_RULE,
        variants: entry.variants.map((each) => ({
          ...each,
          name: withModelName(each.name),
          ...(each.axes && { axes: { ...each.axes, model: modelName(each.axes.model) } }),
          model: modelName(each.model),
          results: each.results.map(withJudgeName),
        })),
      };

export const upgradedPanel = ({ trials, ...panel }: StoredPanel & { trials?: StoredStageRun[] }): StoredPanel =>
  trials ? { ...panel, stageRuns: trials.map((each) => withAddress(each, hashesOf([each.variant]))) } : panel;

/** Up to release 97e811d, a tuning had either a proposer's edits or a `search` among examples. */
function withSteps({
  search,
  ...tuning
}: StoredTuning & { search?: { examples: string[]; calls: number } }): StoredTuning {
  if (tuning.examples) return tuning;
  const { versus } = tuning.heldOut;
  const [examples, calls] = [search?.examples ?? [], search?.calls ?? null];
  const ofExamples: TriedStep = {
    kind: "examples",
    outcome: "kept",
    changes: [],
    score: tuning.seen.after,
    fixed: [],
    broke: [],
  };
  return {
    ...tuning,
    heldOut: { ...tuning.heldOut, versus: versus && { ...versus, verdict: verdictOf(versus) } },
    steps: examples.length > 0 ? [ofExamples] : tuning.steps.map((step) => ({ ...step, kind: "edit", changes: [] })),
    examples,
    calls,
  };
}

export const upgradedExperiments = ({ caseCount, tokens, tunings }: StoredExperiments): StoredExperiments => ({
  caseCount,
  tokens: new Map([...tokens].map(([key, count]) => [key.replace(/^.*/, (model) => modelName(model)), count])),
  tunings: tunings
    .map(withSteps)
    .map((each) =>
      each.address !== undefined
        ? each
        : { ...withAddress(each, hashesOf([each.original])), proposer: modelName(each.proposer) },
    ),
});
