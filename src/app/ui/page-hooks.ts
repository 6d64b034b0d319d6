// What outlives a session, for components.
import { useStore } from "zustand";
import type { StoreApi } from "zustand/vanilla";
import { storageFailure } from "../platform/storage-health";
import { connecting } from "../state/connections";
import { embedded } from "../state/embedded";
import { injectedFault, replaying } from "../state/engines";
import { preferences, presenting } from "../state/preferences";
import { savedLabs } from "../state/saving";

/** Gives a hook that reads a store, or a part of it. */
export function hookOf<State>(useSource: () => Pick<StoreApi<State>, "getState" | "getInitialState" | "subscribe">) {
  return function usePart<Part = State>(select = (state: State) => state as unknown as Part): Part {
    return useStore(useSource(), select);
  };
}

export const usePreferences = hookOf(() => preferences);
export const useConnections = hookOf(() => connecting);
export const useEmbedded = hookOf(() => embedded);
export const useRecording = hookOf(() => replaying);
export const useFault = hookOf(() => injectedFault);
export const useSavedLabs = hookOf(() => savedLabs);
export const useStorageFailure = hookOf(() => storageFailure);
export const usePresenting = hookOf(() => presenting);
export { useWords } from "../../display/words";

const PRESENT_SCALE = 1.3;

/** For what is sized in pixels by script: editors and table rows. */
export const useScale = (): number => (usePresenting() ? PRESENT_SCALE : 1);
