// The mode for a projector.
import { replaceCells, useBench, type VariantCells } from "../bench/store";
import { restore, withUndo } from "../lab/editing";
import { onLabOpened, openLab, type OpenLab } from "../lab/store";
import { viewOf } from "../lab/view";
import { loadRest } from "../later";
import { prefer, usePreferences } from "../preferences";
import { nextStep, setStepping } from "../run/stepping";
import { keepTrials, setInput, useRuns } from "../run/store";
import { currentWords } from "../words";
import { usePresent } from "./view";

/** The lab and its scores as they were when the presentation of it began. */
let start: { lab: OpenLab; cells: ReadonlyMap<string, VariantCells> | null; input: string | null };

onLabOpened(() => (start = { lab: openLab(), cells: null, input: null }));

export function togglePresent(): void {
  const isOn = !usePresent.getState().isOn;
  const lab = openLab();
  const specs = viewOf(lab).variants.map(({ spec }) => spec);
  const unused = [
    !specs.some(({ files }) => files.schema ?? files.grammar) && "schema",
    !specs.some(({ files, skills, servers }) => files.tools ?? skills ?? servers[0]) && "tools",
  ].filter((pane) => pane !== false);
  if (isOn) start = { lab, cells: useBench.getState().cells, input: useRuns.getState().input };
  usePresent.setState({ isOn, hiddenPanes: isOn ? ["guide", ...unused] : [], hiddenVariants: [] });
  setStepping(isOn);
}

/** One key does it all: it starts a run, and then takes it a step further. */
export function advance(): void {
  if (usePreferences.getState().tab !== "run") prefer({ tab: "run" });
  if (useRuns.getState().trials.some(({ stop }) => stop)) return nextStep();
  setStepping(true);
  void loadRest().then((rest) => rest.startRuns());
}

export function resetLab(): void {
  const { lab, cells, input } = start;
  useBench.getState().progress?.stop();
  keepTrials(() => false);
  setInput(input);
  if (cells) replaceCells(cells);
  withUndo(currentWords().present.wasReset, () => restore(lab));
}
