import { readFileSync } from "node:fs";
import { etabli } from "../../tests/support/command.js";
import { lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { CALCULATOR, TICKETS, TRIAGE } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

const LABELS = new Map(TICKETS.map(({ message, ...labels }) => [message, labels]));

/** Right when the prompt has the rules, except that it invents a category for a VPN unless it is told better. */
function triager(body) {
  const input = body.messages[1].content;
  const labels = { ...LABELS.get(input), reason: "as it says" };
  if (!systemOf(body).includes("category is one of"))
    return says(systemOf(body).includes("Think of outages") ? { ...labels, category: "outage" } : "It depends.");
  const isCorrected = body.response_format || lastMessage(body).includes("not accepted");
  return says(input.includes("VPN rejects") && !isCorrected ? { ...labels, category: "vpn" } : labels);
}

test("change a prompt, run, see a schema error located, bench, reload, and nothing is lost", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = triager;
  await app.open(engine.url, TRIAGE);
  await app.editor("System prompt of vague").click();
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("Think of outages.");

  await app.run("The VPN rejects my certificate.");
  await expect(app.runOf("vague")).toContainText("expected access, got outage");
  await app.watch("repair");
  await expect(app.steps("repair")).toHaveText([
    "1 · Model replies",
    "Program sends the errors back",
    "1 · Model repairs its reply",
  ]);
  await expect(app.runOf("repair").getByRole("status")).toHaveText(/pass · repaired/);
  await app.watch("rules");
  await expect(app.runOf("rules").locator("mark")).toHaveText('"vpn"');
  await app.button("schema line 4", app.runOf("rules")).click();
  const schema = app.editor("Reply schema of rules");
  await expect(schema.locator(".line-broken").first()).toBeVisible();
  await expect(schema.locator(".active-line-number")).toHaveText("4");

  await app.bench();
  await expect(app.region("Scores")).toContainText(/partial.*sure without the other cases/);
  await app.button("Run the rest").click();
  await expect(app.region("Scores")).not.toContainText("partial");
  await expect(app.button("Run all again")).toBeVisible();
  await expect(app.score("vague")).toContainText("4/2020%");
  await expect(app.score("rules")).toContainText(
    /19\/2095%.*Better than A: fixes 15, breaks 0.*1 invalid.*category 19\/20/,
  );
  await expect(app.score("repair")).toContainText(/100%.*1 repaired/);
  const cells = app.cells("The VPN rejects");
  const reasons = [
    /wrong.*category: outage/,
    /invalid.*"vpn" is not one of/,
    /invalid/,
    /pass.*after a repair/,
    /pass$/,
  ];
  await expect(cells).toHaveText(reasons);

  const requests = engine.requests.length;
  await app.reload();
  await expect(cells).toHaveText(reasons);
  await expect(app.lines("System prompt of vague")).toContainText("Think of outages.");
  await cells.nth(1).click();
  await expect(app.runOf("rules").locator("mark")).toHaveText('"vpn"');
  await app.button("Raw").click();
  await expect(app.region("Response")).toContainText("data: [DONE]");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Escape");
  await app.tab("Run");
  await app.watch("rules");
  await expect(app.runOf("rules").locator("mark")).toHaveText('"vpn"');
  expect(engine.requests).toHaveLength(requests);
});

test("the page and the command line give the same report for the same replies", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = triager;
  await app.open(engine.url, TRIAGE);
  await app.bench();
  await app.button("Export").click();
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("JSON report").click()]);
  const untimed = (text) =>
    JSON.parse(text, (key, value) => (["ms", "medianMs", "p95Ms", "waitedMs"].includes(key) ? undefined : value));
  const { stdout } = await etabli([
    "bench",
    folder(TRIAGE).path,
    "--engine",
    engine.url,
    "--until-decided",
    "--json",
    "-",
  ]);
  expect(untimed(readFileSync(await download.path(), "utf8"))).toEqual(untimed(stdout));
});

test("a bench shows its progress, stops, and goes on from there", async ({ app, page, engine }) => {
  engine.reply = () => says("Hello.", { until: engine.requests.length === 4 ? new Promise(() => {}) : undefined });
  await app.open(engine.url, CALCULATOR);
  await app.tab("Bench");
  await app.button("Run bench").click();
  await expect(page.getByText(/^3 of 8 · about .* left$/)).toBeVisible();
  await app.button("Stop").click();
  await expect.poll(() => engine.aborted).toBe(1);
  await expect(app.score("brief")).toContainText("0/3");
  await app.button("Run bench").click();
  await expect(app.score("guided").getByText("0/4", { exact: true })).toBeVisible();
  expect(engine.requests).toHaveLength(9);
});
