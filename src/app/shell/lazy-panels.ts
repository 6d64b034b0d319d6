// The panels that the first screen does not show.
import { lazy, type ComponentType } from "react";

const loaders: (() => Promise<unknown>)[] = [() => import("../../core/analysis/tuner")];

function panel<Name extends string>(name: Name, load: () => Promise<Record<Name, ComponentType>>) {
  loaders.push(load);
  return lazy(async () => ({ default: (await load())[name] }));
}

/** Once the page works, so that it goes on working if its server is stopped. */
export const fetchPanels = (): Promise<unknown> => Promise.allSettled(loaders.map((load) => load()));

export const CasesControls = panel("CasesControls", () => import("../panels/cases/CasesControls"));
export const CasesTable = panel("CasesTable", () => import("../panels/cases/CasesTable"));
export const FilesEditor = panel("FilesEditor", () => import("../panels/files/FilesEditor"));
export const NotesEditor = panel("NotesEditor", () => import("../panels/files/FilesEditor"));
export const SkillsControls = panel("SkillsControls", () => import("../panels/files/SkillsEditor"));
export const SkillsEditor = panel("SkillsEditor", () => import("../panels/files/SkillsEditor"));
export const ServersView = panel("ServersView", () => import("../panels/servers/ServersView"));
export const BenchPanel = panel("BenchPanel", () => import("../panels/bench/BenchPanel"));
export const BenchToolbar = panel("BenchToolbar", () => import("../panels/bench/BenchToolbar"));
export const ContextPanel = panel("ContextPanel", () => import("../panels/context/ContextPanel"));
export const ContextToolbar = panel("ContextToolbar", () => import("../panels/context/ContextPanel"));
export const ExperimentsPanel = panel("ExperimentsPanel", () => import("../panels/experiments/ExperimentsPanel"));
export const ExperimentsToolbar = panel("ExperimentsToolbar", () => import("../panels/experiments/ExperimentsPanel"));
export const LogPanel = panel("LogPanel", () => import("../panels/log/LogPanel"));
export const LogToolbar = panel("LogToolbar", () => import("../panels/log/LogPanel"));
export const NotebookPanel = panel("NotebookPanel", () => import("../panels/notebook/NotebookPanel"));
export const NotebookToolbar = panel("NotebookToolbar", () => import("../panels/notebook/NotebookPanel"));
export const Dialogs = panel("Dialogs", () => import("./Dialogs"));
