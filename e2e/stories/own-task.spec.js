import { calls, lastMessage, says } from "../../tests/support/mock-engine.js";
import { violations } from "../support/axe.js";
import { AS_A_READER, expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

async function pasteCases(app, rows) {
  await app.view("Cases");
  await app.page.getByPlaceholder("Type a case here").click();
  await app.paste(rows.map((row) => row.join("\t")).join("\n"));
  await app.button(`Add ${rows.length - 1} cases`).click();
}

async function addCheck(app, form, name) {
  await app.button("Add a check", form).click();
  await app.button(`${name}…`, form).click();
}

test("pasted rows are scored as they are, a variable is completed, and a judge is checked by marks", async ({
  app,
  page,
  engine,
}) => {
  const numbers = Array.from({ length: 20 }, (_, index) => index + 1);
  engine.reply = (body) =>
    body.response_format
      ? says({ reason: "It ends well.", verdict: lastMessage(body).includes("0.") ? "no" : "yes" })
      : says(`You said ${lastMessage(body)}.`);
  await app.open(engine.url, "New lab");
  await pasteCases(app, [["message", "place", "answer"], ...numbers.map((n) => [`Say ${n}`, "Lima", n])]);
  await page.getByLabel("answer, case 1", { exact: true }).press("Enter");
  await expect(page.getByLabel("answer, case 2", { exact: true })).toBeFocused();
  await expect(app.region("Case 2").getByLabel("place")).toHaveValue("Lima");
  await page.getByLabel("answer, case 2", { exact: true }).fill("");
  await app.paste("2\n3\n");
  await expect(page.getByLabel("answer, case 2", { exact: true })).toHaveValue("2");
  await app.bench();
  await expect(app.score("first")).toContainText("20/20");
  await app.button("Add cases").click();
  await expect(page.getByLabel("input, case 21")).toBeFocused();

  await app.view("One variant");
  await app.editor("System prompt of first").click();
  await page.keyboard.type("You are in {{");
  await page
    .getByRole("option", { name: /^place/ })
    .or(page.getByRole("listitem", { name: /^place/ }))
    .click();
  await app.tab("Run");
  await page.getByLabel("place", { exact: true }).fill("Oslo");
  await app.run();
  await expect(app.runOf("first")).toContainText("not checked");
  await app.tab("Context");
  await expect(app.region("Results")).toContainText("You are in Oslo");

  await app.view("Cases");
  await app.button("Every case").click();
  await addCheck(app, app.region("Every case"), "A judge finds that");
  await page.getByLabel("A judge finds that", { exact: true }).fill("It is kind.");
  await app.bench();
  await expect(app.score("first")).toContainText("judge not checked");
  await app.button("Check the judge").click();
  const [shown, soFar] = [app.region("The reply").getByRole("article"), app.region("So far")];
  await expect(shown).toBeVisible();
  expect(await violations(page)).toEqual([]);
  const first = await shown.innerText();
  await app.button("It does").dblclick();
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await expect(soFar).toContainText("There are 2 right and 0 wrong.");
  for (const left of [1, 0]) {
    await app.button("Back").click();
    await app.button("Take it back").click();
    await expect(soFar).toContainText(`There are ${left} right`);
  }
  await expect(shown).toHaveText(first);
  for (const count of numbers) {
    const reply = await shown.innerText();
    await page.keyboard.press(/\d\d/.test(reply) ? "w" : "r", AS_A_READER);
    if (count < 20) await expect(shown).not.toHaveText(reply);
  }
  await expect(soFar).toContainText(/passed 9\/9 .* and failed 2\/11 /);
  await expect(soFar.getByRole("list", { name: "9 disagreements" })).toContainText("It ends well.");
  await app.tab("Bench");
  await app.reload();
  await expect(app.score("first")).toContainText("20 decided by your marks");
  await expect(app.score("first")).not.toContainText("judge not checked");
});

test("a wrong invoice is shown path by path, is corrected in the form, and a looser rule is offered", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = () =>
    says({
      supplier: "Atelier Nord",
      items: [
        { name: "plug", qty: 1, price: 2.2 },
        { name: "cable", qty: 2, price: 6.5 },
      ],
      total: 21.7,
    });
  await app.open(engine.url);
  await app.button("New lab").click();
  await app.button("Invoices to JSON").click();
  await app.bench();
  await app.cells("invoice 88").first().click();
  await expect(app.runOf("first").getByRole("row", { name: /differs/ })).toHaveText(/items\[0\]\.qty differs\s*3\s*2/);
  expect(await violations(page)).toEqual([]);
  await page.keyboard.press("Escape");

  await app.view("Cases");
  await page.getByLabel("input, case 2").click();
  await app.region("Case 2").getByLabel("items 1 qty").fill("2");
  await expect(app.cells("invoice 88").first()).toContainText("pass");
  await app.cells("invoice 88").first().click();
  await app.button("Mark it in Replies").click();
  await expect(page.getByRole("article", { name: "The message" })).toContainText("invoice 88");
  await page.keyboard.press("w");
  await app.tab("Bench");
  await expect(app.cells("invoice 88").first()).toContainText("marked wrong");

  engine.reply = (body) => says({ city: lastMessage(body).toUpperCase(), size: 1 });
  await app.labMenu("New lab");
  await pasteCases(app, [["input", "city", "size"], ...["Lima", "Oslo", "Rome"].map((city) => [city, city, 1])]);
  await app.bench();
  await expect(app.region("Results")).toContainText("Every run of first fails in the same way. city never passes.");
  await app.button("Allow this").click();
  await expect(app.score("first")).toContainText("3/3");
  await app.run();
  await expect(app.runOf("first").getByRole("status")).toHaveText(/pass/);
  await app.tab("Replies");
  for (const _ of [1, 2, 3]) await app.button("Mark wrong").click();
  await app.tab("Run");
  await expect(app.runOf("first").getByRole("status")).toHaveText(/wrong · marked wrong/);
});

