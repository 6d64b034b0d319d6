import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { labFromLink } from "../src/core/exchange/link";
import { etabli, scratchFolder } from "./support/command.js";
import { engineForTest } from "./support/core.js";
import { anyTask, digestOf, released, RELEASED, releasedLabs } from "./support/released.js";

const SENT = JSON.parse(released("sent.json"));
const CALCULATOR = new Map(releasedLabs()).get("calculator");

function folderOf(files) {
  const { path, remove } = scratchFolder(Object.fromEntries(files));
  onTestFinished(remove);
  return path;
}
const untimed = (text) =>
  JSON.parse(text, (key, value) => (["ms", "medianMs", "p95Ms", "date"].includes(key) ? undefined : value));

/** What turns off a model's own samplers, which that release left on. Nothing else may differ. */
const PENALTIES = ',"presence_penalty":0,"frequency_penalty":0';
const ADDED = {
  llama: `${PENALTIES},"samplers":["temperature"],"mirostat":0,"dynatemp_range":0`,
  ollama: PENALTIES,
  openai: "",
};

describe.each(releasedLabs())("the released lab %s", (name, files) => {
  test.each(["llama", "ollama", "openai"])("sends the same bytes to %s, samplers apart", async (api) => {
    const engine = await engineForTest({ api, reply: anyTask });
    const bench = ["bench", folderOf(files), "--engine", engine.url, "--trust"];
    // Run together, these variants would ask once for what the release asked twice.
    const { variants } = parse(new Map(files).get(`${name}.lab.yaml`));
    const parts = variants.some(({ repairs }) => repairs) ? variants.map((each) => ["--variant", each.name]) : [[]];
    for (const flags of parts) await etabli([...bench, ...flags]);
    expect(engine.requests.filter(({ text }) => !text.includes(ADDED[api]))).toEqual([]);
    const asReleased = engine.requests.map(({ path, text }) => ({ path, text: text.replace(ADDED[api], "") }));
    expect(digestOf(asReleased)).toEqual(SENT[name][api]);
  });
});

test("a report and a recording still have all that they had", async () => {
  const [lab, { url }] = [folderOf(CALCULATOR), await engineForTest({ reply: anyTask })];
  const { stdout } = await etabli(["bench", lab, "--engine", url, "--json", "-", "--record", join(lab, "r.json")]);
  expect(untimed(stdout)).toMatchObject(untimed(released("report.json")));
  expect(untimed(readFileSync(join(lab, "r.json"), "utf8"))).toMatchObject(untimed(released("recording.json")));
});

test("a released link, recording and report work together", async () => {
  const { files } = await labFromLink(released("link.txt"));
  expect(files).toEqual(new Map(CALCULATOR));
  const stored = ["--replay", `${RELEASED}/recording.json`, "--baseline", `${RELEASED}/report.json`];
  const { status, stdout } = await etabli(["bench", folderOf(files), ...stored, "--json", "-"]);
  const resultsIn = (report) => untimed(report).variants.map(({ results }) => results);
  expect([status, resultsIn(stdout)]).toEqual([0, resultsIn(released("report.json"))]);
});
