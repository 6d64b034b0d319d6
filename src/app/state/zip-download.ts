import { toProblem } from "../../core/base/problem";
import { slug } from "../../core/base/text";
import { titleOf, type LabFiles } from "../../core/lab/edit";
import { download } from "../platform/download";
import { notifyProblem } from "./notices";

export const loadZip = () => import("../../core/lab/share/zip");

export async function downloadZip(lab: LabFiles): Promise<void> {
  try {
    const zip = await (await loadZip()).labToZip(lab);
    download(`${slug(titleOf(lab) ?? "") || "lab"}.zip`, zip.type, zip);
  } catch (error) {
    notifyProblem(toProblem(error));
  }
}
