import { copyResults } from "../platform/lab-storage";
import { guideProgress } from "./guide-progress";
import { modelApprovals } from "./model-approvals";
import { copyRecords } from "./server-records";

/** For a lab that goes on under another id: what the browser keeps beside its files goes with it. */
export async function carryOver(from: string, to: string): Promise<void> {
  guideProgress.setState((all) => ({ [to]: all[from] }));
  modelApprovals.setState((all) => ({ [to]: all[from] }));
  copyRecords(from, to);
  await copyResults(from, to);
}
