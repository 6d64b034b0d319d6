import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { etabli, jsonLines, scratchFolder } from "../../tests/support/command.js";
import { lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { expect, test } from "../support/workbench.js";

const WORDS = ["sun", "joy", "win", "fun", "ace", "yay", "gem"];
const LAB = {
  "lab.lab.yaml":
    "version: 1\ntitle: Moods\ncases: cases.jsonl\ndefaults: { schema: s.json }\nvariants:\n  - { name: a, prompt: prompts/first.txt }\n  - { name: b, prompt: b.txt, temperature: 1 }\n",
  "s.json": { properties: { mood: { enum: ["good", "bad"] } } },
  "prompts/first.txt": "",
  "b.txt": "Be fair.",
  "cases.jsonl": jsonLines(...WORDS.map((input) => ({ input, mood: "good" })), { input: "![rain](x)", mood: "bad" }),
};

/** Gloomy unless told to be fair; with the second seed, it fences one reply. */
function moody(body) {
  if (body.seed === 1 && lastMessage(body) === "sun") return says('```\n{"mood": "good"}\n```');
  return says({ mood: systemOf(body).includes("fair") ? "good" : "bad" });
}

async function exported(app, format) {
  await app.button("Export").click();
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.button(format).click()]);
  return readFileSync(await download.path(), "utf8");
}

test.beforeEach(async ({ app, engine }) => {
  engine.reply = moody;
  await app.open(engine.url, LAB);
  await app.bench();
});

test("variants are compared with any other, analysed and filtered", async ({ app, page, engine }) => {
  const rows = page.getByRole("table", { name: "Results by case" }).getByRole("rowheader");
  await expect(app.score("b")).toContainText("Unclear against A: fixes 7, breaks 1");
  await app.button("Options").click();
  await page.getByLabel("Compare with").selectOption("b");
  await page.getByLabel("Repeats", { exact: true }).fill("2");
  await page.keyboard.press("Escape");
  await app.button("Run bench").click();
  await expect(app.score("b")).toContainText(/13\/16.*1 flaky/);
  await expect(app.score("a")).toContainText("Unclear against B: fixes 1, breaks 7");
  expect(engine.requests).toHaveLength(32);

  await app.button("Flaky 1").click();
  await expect(app.cells("sun").last()).toContainText("flaky 1/2");
  await app.button("All 8").click();
  await page.getByLabel("Find text").fill("RAIN");
  await expect(rows).toHaveText(["![rain](x)"]);
  await page.getByLabel("Find text").clear();
  await app.button("code fence around the JSON 1").click();
  await expect(rows).toHaveText(["sun"]);

  await app.button("Analysis").click();
  await expect(app.dialog.getByRole("figure").locator("circle")).toHaveCount(2);
  await app.button("a · expected good, got bad: 13").click();
  await expect(rows).toHaveText(WORDS);
});

test("only what changed runs again, and the notebook keeps each run and flags an edited answer key", async ({
  app,
  page,
  engine,
}) => {
  await app.write("System prompt of a", "Be fair too.");
  await expect(app.score("a")).toContainText("stale");
  await expect(app.score("b")).not.toContainText("stale");
  await app.button("Run bench").click();
  await expect(app.score("a")).toContainText("7/8");
  expect(engine.requests).toHaveLength(24);

  await app.view("Cases");
  await page.getByLabel("mood, case 8").fill("good");
  await expect(app.score("a")).toContainText("8/8");
  await app.button("Run bench").click();
  await expect(page.getByText("Every result is up to date")).toBeVisible();
  expect(engine.requests).toHaveLength(24);

  await app.tab("Notebook");
  await expect(app.region("Run 3")).toContainText(/1 with other expected answers.*a 88% → 100%/);
  await expect(app.region("Run 3")).not.toContainText(/fixes \d+, breaks/);
  await page.getByRole("button", { name: /^Run 2/ }).click();
  await expect(app.region("Run 2")).toContainText(/a 13% → 88%.*fixes 7, breaks 1.*\+ Be fair too\./);
  await page.getByLabel("Your note").fill("Fairness <helps>.");
  await app.reload();
  await page.getByRole("button", { name: /^Run 2.*Fairness/ }).click();
  const markdown = await exported(app, "Markdown report");
  expect(markdown).toMatch(
    /^# Moods[^]*Fairness \\<helps\\>\.[^]*\| a \| 88% \| 53% – 98% \|[^]*\| \\!\\\[rain\\\]\(x\) \| mood: bad \| wrong \| read as “good” \|[^]*Be fair too\./,
  );
  // The sheet has the cases as they were, before that answer was changed.
  expect(await exported(app, "CSV")).toMatch(
    /,case\.input,mood,reply\.mood,read\r\n[^]*\(x\),wrong,.*\(x\),bad,good,good\r\n/,
  );

  await page.getByRole("button", { name: /^Run 1/ }).click();
  await app.region("Run 1").getByRole("combobox").selectOption("Run 3");
  await expect(app.region("Run 1")).toContainText("a 100% → 13%");
  await app.button("Restore this lab").click();
  await app.tab("Bench");
  await app.button("Run bench").click();
  await expect(app.score("a")).toContainText("1/8");
});

test("a reload or a dead engine keeps what finished, and the bench goes on from there", async ({
  app,
  page,
  engine,
}) => {
  await app.write("System prompt of a", "Be fair too.");
  engine.reply = (body) => ({ ...moody(body), until: lastMessage(body) === "fun" ? new Promise(() => {}) : undefined });
  await app.button("Run bench").click();
  await expect(app.score("a")).toContainText("3/3");
  await app.reload();
  engine.reply = () => ({ reset: true });
  await app.button("Run bench").click();
  await expect(page.getByText("the bench ended early. Runs not made: 2.")).toBeVisible({ timeout: 30_000 });
  await expect(app.score("a")).toContainText(/3\/3.*3 errors, not scored/);
  engine.reply = moody;
  engine.requests.length = 0;
  await app.button("Run bench").click();
  await expect(app.score("a")).toContainText("7/8");
  expect(engine.requests).toHaveLength(5);
});

test("the page's recording replays in the page and on the command line, and only for what was recorded", async ({
  app,
  page,
  engine,
}) => {
  const folder = scratchFolder({
    ...LAB,
    "r.json": await exported(app, "Recording, for replay"),
  });
  const live = await etabli(["bench", folder.path, "--engine", engine.url, "--csv", "-"]);
  const untimed = (csv) => Papa.parse(csv, { header: true }).data.map((row) => ({ ...row, ms: 0 }));
  expect(untimed(live.stdout)).toEqual(untimed(await exported(app, "CSV")));
  engine.requests.length = 0;
  const { stdout } = await etabli(["bench", folder.path, "--replay", join(folder.path, "r.json"), "--json", "-"]);
  expect(JSON.parse(stdout).variants.map(({ score }) => score)).toEqual([1 / 8, 7 / 8]);

  await app.engineButton.click();
  await page.getByLabel("Replay a recording").setInputFiles(join(folder.path, "r.json"));
  await expect(app.engineButton).toHaveText("Recording · scripted");
  folder.remove();
  await page.keyboard.press("Escape");
  await app.write("System prompt of a", "Changed.");
  await app.run("sun");
  await expect(await app.watch("b")).toContainText(/pass.*scripted on recording of llama-server/);
  await expect(await app.watch("a")).toContainText("There is no recording of this request");
  expect(engine.requests).toEqual([]);
});
