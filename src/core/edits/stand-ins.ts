import { offeredAs } from "../lab/describe";
import type { LabFiles } from "../lab/lab-files";
import type { LabView } from "../lab/read-lab";
import { editVariant } from "./edit-variant";

export const DEFAULT_STAND_IN = "Done.";

/** Gives a `result` to these tools of the server, in every variant. `view` must have the server's listing. */
export function withStandIns(
  start: LabFiles,
  { variants }: LabView,
  server: string,
  tools: readonly string[],
): LabFiles {
  const others = variants.filter(({ spec }) => spec.servers.every(({ name }) => name !== server));
  const changeForAll = (path: string) => others.every(({ spec }) => spec.files.describe !== path);
  let lab = start;
  for (const { spec, read } of variants) {
    for (const { name, runner } of read?.provided ?? []) {
      if (runner.kind !== "mcp" || runner.server !== server || !tools.includes(runner.tool)) continue;
      if (!offeredAs(read!.variant.tools, name)?.confirm) continue;
      const path = [read!.describeKeys.get(name)!, "result"];
      lab = editVariant(lab, spec.name, { type: "describe", path, value: DEFAULT_STAND_IN }, changeForAll).lab;
    }
  }
  return lab;
}
