import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { labFromLink } from "../src/core/exchange/link";
import { labsFromZip } from "../src/core/exchange/zip";
import { etabli, scratchFolder } from "./support/command.js";
import { fixture } from "./support/core.js";

const V1 = "tests/fixtures/v1";

test("the lab, zip, link, recording and report of version 1 still work together", async () => {
  const [lab] = await labsFromZip(new Blob([readFileSync(join(V1, "lab.zip"))]));
  expect(await labFromLink(fixture("v1/link.txt"))).toEqual(lab);
  const folder = scratchFolder(Object.fromEntries(lab.files));
  onTestFinished(folder.remove);
  const files = ["--replay", join(V1, "recording.json"), "--baseline", join(V1, "report.json")];
  const { status, stdout } = await etabli(["bench", folder.path, ...files, "--json", "-"]);
  const [{ results, counts, settings }] = JSON.parse(fixture("v1/report.json")).variants;
  expect(status).toBe(0);
  expect(JSON.parse(stdout).variants).toMatchObject([
    { score: 0.5, counts, settings, results: results.map((result) => ({ ...result, ms: expect.any(Number) })) },
  ]);
});
