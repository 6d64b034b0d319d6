import { readFileSync } from "node:fs";
import { says } from "../../tests/support/mock-engine.js";
import { expect, test } from "../support/workbench.js";

const WORKBOOK = readFileSync(new URL("../../tests/fixtures/cases.xlsx", import.meta.url));

test("a workbook is read when it is dropped, and in a served folder is converted but never written", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = () => says({ Date: "2026-01-02", Total: 0.3, Paid: true });
  const disk = folder({ "bench/bills.xlsx": WORKBOOK });
  await disk.serve();
  await app.open(engine.url);
  await app.bench();
  await expect(app.score("default")).toContainText("1/2");
  await app.view("Cases");
  await expect(app.region("Cases")).toContainText("Read as an Excel workbook.");
  await expect(page.getByLabel("Total, case 1")).not.toBeEditable();
  await app.button("Convert to edit here").click();
  await expect(app.score("default")).toContainText("1/2");
  await page.getByLabel("Total, case 1").fill("9");
  await expect.poll(() => disk.read("bills.jsonl")).toContain('"Total":9');
  expect(readFileSync(disk.at("bench/bills.xlsx"))).toEqual(WORKBOOK);

  await app.labMenu("New lab");
  await app.drop(disk.at("bench/bills.xlsx"));
  await expect(app.dialog).toContainText("Read as an Excel workbook.");
  await app.button("Add 2 cases").click();
  await app.bench();
  await expect(app.score("first")).toContainText("1/2");
});

test("a dropped promptfoo configuration is a lab, and a faulty tool is corrected in one click", async ({
  app,
  page,
  engine,
  folder,
}) => {
  const config = {
    prompts: ["Weather in {{city}}?"],
    providers: [{ id: "openai:gpt" }],
    tests: [{ vars: { city: "Oslo" }, assert: [{ type: "contains", value: "Snow" }, { type: "cost" }] }],
  };
  const yaml = Object.entries(config).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  engine.reply = () => says("It snows.");
  await app.open(engine.url);
  await app.drop(folder({ "promptfooconfig.yaml": yaml.join("") }).at("promptfooconfig.yaml"));
  await expect(page.getByText("Left out: provider openai:gpt.")).toBeVisible();
  await app.drop(folder({ "w.json": [{ name: "weather", parameters: { city: { type: "string" } } }] }).at("w.json"));
  await app.button("Correct the parameters of weather").click();
  await app.bench();
  await expect(app.region("Results")).toContainText("no equivalent here for cost");
  await expect(app.score("prompt")).toContainText("0/1");
  expect(engine.requests[0].body).toMatchObject({
    messages: [{ content: "Weather in Oslo?" }],
    tools: [{ function: { parameters: { required: ["city"] } } }],
  });

  const parts = folder({
    "tools.json": [{ name: "tide", input_schema: { type: "object" } }],
    "format.json": { name: "box", strict: true, schema: { type: "object", required: ["size"] } },
  });
  await app.drop(parts.at("tools.json"));
  await expect(app.region("Tools of prompt")).toContainText(/tide.*Read as tools in Anthropic's form/s);
  await app.drop(parts.at("format.json"));
  await expect(app.region("Reply schema of prompt")).toContainText("the inner one is used");

  await app.view("Files");
  await app.button("Add a file").click();
  await app.dialog.getByLabel("Name").fill("what?.md");
  await expect(app.dialog).toContainText("cannot be the name of a file");
  await expect(app.button("Save", app.dialog)).toBeDisabled();
});
