import { readFileSync } from "node:fs";
import { calls, inTurn, lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { CALCULATOR } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

const adder = (body) =>
  body.messages.at(-1).role === "user" && body.messages.length === 2
    ? calls("add", { a: 1234, b: 4321 }, { cached: 7 })
    : says(`You said ${lastMessage(body)}.`);

/** A template that knows no `maximum`, and a tokenizer that counts words. */
const INTROSPECTION = {
  "/apply-template": ({ messages, tools = [] }) => ({
    prompt: [
      JSON.stringify(tools, (key, value) => (key === "maximum" ? undefined : value), 1),
      ...messages.map(({ role, content }) => `<${role}> ${content}`),
    ].join("\n"),
  }),
  "/tokenize": ({ content }) => ({ tokens: content.split(/\s+/).filter(Boolean) }),
};

test("a finding is explained in the timeline, the grid and the counts, and one click finds its cause", async ({
  app,
  engine,
}) => {
  engine.routes = INTROSPECTION;
  engine.reply = (body) =>
    systemOf(body).startsWith("Call the tool add") ? calls("add", { a: 1, b: 2 }) : says("[add(a=1, b=2)]");
  await app.open(engine.url, CALCULATOR);
  await app.run();
  await expect(app.runOf("brief")).toContainText("The call was written as text, so nothing ran.");
  await app.button("Find out which", app.runOf("brief")).click();
  await expect(app.dialog).toContainText(
    /carry tools\? ✓ yes.*is told to\? ✓ yes.*add\(\{"a":1,"b":2\}\).*It is the description/s,
  );
  await app.dialog.getByRole("combobox").selectOption("word_count");
  await expect(app.dialog.getByRole("status")).toContainText("This cannot tell.");
  await app.button("Close", app.dialog).click();

  await app.bench();
  await expect(app.button("call written as text 4")).toBeVisible();
  await expect(app.cells("1234").first()).toContainText("call written as text");
  engine.routes = { "/apply-template": () => ({ prompt: "<user> Hello" }) };
  await app.cells("1234").first().click();
  await app.button("Find out which").click();
  await expect(app.dialog.getByRole("status")).toContainText("It is the chat template.");
  await app.button("Close", app.dialog).click();
  await app.button("Watch this run").click();
  await expect(app.steps("brief")).toHaveText(["1 · Model replies"]);
});

test("step by step, nothing happens until it is let through, and a result can be typed", async ({ app, engine }) => {
  engine.reply = adder;
  await app.open(engine.url, CALCULATOR);
  await app.setStepping(true);
  await app.run();
  const run = app.runOf("brief");
  await expect(run).toContainText("Next: the messages go to the model.");
  expect(engine.requests).toHaveLength(0);
  await app.button("Next step").click();
  await expect(run).toContainText("Next: the program runs add.");
  await expect(app.summary("guided")).toContainText("waiting for you");
  await app.button("Type the result", run).click();
  await run.getByLabel("The tool's result").fill("seven");
  await app.button("Send this result").click();
  await app.button("Send", run).click();
  await expect(run).toContainText("You said seven.");
  expect(engine.requests).toHaveLength(2);
  await app.setStepping(false);
  await expect(await app.watch("guided")).toContainText("You said 5555.");
});

test("a run is forked at a result and at a call, continued, and saved as a case", async ({ app, page, engine }) => {
  engine.reply = adder;
  await app.open(engine.url, CALCULATOR);
  await app.run();
  const [run, forks] = [app.runOf("brief"), page.getByRole("listitem", { name: "Fork of brief" })];
  await expect(run.getByRole("status")).toHaveText(/pass/);
  await app.button("Edit and rerun from here", run).nth(3).click();
  await app.dialog.getByLabel("Tool's result").fill("42");
  await app.button("Rerun from here").click();
  await app.button("Edit and rerun from here", run).nth(2).click();
  await app.dialog.getByLabel("Arguments").fill('{"a": 1, "b": 2}');
  await app.button("Rerun from here").click();
  await expect(app.region("Fork of brief").getByLabel("Continue the conversation")).toBeFocused();
  await expect(forks).toContainText(["You said 42.", "You said 3."]);
  await expect(app.region("Fork of brief")).toContainText("You said 3.");
  await expect(run).toContainText("You said 5555.");

  await run.getByLabel("Continue the conversation").fill("thanks");
  await page.keyboard.press("Enter");
  await expect(run).toContainText(/You said 5555.*You said thanks/);
  await app.button("Close this fork").first().click();
  await app.reload();
  await expect(forks).toHaveText([/You said 3\./]);

  await app.more("Run of brief", "Save as a case");
  await app.dialog.getByLabel("Contains 1", { exact: true }).last().fill("thanks");
  await app.button("Save", app.dialog).click();
  await expect(page.getByText("Saved as case 5.")).toBeVisible();
  engine.requests = [];
  await app.bench();
  await expect(app.cells("thanks")).toHaveText([/pass/, /pass/]);
  const { body } = engine.requests.find((request) => lastMessage(request.body) === "thanks");
  expect(body.messages.map(({ role }) => role)).toEqual(["system", "user", "assistant", "tool", "assistant", "user"]);
});

test("a tool is tried by hand, through the same checks as a model's call", async ({ app }) => {
  await app.open(null, CALCULATOR);
  await app.button("Try").click();
  const tool = app.region("add");
  await tool.getByLabel("a *").fill("2.5");
  await app.button("Call").click();
  await expect(tool.getByRole("status")).toContainText("must have required property 'b'");
  await tool.getByLabel("b *").fill("4");
  await app.button("Call").click();
  await expect(tool.getByRole("status")).toHaveText("6.5");
});

test("examples written by hand are checked, then sent", async ({ app, engine }) => {
  await app.open(engine.url, CALCULATOR);
  await app.addPart("Add example messages");
  await app.button("JSON").click();
  await app.write(
    "Examples of brief",
    '[\n{"role": "user", "content": "Hi"},\n{"role": "tool", "tool_call_id": "x", "content": "3"}\n]',
  );
  await expect(app.region("System prompt of brief")).toContainText('brief.json:3: This tool result answers "x"');
  await app.write("Examples of brief", '[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Ho"}]');
  await app.run();
  await expect.poll(() => engine.requests.map(({ body }) => body.messages.length)).toContain(4);
});

test("Context shows the rendered prompt, what was dropped, and the tokens of each part", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = adder;
  await app.open(null, CALCULATOR);
  await expect(app.region("System prompt of brief")).toContainText(/≈.\d+ tokens/);
  engine.routes = INTROSPECTION;
  await app.open(engine.url);
  await expect(app.region("System prompt of brief").getByText("8 tokens", { exact: true })).toBeVisible();
  await app.button("Parameters").click();
  await app.button("JSON").click();
  await app.write(
    "Parameters of add of brief",
    '{"type": "object", "properties": {"a": {"minimum": 0, "maximum": 9999}, "b": {}}}',
  );
  await app.tab("Context");
  const [seen, tokens] = [app.region("What the model sees"), app.region("Tokens")];
  await expect(seen).toContainText("<user> What is 1234 + 4321?");
  await expect(seen.getByRole("listitem")).toHaveText(["add.a · maximum: 9999"]);
  await expect(app.region("What Établi sends").locator("mark")).toHaveText('"maximum": 9999');
  await expect(tokens).toContainText(
    /System prompt8add\d+word_count\d+Input5.*Floor, paid again on every turn\d+Context size4,096/,
  );

  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(tokens).toContainText("Reused from the cache7");
  await app.page.getByRole("combobox", { name: "Call" }).selectOption({ index: 1 });
  await expect(seen).toContainText("<tool> 5555");
  await expect(tokens).toContainText("History");
});

