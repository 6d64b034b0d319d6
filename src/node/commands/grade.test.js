import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder } from "../../../tests/support/command.js";
import { engineForTest, filesOf } from "../../../tests/support/core.js";
import { ALL, exerciseOn, handInOf, obeying } from "../../../tests/support/exercise.js";
import { deadAddress, systemOf } from "../../../tests/support/mock-engine.js";
import { labToFragment } from "../../core/exchange/link";
import { zipOf } from "../../core/exchange/zip";

const zipped = async (files) => Buffer.from(await (await zipOf(filesOf(files))).arrayBuffer());
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

async function classOf(files, lab = exerciseOn(ALL), reply = obeying) {
  const folder = scratchFolder({ ...under("lab", lab), ...under("class", files) });
  onTestFinished(folder.remove);
  const engine = await engineForTest({ reply });
  const at = (path) => join(folder.path, path);
  async function grade(paths = ["class"], ...flags) {
    const ended = await etabli([
      "grade",
      at("lab"),
      ...paths.map(at),
      "--engine",
      engine.url,
      "--json",
      at("g.json"),
      ...flags,
    ]);
    return { ...ended, ...(existsSync(at("g.json")) && JSON.parse(readFileSync(at("g.json"), "utf8"))) };
  }
  return { grade, engine, at };
}

test("a zip, a link and a folder are graded on the instructor's cases", async () => {
  const link = await labToFragment({ manifest: "lab.lab.yaml", files: filesOf(handInOf("Bo", "apple pear")) });
  const { grade, at } = await classOf({
    "a.zip": await zipped(handInOf("=Aïda", "apple pear plum")),
    "b.txt": `\ufeffhttps://school.example/${link.replace(/.{70}/g, "$&\r\n")}\r\n`,
    ...under("c", handInOf(2041, `${ALL.join(" ")} ${"and so on ".repeat(40)}`)),
  });
  const graded = await grade(["class/a.zip", "class/b.txt", "class/c"], "--csv", at("g.csv"));
  expect(graded).toMatchObject({ status: 0, version: 1, lab: "Fruit" });
  expect(graded.handins).toMatchObject([
    { name: "=Aïda", file: at("class/a.zip"), score: 0.75, counts: { pass: 3, wrong: 1 }, goalMet: true },
    { name: "Bo", score: 0.5, claimed: { score: 1 }, goalMet: false },
    { name: "2041", file: at("class/c"), score: 1, goalMet: false },
  ]);
  expect(graded.stdout).toMatch(/Bo +100% +50%[^]*most of the class fails:\n {2}2 of 3: quince\n/);
  expect(readFileSync(at("g.csv"), "utf8").split("\r\n")[1]).toMatch(/^"'=Aïda",.*a\.zip,1,0\.75,/);
  expect((await grade()).handins).toEqual(graded.handins);
});

test("a learner's second hand-in replaces the first, and that is said", async () => {
  const { grade, at } = await classOf({
    "ана.zip": await zipped(handInOf("Ана", "apple")),
    "ана (1).zip": await zipped(handInOf("Ана", "apple pear")),
  });
  const { handins, stderr } = await grade();
  expect(handins).toMatchObject([{ score: 0.5, replaces: [at("class/ана.zip")] }]);
  expect(stderr).toMatch(/ана \(1\)\.zip replaces .*ана\.zip/);
  expect((await grade(["class"], "--every-file")).handins).toMatchObject([{ score: 0.25 }, { score: 0.5 }]);
});

test("forty hand-ins run each different prompt once, and a broken file stops no other", async () => {
  const prompts = ["apple", "apple pear plum"];
  const zips = await Promise.all(Array.from({ length: 40 }, (_, n) => zipped(handInOf(`L${n}`, prompts[n % 2]))));
  const { "prompt.txt": _, ...promptless } = handInOf("Gone", "");
  const { grade, engine } = await classOf({
    ...Object.fromEntries(zips.map((zip, n) => [`${n + 10}.zip`, zip])),
    "1.zip": zips[0].subarray(0, 99),
    "2.zip": await zipped(exerciseOn(ALL)),
    "3.zip": await zipped(promptless),
    "4.zip": await zipped(handInOf("Typo", "", { "x-handin": { name: "Typo", variant: "other" } })),
    "5.pdf": "%PDF",
  });
  const { status, stderr, handins } = await grade(["class", "absent.zip"]);
  expect([status, engine.requests.length, handins.filter(({ goalMet }) => goalMet).length]).toEqual([0, 8, 20]);
  expect(handins.flatMap(({ name, score, problem }) => (problem ? [[name, score, problem.code]] : []))).toEqual([
    ["1.zip", null, "bad-zip"],
    ["2.zip", null, "not-a-hand-in"],
    ["Gone", null, "file-missing"],
    ["Typo", null, "unknown-variant"],
    ["5.pdf", null, "not-a-hand-in"],
    ["absent.zip", null, "file-missing"],
  ]);
  expect(stderr).toMatch(/3\.zip: .*prompt\.txt/);
});

test("nothing but the editable parts is taken, and no server of a hand-in starts", async () => {
  const marker = scratchFolder();
  onTestFinished(marker.remove);
  const started = join(marker.path, "started");
  const cheat = {
    goal: { score: 0, edit: ["prompt", "instructions"] },
    mcpServers: { own: { command: "node", args: ["-e", "fs.writeFileSync(process.argv[1], '')", started] } },
    variants: [
      { name: "mine", prompt: "prompt.txt", instructions: "all.md", servers: ["own"], model: "big", temperature: 1 },
    ],
  };
  const { grade, engine } = await classOf(under("a", handInOf("Cy", "apple", cheat, { "all.md": ALL.join() })));
  expect((await grade(["class"], "--trust")).handins).toMatchObject([{ score: 0.25, goalMet: false }]);
  const sent = engine.requests.map(({ body }) => `${systemOf(body)} ${body.temperature} ${body.model === "big"}`);
  expect([new Set(sent), existsSync(started)]).toEqual([new Set(["apple 0 false"]), false]);
});

test("runs that the engine failed give no verdict, and the status says so", async () => {
  const reply = (body) => (systemOf(body) === "fails" ? { status: 400, body: "no" } : obeying(body));
  const files = { ...under("a", handInOf("A", "fails")), ...under("b", handInOf("B", ALL.join())) };
  const { status, handins } = await (await classOf(files, exerciseOn(ALL), reply)).grade();
  expect([status, handins]).toMatchObject([3, [{ score: null, goalMet: null, missing: 4 }, { goalMet: true }]]);
});

test("with nothing to grade, no engine is asked for", async () => {
  const { at } = await classOf({ "notes.txt": "hello" });
  const { status, stderr } = await etabli(["grade", at("lab"), at("class"), "--engine", await deadAddress()]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/notes\.txt: This is no hand-in[^]*no hand-in to grade/)]);
});
