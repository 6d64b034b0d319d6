import { create } from "zustand";
import type { Problem } from "../../core/problem";
import { onLabOpened, openLab } from "../lab/store";
import { database, under, type StoredCell } from "../storage/database";
import { stored } from "../storage/health";

/** A variant's cells: case id to its repeats. */
export type VariantCells = ReadonlyMap<string, readonly StoredCell[]>;

export interface Progress {
  done: number;
  total: number;
  /** `null` until a run has been timed. */
  leftMs: number | null;
  stop: () => void;
}

export type Filter = "all" | "failing" | "changed" | "flaky";

interface BenchState {
  cells: ReadonlyMap<string, VariantCells>;
  progress: Progress | null;
  /** Why the last bench did not start, or ended early. */
  problem: Problem | null;
  /** Tools that need the user's approval before the bench can start. */
  consent: { tools: string[]; answer: (isApproved: boolean | null) => void } | null;
  filter: Filter;
  search: string;
  /** The cases behind a finding's count or a cell of the confusion matrix. */
  narrowed: { label: string; cases: string[] } | null;
  /** The variant that the others are compared with, if not the baseline. */
  reference: string | null;
  /** Of the compared models, the one whose cases are shown, if not the first. */
  shownModel: string | null;
}

export const useBench = create<BenchState>(() => ({
  cells: new Map(),
  progress: null,
  problem: null,
  consent: null,
  filter: "all",
  search: "",
  narrowed: null,
  reference: null,
  shownModel: null,
}));

/** A variant that gets no new cell keeps its map, so its score is not computed again. */
export function addCells(added: readonly StoredCell[]): void {
  const cells = new Map(useBench.getState().cells);
  for (const variant of new Set(added.map((cell) => cell.variant))) {
    const own = new Map(cells.get(variant));
    for (const cell of added.filter((each) => each.variant === variant)) {
      const others = (own.get(cell.result.case) ?? []).filter(({ result }) => result.repeat !== cell.result.repeat);
      own.set(
        cell.result.case,
        [...others, cell].toSorted((a, b) => a.result.repeat - b.result.repeat),
      );
    }
    cells.set(variant, own);
  }
  useBench.setState({ cells });
}

export const cellKey = (lab: string, { variant, result }: StoredCell): [string, string, string, number] => [
  lab,
  variant,
  result.case,
  result.repeat,
];

export function renameResults(name: string, newName: string): void {
  const { id: lab } = openLab();
  const cells = new Map(useBench.getState().cells);
  const moved = [...(cells.get(name)?.values() ?? [])].flat().map((cell) => ({ ...cell, variant: newName }));
  cells.delete(name);
  cells.delete(newName);
  useBench.setState({ cells });
  addCells(moved);
  void stored(async () => {
    const { store, done } = (await database()).transaction("cells", "readwrite");
    await Promise.all([
      store.delete(under(lab, name)),
      store.delete(under(lab, newName)),
      ...moved.map((cell) => store.put(cell, cellKey(lab, cell))),
      done,
    ]);
  });
}

export function replaceCells(cells: BenchState["cells"]): void {
  const { id: lab } = openLab();
  const all = [...cells.values()].flatMap((own) => [...own.values()].flat());
  useBench.setState({ cells });
  void stored(async () => {
    const { store, done } = (await database()).transaction("cells", "readwrite");
    await Promise.all([store.delete(under(lab)), ...all.map((cell) => store.put(cell, cellKey(lab, cell))), done]);
  });
}

async function loadCells(lab: string): Promise<void> {
  useBench.getState().progress?.stop();
  useBench.setState(useBench.getInitialState());
  const cells = await stored(async () => (await database()).getAll("cells", under(lab)));
  if (cells && openLab().id === lab) addCells(cells);
}

onLabOpened((lab) => void loadCells(lab));
