import { calls, inTurn, says } from "../../tests/support/mock-engine.js";
import { CALCULATOR } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

const oneTool = (tool) => ({
  "lab.lab.yaml": "version: 1\nvariants:\n  - { name: a, tools: t.yaml }\n",
  "t.yaml": tool,
});

test("each step appears as it happens, with its arguments, result, tokens and raw bytes", async ({ app, engine }) => {
  let finish;
  const until = new Promise((resolve) => (finish = resolve));
  engine.reply = (body) =>
    body.messages.at(-1).role === "tool"
      ? says("It is <b>5555</b>.", { reasoning: "The tool said so.", until })
      : calls("add", { a: 1234, b: 4321 });
  await app.open(engine.url, CALCULATOR);
  await app.run();
  const run = app.runOf("brief");
  await expect(app.steps("brief")).toHaveText([
    "1 · Model asks for a tool",
    "Program runs add",
    "2 · Model is replying",
  ]);
  await expect(run).toContainText(
    /add\(\{"a":1234,"b":4321\}\).*arguments valid.*5555.*The tool said so\.It is <b>5555<\/b>\./,
  );

  finish();
  await expect(run.getByRole("status")).toHaveText(/pass/);
  await expect(run).toContainText(/model call 2 of at most 4 · [\d,]+ tokens/);
  await app.button("Raw", run).first().click();
  await app.dialog.getByLabel("indented").uncheck();
  expect(engine.requests.map(({ text }) => text)).toContain(await app.region("Request").locator("pre").textContent());
});

test("with reduced motion, nothing is animated", async ({ app, page, engine }) => {
  engine.reply = () => says("Still going", { until: new Promise(() => {}) });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await app.open(engine.url, CALCULATOR);
  await app.run();
  await expect(app.runOf("brief")).toContainText("Still going");
  expect(await app.runOf("brief").evaluate((card) => card.getAnimations({ subtree: true }).length)).toBe(0);
});

test("Stop closes the connection", async ({ app, engine }) => {
  engine.reply = () => says("On and on", { until: new Promise(() => {}) });
  await app.open(engine.url, CALCULATOR);
  await app.run();
  await expect(app.runOf("brief")).toContainText("On and on");
  await app.button("Stop", app.runOf("brief")).click();
  await expect(app.runOf("brief").getByRole("status")).toHaveText("stopped");
  await expect.poll(() => engine.aborted).toBe(1);
  await expect(app.summary("guided").getByRole("status")).toHaveText("running");
});

test("a runaway script and a runaway pattern are terminated, and the page goes on", async ({ app, engine }) => {
  engine.reply = inTurn(calls("spin", { on: true }), calls("spin", {}), calls("spin", { text: `${"a".repeat(60)}!` }));
  await app.open(engine.url, {
    ...oneTool('- { name: spin, run: s.js, parameters: { properties: { on: {}, text: { pattern: "^(a+)+$" } } } }'),
    "s.js": "export default ({ on }) => { while (on) (7n ** 200000n).toString(); return 'rested'; }",
  });
  await app.run("Go");
  await expect(app.runOf("a")).toContainText(/s\.js: The script of spin reached Établi's limit of 2 s/, {
    timeout: 30_000,
  });
  await app.run("Go");
  await expect(app.runOf("a")).toContainText(/rested.*Validation took more than 2 s/, { timeout: 30_000 });
});

test("a retry is shown, and a cut stream is an error and not a reply", async ({ app, engine }) => {
  engine.reply = inTurn({ status: 503, body: "busy" }, says("Half a rep", { cut: true }));
  await app.open(engine.url, "New lab");
  await app.run("Hello");
  await expect(app.runOf("first")).toContainText(
    /status 503: busy Retry 1 after 500.ms.*stopped before its end marker/,
  );
  await expect(app.runOf("first").getByRole("status")).toHaveText(/error/);
});

test("a call is approved or refused, and a tool with no code is answered by hand", async ({ app, page, engine }) => {
  engine.reply = inTurn(
    {
      calls: [
        ["wipe", {}],
        ["ask", {}],
      ],
    },
    calls("wipe", {}),
    says("Done."),
  );
  await app.open(engine.url, oneTool("- { name: wipe, result: wiped, confirm: true }\n- { name: ask }"));
  await app.run("Go");
  await app.button("Refuse").dblclick({ delay: 50 });
  await page.getByLabel("The tool's result").press("ControlOrMeta+Enter");
  await page.keyboard.type("Yes, do it.");
  await app.button("Send this result").click();
  await expect(page.getByLabel("Continue the conversation")).toBeFocused();
  await app.button("Approve").click();
  await expect(app.runOf("a")).toContainText("Done.");
  const results = engine.requests.at(-1).body.messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => content)).toEqual(["error: the user refused this call", "Yes, do it.", "wiped"]);
});
