import { toProblem } from "../../../core/base/problem";
import { fileStem } from "../../../core/base/text";
import { titleOf } from "../../../core/edits/edit";
import { withoutWorkbooks } from "../../../core/exchange/file-text";
import type { Files } from "../../../core/files/files";
import type { LabFiles } from "../../../core/lab/lab-files";
import { download } from "../../platform/download";
import { notifyProblem } from "../notices";

export const loadZip = () => import("../../../core/exchange/zip");

export async function downloadFiles(name: string, files: () => Files): Promise<void> {
  try {
    const zip = await (await loadZip()).zipOf(files());
    download(`${fileStem(name) || "lab"}.zip`, zip.type, zip);
  } catch (error) {
    notifyProblem(toProblem(error));
  }
}

export const downloadZip = (lab: LabFiles): Promise<void> =>
  downloadFiles(titleOf(lab) ?? "", () => withoutWorkbooks(lab).files);
