import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { jsonLines, watch } from "../../tests/support/command.js";
import { askerAt, forecaster, logOf, loop, WEATHER } from "../../tests/support/loop.js";
import { says } from "../../tests/support/mock-engine.js";
import { violations } from "../support/axe.js";
import { AS_A_READER, expect, test as base } from "../support/workbench.js";

const test = base.extend({
  async watched({ app, engine }, provide) {
    engine.reply = forecaster;
    const served = await watch("--engine", engine.url);
    app.url = served.url;
    await provide({ ...served, run: (input, mistake) => loop(askerAt(served.base), [WEATHER], input, mistake) });
    await served.close();
  },
});

const linesOf = (app) => app.page.getByRole("table", { name: "Conversations" }).getByRole("button");

test("a program plays as it runs, its fault is named, and it can be forked", async ({ app, page, engine, watched }) => {
  await app.open();
  await expect(page.getByText(`OPENAI_BASE_URL=${watched.base}`)).toBeVisible();
  await expect(page.getByText(`OpenAI(base_url="${watched.base}", api_key="none")`)).toBeVisible();

  let finish;
  engine.reply = () => says("Half of it", { until: new Promise((resolve) => (finish = resolve)) });
  const body = JSON.stringify({ stream: true, messages: [{ role: "user", content: "Slowly" }] });
  const streaming = fetch(`${watched.base}/chat/completions`, { method: "POST", body }).then((each) => each.text());
  await expect(app.runOf("#1").locator(".streaming")).toHaveText("Half of it");
  finish();
  await streaming;
  await expect(app.runOf("#1")).toContainText("The run is over");

  engine.reply = forecaster;
  await Promise.all([watched.run("In Oslo", "wrong-call-id"), watched.run("In Rome")]);
  await expect(linesOf(app)).toHaveCount(3);
  await linesOf(app).filter({ hasText: "wrong id" }).click();
  await expect(app.region("The program's faults")).toContainText(/has the id "weather".*copy the call's id/);
  expect(await violations(page)).toEqual([]);

  await page.getByRole("button", { name: /^Edit/ }).nth(1).click();
  await app.dialog.getByRole("textbox").fill("In Bern");
  await app.dialog.locator(".primary").click();
  const fork = page.getByRole("region", { name: /^Fork of #/ });
  await fork.getByLabel("The tool's result").fill("snowy");
  await app.button("Send this result").click();
  await expect(fork).toContainText("It is snowy.");

  await app.reload();
  await expect(linesOf(app)).toHaveCount(3);
  await app.button("Clear").click();
  await watched.run("In Nice");
  await expect(linesOf(app)).toHaveCount(1);
  await app.reload();
  await expect(linesOf(app)).toHaveText([/In Nice/]);
  await watched.close();
  await expect(page.getByText("has stopped")).toBeVisible();
});

test("watched runs become a lab, whose replies are read, and whose report is a page of its own", async ({
  app,
  page,
  watched,
  folder,
}) => {
  await app.open();
  for (const city of ["Oslo", "Rome"]) await watched.run(`In ${city}`);
  await expect(linesOf(app)).toHaveText([/2 calls/, /2 calls/]);
  await app.button("Make a lab of these").click();
  for (const mark of [/^Mark right/, /^Mark wrong/]) {
    await expect(app.region("The reply")).toContainText(/It is sunny in (Oslo|Rome)\./);
    await page.getByRole("button", { name: mark }).click(AS_A_READER);
  }
  await expect(page.getByText("“log” scores 50%")).toBeVisible();

  // The variant gives the same replies, from the results that were seen, and so has the same marks.
  await app.bench();
  await expect(app.score("watched")).toContainText("50%");
  await app.button("Export").click();
  const file = folder({}).at("report.html");
  writeFileSync(file, await app.download(() => app.button("HTML report, to send").click()));
  const requests = [];
  await page.goto(pathToFileURL(file).href);
  page.on("request", (request) => requests.push(request.url()));
  await page.setViewportSize({ width: 320, height: 640 });
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("“watched” scores 50%.");
  await expect(page.locator(".score-bar .pass")).toHaveCSS("background-color", "rgb(53, 165, 102)");
  expect([requests.length, await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([1, 320]);
  expect(await violations(page)).toEqual([]);
});

test("logs open the same way, and their replies are right answers only if the user says so", async ({
  app,
  page,
  folder,
}) => {
  const log = [...(await logOf("In Oslo", "history-dropped")), ...(await logOf("In Rome"))];
  const chats = ["a", "b"].map((content) => ({
    messages: [
      { role: "user", content },
      { role: "assistant", content: "Wrong" },
    ],
  }));
  const { at } = folder({
    "calls.log": `\ufeff${jsonLines(...log).replaceAll("\n", "\r\n")}`,
    "chats.jsonl": jsonLines(...chats),
  });
  await app.open(null, "New lab");
  await app.drop(at("calls.log"));
  await expect(linesOf(app)).toHaveText([/In Oslo.*history dropped/, /In Rome/]);

  await app.startFrom(
    jsonLines(...Array.from({ length: 12 }, (_, n) => ({ model: "m", messages: [{ role: "user", content: `${n}` }] }))),
  );
  await expect(page.getByText("Made a lab with 12 cases.")).toBeVisible();
  await app.startFrom(
    "messages = [{'role': 'user', 'content': 'Hi'}, {'role': 'tool', 'tool_call_id': '1', 'content': '2'}]",
  );
  await expect(app.region("The program's faults")).toContainText("did not send back the model's own message");

  await app.drop(at("chats.jsonl"));
  await app.button("Yes, add them as cases").click();
  await expect(app.dialog).toContainText(/Wrong.*Wrong/);
  await page.keyboard.press("Escape");
  await app.drop(at("chats.jsonl"));
  await app.button("No, open them as a log").click();
  await app.button("Make a lab of these").click();
  await expect(app.region("The reply")).toContainText("Wrong");
  await expect(page.getByText("No score yet.")).toBeVisible();
});
