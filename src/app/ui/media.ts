import { useSyncExternalStore } from "react";

/** Gives a hook that says whether the query holds. */
export function mediaHook(query: string): () => boolean {
  const media = matchMedia(query);
  function subscribe(notify: () => void): () => void {
    media.addEventListener("change", notify);
    return () => media.removeEventListener("change", notify);
  }
  return function useMedia() {
    return useSyncExternalStore(subscribe, () => media.matches);
  };
}
