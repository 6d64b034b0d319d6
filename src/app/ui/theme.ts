import { mediaHook } from "./media";
import { usePreferences } from "./page-hooks";

const useSystemDark = mediaHook("(prefers-color-scheme: dark)");

export function useTheme(): "light" | "dark" {
  const isDark = useSystemDark();
  return usePreferences((state) => state.theme) ?? (isDark ? "dark" : "light");
}
