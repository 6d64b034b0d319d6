// A file's bytes as the text that a lab holds.
import { freePath } from "../edits/edit";
import { renameFile } from "../edits/references";
import { folderOf, isWorkbook } from "../files/files";
import { stemOf } from "../lab/course";
import type { LabFiles } from "../lab/lab-files";

export const fileText = async (path: string, bytes: Uint8Array): Promise<string> =>
  isWorkbook(path)
    ? (await import("./workbook")).workbookAsCsv(path, new Uint8Array(bytes))
    : (await import("../files/decode")).decodeText(bytes);

/** Away from its folder, a workbook is the CSV that was read from it, and is named so. */
export const withoutWorkbooks = (lab: LabFiles): LabFiles =>
  [...lab.files.keys()]
    .filter(isWorkbook)
    .reduce((next, path) => renameFile(next, path, freePath(next, folderOf(path), stemOf(path), "csv")), lab);
