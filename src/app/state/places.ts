export const EDITOR_VIEWS = ["one", "compare", "cases", "notes", "skills", "servers", "files"] as const;
export const PARTS = ["prompt", "schema", "tools", "settings"] as const;
export const RESULTS_TABS = ["run", "bench", "experiments", "context", "log", "notebook"] as const;
export type EditorView = (typeof EDITOR_VIEWS)[number];
export type Part = (typeof PARTS)[number];
export type ResultsTab = (typeof RESULTS_TABS)[number];
