// A file's bytes as the text that a lab holds.
import { stemOf } from "./course";
import { freePath, type LabFiles } from "./edit";
import { decodeText } from "./encoding";
import { folderOf, isWorkbook } from "./files";
import { renameFile } from "./references";

export const fileText = async (path: string, bytes: Uint8Array): Promise<string> =>
  isWorkbook(path) ? (await import("./forms/workbook")).workbookAsCsv(path, new Uint8Array(bytes)) : decodeText(bytes);

/** Away from its folder, a workbook is the CSV that was read from it, and is named so. */
export const withoutWorkbooks = (lab: LabFiles): LabFiles =>
  [...lab.files.keys()]
    .filter(isWorkbook)
    .reduce((next, path) => renameFile(next, path, freePath(next, folderOf(path), stemOf(path), "csv")), lab);
