import { useSyncExternalStore } from "react";
import { usePreferences } from "./preferences";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

function subscribe(notify: () => void): () => void {
  systemDark.addEventListener("change", notify);
  return () => systemDark.removeEventListener("change", notify);
}

export function useTheme(): "light" | "dark" {
  const isDark = useSyncExternalStore(subscribe, () => systemDark.matches);
  return usePreferences((state) => state.theme) ?? (isDark ? "dark" : "light");
}