test("a broken grammar is refused, and one that the engine ignores is reported", async ({ app, engine }) => {
  await app.open(engine.url, "New lab");
  await app.addPart("Add a reply schema");
  await app.more("Reply schema of first", "Edit a grammar (GBNF)");
  await app.write("Grammar of first", "root ::= answer");
  await expect(app.region("Reply schema of first")).toContainText("first.gbnf:1: The grammar has no rule answer");
  await app.write("Grammar of first", 'root ::= "yes" | "no"');
  await app.run("Is it so?");
  await expect(app.runOf("first")).toContainText("does not honour grammar");
  expect(engine.requests.map(({ body }) => body.grammar)).toEqual(['root ::= "yes" | "no"']);
});

test("lint marks the editors, and a schema is drafted from replies", async ({ app, page }) => {
  const tool = (name, description, properties) => ({
    name,
    description,
    builtin: name,
    parameters: { type: "object", properties },
  });
  await app.open(null, {
    "lab.lab.yaml": "version: 1\nnotes: notes\nvariants: [{ name: terse, tools: t.json }]\n",
    "notes/a.md": "Alpha",
    "t.json": [
      tool("search_notes", "Search.", { query: { type: "string" } }),
      tool("read_note", "Read.", { name: { type: "string" } }),
      tool("list_notes", "List.", {}),
    ],
  });
  await expect(app.editor("Description of search_notes of terse").locator(".squiggly-warning")).toBeVisible();
  await app.region("Tools of terse").getByText("5 warnings").click();
  await expect(page.getByText("search_notes has a one-word description")).toBeVisible();

  await app.addPart("Add a reply schema");
  await app.more("Reply schema of terse", "Draft a schema from example replies");
  await app.dialog.getByLabel("Example replies").fill('{"mood": "good"} {"mood": "bad"}\n{"mood": "good"}');
  await app.button("Use this schema").click();
  await expect(app.lines("Reply schema of terse")).toContainText(/"enum":\s\[\s*"good",\s*"bad"/);
  await app.write("System prompt of terse", 'Be helpful.\nExample: {"mood": "fine"}');
  await app.region("System prompt of terse").getByText("1 error · 1 hint").click();
  await expect(page.getByRole("listitem").filter({ hasText: '"fine" is not one of good, bad' })).toBeVisible();
  await expect(app.editor("System prompt of terse").locator(".squiggly-error")).toBeVisible();
});

test("the log shows injected faults, copies a request and exports no secret", async ({
  app,
  page,
  context,
  engine,
}) => {
  Object.assign(engine, { key: "sk-secret", reply: inTurn(says("A reply long enough to be cut.")) });
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open(null, "New lab");
  await app.connect(engine.url);
  await page.getByLabel("API key").fill("sk-secret");
  await app.button("Apply").click();
  await page.getByLabel("Timeout").fill("2");
  await page.keyboard.press("Escape");
  await page.getByLabel("Input", { exact: true }).fill("Hello");
  await app.tab("Log");
  const newest = page.getByRole("table", { name: "Log" }).getByRole("row").nth(1);
  for (const [fault, line] of [
    ["503", /3 \(waited 500.ms, 1\.0.s\).*ok injected/],
    ["Stall", /timeout injected/],
    ["Dropped stream", /stream-cut injected/],
  ]) {
    await app.button(fault).click();
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(newest).toContainText(line);
  }
  await app.button("Injecting: Dropped stream. Turn off").click();
  await expect(app.button("None")).toHaveAttribute("aria-pressed", "true");

  await app.button("Copy as curl", newest).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain(`Bearer $ETABLI_API_KEY" \\\n  --data-raw '${engine.requests[0].text}'`);
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Export JSON Lines").click()]);
  const text = readFileSync(await download.path(), "utf8");
  expect(
    text
      .trim()
      .split("\n")
      .map((each) => JSON.parse(each).status),
  ).toEqual(["ok", "timeout", "stream-cut"]);
  expect(text).not.toContain("sk-secret");
});
