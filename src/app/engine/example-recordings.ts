// With no engine, a shipped lab is answered by a recording of a real model. It is fetched at the first run.
import { create } from "zustand";
import { parseRecording, type Recording } from "../../core/bench/recording";
import { asText, own } from "../../core/json";
import { useLab } from "../lab/store";
import { viewOf } from "../lab/view";
import RECORDED_MODELS from "./recorded-models.json";

export const useExampleRecordings = create<ReadonlyMap<string, Recording>>(() => new Map());

/** The open lab's recording, and the model that it is of. */
function exampleOf({ open } = useLab.getState()): { name: string; model: string } | null {
  const name = (open && viewOf(open).manifest?.example) ?? "";
  const model = asText(own(RECORDED_MODELS, name));
  return model === "" ? null : { name, model };
}

export const useRecordedModel = (): string | undefined => useLab((state) => exampleOf(state)?.model);

export const exampleRecording = (): Recording | undefined =>
  useExampleRecordings.getState().get(exampleOf()?.name ?? "");

export async function loadExampleRecording(): Promise<void> {
  const name = exampleOf()?.name;
  if (name === undefined || exampleRecording()) return;
  const file = `recordings/${name}.json`;
  try {
    const recording = parseRecording(file, await (await fetch(file)).text());
    useExampleRecordings.setState((loaded) => new Map(loaded).set(name, recording), true);
  } catch (error) {
    // The run then says that there is no engine, which is so.
    console.warn(error);
  }
}
