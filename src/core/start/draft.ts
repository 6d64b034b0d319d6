// What the user has given to New lab so far, and the lab that it makes.
import { LIMITS } from "../base/limits";
import type { ModelLanguage } from "../base/model-language";
import { fail } from "../base/problem";
import { freeName, oneLine, shorten } from "../base/text";
import { previewRows, withAddedRows, type Preview } from "../sheets/column-preview";
import { blankLab, setOffered, withManifestValue } from "../edits/edit";
import { inputPathOf, withCaseCells } from "../edits/edit-cases";
import { withServer } from "../edits/edit-servers";
import { editVariant } from "../edits/edit-variant";
import type { ImportedServer } from "../edits/server-entry";
import { VARIABLE_ROLE } from "../sheets/pasted-rows";
import { checkSizes, sourceOf } from "../files/files";
import { stemOf } from "../lab/course";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import type { FileKey } from "../lab/manifest";
import { readLab, type LabView } from "../lab/read-lab";
import { piecesOf, type Split } from "./pasted";

export interface Document {
  /** "" for a text that was pasted. */
  name: string;
  text: string;
  unread: number[];
}

export interface Draft {
  /** What the user wants done. Null until they have typed, and a prompt that suits the rest then stands in. */
  prompt: string | null;
  sheet: { file: string; text: string; preview: Preview } | null;
  documents: Document[];
  /** How each document is cut into cases. */
  split: Split;
  parts: { tools?: string; schema?: string };
  servers: ImportedServer[];
  /** The server whose tools the first variant gets. */
  offered: string | null;
}

export const EMPTY_DRAFT: Draft = {
  prompt: null,
  sheet: null,
  documents: [],
  split: "whole",
  parts: {},
  servers: [],
  offered: null,
};

export const hasMaterial = ({ sheet, documents, parts, servers }: Draft): boolean =>
  sheet !== null || documents.length + servers.length > 0 || Object.values(parts).some(Boolean);

export const viewOf = ({ manifest, files }: LabFiles): LabView => readLab(sourceOf(files), manifest);

const withText = (lab: LabFiles, key: FileKey, text: string): LabFiles =>
  editVariant(lab, manifestOf(lab).variants[0]!.name, { type: "file", key, text }, () => true).lab;

/** The lab before it has cases or a prompt. Its schema and its tools decide what a sheet's columns can mean. */
export function bareLab({ parts, servers, offered }: Draft, title = "-", variant = "first"): LabFiles {
  let lab = blankLab(title, variant);
  for (const key of ["tools", "schema"] as const) if (parts[key]) lab = withText(lab, key, parts[key]);
  for (const { name, entry } of servers) lab = withServer(lab, name, entry);
  return offered === null ? lab : setOffered(lab, variant, offered, true);
}

/** A file may come again once it is mended. Another would take its place unseen. */
export function withSheet(draft: Draft, file: string, text: string): Draft {
  if (draft.sheet && draft.sheet.file !== file) fail({ code: "second-sheet", path: file });
  return { ...draft, sheet: { file, text, preview: previewRows(viewOf(bareLab(draft)), file, text) } };
}

export function withSetup(draft: Draft, setup: Partial<Pick<Draft, "parts" | "servers" | "offered">>): Draft {
  const next = { ...draft, ...setup };
  return next.sheet ? withSheet(next, next.sheet.file, next.sheet.text) : next;
}

/** One for each case. */
export const textsOf = ({ documents, split }: Pick<Draft, "documents" | "split">): Document[] =>
  split === "whole"
    ? documents
    : documents.flatMap(({ text }) => piecesOf(text, split).map((piece) => ({ name: "", text: piece, unread: [] })));

/** A lone text can still be cut another way. Beside others, it stays as it was cut. */
export function withDocument(draft: Draft, document: Document, split: Split): Draft {
  if (draft.documents.length === 0) return { ...draft, documents: [document], split };
  if (draft.documents.some(({ name, text }) => name === document.name && text === document.text)) return draft;
  const documents = [...textsOf(draft), ...textsOf({ documents: [document], split })];
  return { ...draft, documents, split: "whole" };
}

/** A file's name becomes its case's id. */
export function withTextCases(lab: LabFiles, view: LabView, texts: readonly Document[]): LabFiles {
  const first = view.cases.table?.rows.length ?? 0;
  if (first + texts.length > LIMITS.cases) fail({ code: "too-many-cases", limit: LIMITS.cases });
  const ids = new Set(view.cases.cases.map(({ id }) => id));
  const input = inputPathOf(view);
  const edits = texts.flatMap(({ name, text }, index) => {
    const id = name && freeName(name, (taken) => ids.has(taken), " ");
    ids.add(id);
    return [...(id ? [{ row: first + index, path: ["id"], text: id }] : []), { row: first + index, path: input, text }];
  });
  const next = withCaseCells(lab, view, edits);
  checkSizes(next.files);
  return next;
}

/** A column that is a variable reaches the model only through a template, unless the prompt names it. */
function withTemplate(lab: LabFiles, { header, roles }: Preview, prompt: string): LabFiles {
  const unsent = header
    .flatMap((name, column) => (roles[column] === VARIABLE_ROLE ? name.trim() : []))
    .filter((name) => !prompt.includes(`{{${name}}}`));
  const lines = [...unsent.map((name) => `${name}: {{${name}}}`), "{{input}}"];
  return unsent.length > 0 ? withText(lab, "message", lines.join("\n\n")) : lab;
}

const LONGEST_TITLE = 40;

function titleOf({ sheet, documents, offered, prompt }: Draft): string {
  const file = sheet?.file || (documents.length === 1 && documents[0]!.name);
  return file ? stemOf(file) : shorten(oneLine(prompt ?? ""), LONGEST_TITLE) || (offered ?? "");
}

export interface Naming {
  untitled: string;
  variant: string;
  language: ModelLanguage;
}

export function labOf(draft: Draft, prompt: string, { untitled, variant, language }: Naming): LabFiles {
  let lab = withText(bareLab(draft, titleOf(draft) || untitled, variant), "prompt", prompt);
  if (language !== "en") lab = withManifestValue(lab, ["language"], language);
  if (draft.sheet)
    lab = withTemplate(withAddedRows(lab, viewOf(lab), draft.sheet.preview), draft.sheet.preview, prompt);
  return draft.documents.length > 0 ? withTextCases(lab, viewOf(lab), textsOf(draft)) : lab;
}
