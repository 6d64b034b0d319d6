// The panels that the first screen does not show.
import { lazyPart } from "../ui/lazy-part";

export const SchemaPane = lazyPart("SchemaPane", () => import("../panels/editors/SchemaPane"));
export const SettingsPane = lazyPart("SettingsPane", () => import("../panels/editors/SettingsPane"));
export const ServerWarnings = lazyPart("ServerWarnings", () => import("../parts/ServerWarnings"));
export const CasesControls = lazyPart("CasesControls", () => import("../panels/cases/CasesControls"));
export const CasesTable = lazyPart("CasesTable", () => import("../panels/cases/CasesTable"));
export const FilesEditor = lazyPart("FilesEditor", () => import("../panels/files/FilesEditor"));
export const NotesEditor = lazyPart("NotesEditor", () => import("../panels/files/FilesEditor"));
export const SkillsControls = lazyPart("SkillsControls", () => import("../panels/files/SkillsEditor"));
export const SkillsEditor = lazyPart("SkillsEditor", () => import("../panels/files/SkillsEditor"));
export const ServersView = lazyPart("ServersView", () => import("../panels/servers/ServersView"));
export const BenchPanel = lazyPart("BenchPanel", () => import("../panels/bench/BenchPanel"));
export const BenchToolbar = lazyPart("BenchToolbar", () => import("../panels/bench/BenchToolbar"));
export const RepliesPanel = lazyPart("RepliesPanel", () => import("../panels/replies/RepliesPanel"));
export const RepliesToolbar = lazyPart("RepliesToolbar", () => import("../panels/replies/RepliesPanel"));
export const ProgramPanel = lazyPart("ProgramPanel", () => import("../panels/program/ProgramPanel"));
export const ProgramToolbar = lazyPart("ProgramToolbar", () => import("../panels/program/ProgramPanel"));
export const ContextPanel = lazyPart("ContextPanel", () => import("../panels/context/ContextPanel"));
export const ContextToolbar = lazyPart("ContextToolbar", () => import("../panels/context/ContextPanel"));
export const ExperimentsPanel = lazyPart("ExperimentsPanel", () => import("../panels/experiments/ExperimentsPanel"));
export const ExperimentsToolbar = lazyPart(
  "ExperimentsToolbar",
  () => import("../panels/experiments/ExperimentsPanel"),
);
export const LogPanel = lazyPart("LogPanel", () => import("../panels/log/LogPanel"));
export const LogToolbar = lazyPart("LogToolbar", () => import("../panels/log/LogPanel"));
export const NotebookPanel = lazyPart("NotebookPanel", () => import("../panels/notebook/NotebookPanel"));
export const NotebookToolbar = lazyPart("NotebookToolbar", () => import("../panels/notebook/NotebookPanel"));
export const ClassPanel = lazyPart("ClassPanel", () => import("../panels/exercise/ClassPanel"));
export const ClassToolbar = lazyPart("ClassToolbar", () => import("../panels/exercise/ClassPanel"));
export const GoalNote = lazyPart("GoalNote", () => import("../panels/exercise/GoalNote"));
export const Dialogs = lazyPart("Dialogs", () => import("./Dialogs"));
