import { toProblem } from "../../core/base/problem";
import { slug } from "../../core/base/text";
import { titleOf, type LabFiles } from "../../core/lab/edit";
import { withoutWorkbooks } from "../../core/lab/file-text";
import type { Files } from "../../core/lab/files";
import { download } from "../platform/download";
import { notifyProblem } from "./notices";

export const loadZip = () => import("../../core/lab/share/zip");

export async function downloadFiles(name: string, files: () => Files): Promise<void> {
  try {
    const zip = await (await loadZip()).zipOf(files());
    download(`${slug(name) || "lab"}.zip`, zip.type, zip);
  } catch (error) {
    notifyProblem(toProblem(error));
  }
}

export const downloadZip = (lab: LabFiles): Promise<void> =>
  downloadFiles(titleOf(lab) ?? "", () => withoutWorkbooks(lab).files);