test("a tool and its examples are made in forms, and a conversation becomes a case that is suggested from", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = (body) => (lastMessage(body) === "Two" ? calls("new_tool", { count: 2 }) : says("Done."));
  await app.open(engine.url, "New lab");
  await app.addPart("Add a tool");
  await app.button("Parameters").click();
  await page.getByLabel("Name of parameter 1").fill("count");
  await page.getByLabel("Type of parameter 1").selectOption("integer");
  await app.button("Script").click();
  await app.write(
    "Script of new_tool of first",
    "export default ({ count }) => {\n  console.log('got', count);\n  return count.a.b;\n}",
  );
  await app.addPart("Add example messages");
  await app.button("User's message").click();
  await page.getByLabel("User 1", { exact: true }).fill("One");
  await app.button("Tool call").click();
  await page.getByLabel("Model 2 count").fill("1");
  await app.run("Two");
  await expect(app.runOf("first")).toContainText(/console: got 2.*Thrown at line 3 of tools\/new-tool\.js/s);
  expect(engine.requests[0].body).toMatchObject({
    messages: [
      { content: "One" },
      { tool_calls: [{ function: { arguments: '{"count":1}' } }] },
      { role: "tool" },
      { content: "Two" },
    ],
    tools: [{ function: { parameters: { properties: { count: { type: "integer" } }, required: ["count"] } } }],
  });

  await page.getByLabel("Continue the conversation…").fill("Thanks");
  await page.keyboard.press("Enter");
  await app.more("Run of first", "Save as a case");
  await app.region("Turn 2").getByLabel("First calls", { exact: true }).selectOption({ label: "new_tool" });
  expect(await violations(page)).toEqual([]);
  await app.button("Save", app.dialog).click();
  await app.bench();
  await expect(app.score("first")).toContainText(/tool 1\/1.*arguments 1\/1.*tool \(turn 2\) 0\/1/);

  engine.reply = () =>
    says({
      input: "Three",
      expect: { tool: "new_tool", args: { count: 3 } },
      turn2: { input: "Bye", expect: { tool: null } },
    });
  await app.button("Suggest cases").click();
  await app.button("Like the failing ones (1)").click();
  await expect(app.dialog).toContainText("Added 1 case");
  await page.keyboard.press("Escape");
  await expect(app.cells("Three")).toHaveCount(0);
  expect(await violations(page)).toEqual([]);
  await app.button("Confirm this case").click();
  await expect(page.getByRole("table", { name: "Results by case" })).toContainText("Three");
});
