import { violations } from "../support/axe.js";
import { CALCULATOR } from "../support/labs.js";
import { benchFiles, expect, KINDS, openOn, test } from "./fixtures.js";

test.use({ isStageInstant: true });

const BOUNDED =
  '{"type": "object", "properties": {"a": {"type": "number", "maximum": 9999}, "b": {"type": "number", "description": "The other"}}}';
const ADD = { "t.json": [{ name: "add", parameters: JSON.parse(BOUNDED) }], "c.json": [{ input: "Sum", tool: "add" }] };

async function showContext(app, engine) {
  await openOn(app, engine, CALCULATOR);
  await app.button("Parameters").click();
  await app.button("JSON").click();
  await app.write("Parameters of add of brief", BOUNDED);
  await app.tab("Context");
  await expect(app.region("What the model sees")).toContainText(/<\|im_start\|>user\sWhat is 1234/);
}

test("llama-server drops nothing, and its count of a prompt is the one it reports with the reply", async ({
  app,
  page,
  engineFor,
}) => {
  await showContext(app, await engineFor("llama-server", "call"));
  await expect(app.region("What the model sees")).toContainText("Nothing dropped");
  const total = app
    .region("Tokens")
    .getByRole("row", { name: /^This request/ })
    .getByRole("cell");
  await expect(app.region("Tokens")).not.toContainText("≈");
  const counted = await total.textContent();
  await page.keyboard.press("ControlOrMeta+Enter");
  await app.page.getByRole("combobox", { name: "Call" }).selectOption({ index: 1 });
  await expect(app.region("Tokens")).toContainText(/Reused from the cache[1-9]/);
  await app.tab("Run");
  await expect(app.runOf("brief").getByRole("list", { name: "Steps" }).getByRole("listitem").first()).toContainText(
    `${counted} → `,
  );
});

test("Ollama's dropped bound is pointed out, and its counts are marked as estimates", async ({ app, engineFor }) => {
  await showContext(app, await engineFor("Ollama", "call"));
  await expect(app.region("What the model sees").getByRole("listitem")).toHaveText(["add.a · maximum: 9999"]);
  await expect(app.region("Tokens")).toContainText(/System prompt≈.*Context size4,096/);
});

for (const [script, code] of [
  ["stranger", "unknown-tool"],
  ["broken", "arguments-not-json"],
]) {
  test(`a call that Ollama swallows is recovered as ${code}`, async ({ engineFor }) => {
    const { variants } = await benchFiles([{ name: "a", tools: "t.json" }], ADD, await engineFor("Ollama", script));
    expect(variants[0].results[0]).toMatchObject({ outcome: "invalid", reply: "", findings: [{ code }] });
  });
}

for (const kind of KINDS) {
  test(`${kind} shows where a schema overruled the model, and goes on from what it wanted`, async ({
    app,
    page,
    engineFor,
  }) => {
    await openOn(app, await engineFor(kind, "prose"), "New lab");
    await app.addPart("Add a reply schema");
    await app.write("Reply schema of first", '{"const": "up"}');
    await app.setSchema("Schema enforced", true);
    await app.run("How is it?");
    await app.button("Choices").click();
    await expect(app.dialog.getByRole("button", { name: /forced in place of It␣$/ }).first()).toHaveAttribute(
      "aria-current",
      "true",
    );
    expect(await violations(page)).toEqual([]);
    await app.region("It could have written").getByRole("button", { name: /^It␣/ }).click();
    await expect(app.dialog).toContainText("no constraint holds");
    await expect(app.dialog.locator("pre")).toContainText("is down.");
    await app.button("Back to the model's own reply").click();
    await expect(app.dialog).toContainText("The constraint overruled it");
  });
}

test("llama-server obeys a grammar, and Ollama's ignoring it is reported", async ({ engineFor }) => {
  const files = { "g.gbnf": 'root ::= "shut " ("down" | "down!")' };
  const on = async (kind) =>
    (await benchFiles([{ name: "a", grammar: "g.gbnf" }], files, await engineFor(kind, "prose"))).variants[0];
  expect(await on("llama-server")).toMatchObject({
    warnings: [],
    results: [{ reply: expect.stringMatching(/^shut down/) }],
  });
  expect(await on("Ollama")).toMatchObject({
    warnings: [{ code: "setting-ignored" }],
    results: [{ reply: "It is down." }],
  });
});

async function causeOn(app, engine) {
  await openOn(app, engine, CALCULATOR);
  await app.run();
  await app.button("Find out which", app.runOf("brief")).click();
  return app.dialog.getByRole("status");
}

for (const kind of KINDS) {
  test(`${kind}: a keyword that it does not enforce is reported`, async ({ engineFor }) => {
    const schema = { type: "array", items: { const: "down" }, minItems: 2, maxItems: 2, uniqueItems: true };
    const { variants } = await benchFiles(
      [{ name: "a", schema: "s.json", constrain: true }],
      { "s.json": schema },
      await engineFor(kind, "prose"),
    );
    expect(variants[0].warnings).toMatchObject([
      { code: "keywords-ignored", message: expect.stringContaining("uniqueItems") },
    ]);
  });

  test(`${kind}: a model that never calls is blamed on its capacity`, async ({ app, engineFor }) => {
    await expect(await causeOn(app, await engineFor(kind, "prose"))).toContainText("It is the model.");
  });

  test(`${kind}: a template with no tools is blamed`, async ({ app, engineFor }) => {
    const engine =
      kind === "Ollama"
        ? await engineFor(kind, "toolless")
        : await engineFor(kind, "prose", ["--chat-template", "chatml"]);
    await expect(await causeOn(app, engine)).toContainText("It is the chat template.");
  });
}
