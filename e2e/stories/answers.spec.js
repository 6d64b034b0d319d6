import { lastMessage, says } from "../../tests/support/mock-engine.js";
import { violations } from "../support/axe.js";
import { expect, test } from "../support/workbench.js";

const ROWS = [
  ["Win a prize", "spam", "Spam."],
  ["Cheap pills", "spam", "This is not spam."],
  ["Click here", "spam", '{"kind": "ham"}'],
  ["Lunch at noon", "ham", "It is ham, not spam."],
  ["See you soon", "ham", "spam or ham"],
  ["The minutes", "ham", "Ham is likely here. Spam would have links."],
];

test("answers have a kind, replies show how they were read, and a mark settles an unsure one", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = (body) => says(ROWS.find(([input]) => input === lastMessage(body))[2]);
  await app.open(engine.url, {
    "mail.lab.yaml": "version: 1\ncases: cases.csv\nvariants:\n  - { name: first }\n",
    "cases.csv": `message,kind\n${ROWS.map(([input, kind]) => `${input},${kind}\n`).join("")}`,
  });
  await app.view("Cases");
  await app.bench();
  const cellOf = (input) => page.getByRole("row", { name: input }).locator(".grid-cell");
  await expect(cellOf("Cheap pills")).toContainText("asserts no answer");
  await expect(cellOf("Click here")).toContainText("read as “ham”");
  await expect(cellOf("The minutes")).toContainText("needs your mark");
  await app.button("Answers are labels").click();
  await expect(app.region("Every case")).toContainText("The labels are spam, ham.");
  expect(await violations(page)).toEqual([]);

  const calls = engine.requests.length;
  await page.getByLabel("Kind of answer").selectOption("phrase");
  await expect(cellOf("The minutes")).toHaveClass(/pass/);
  await page.getByLabel("Kind of answer").selectOption("");
  await app.button("Unsure 1").click();
  await expect(page.locator(".grid-cell")).toHaveCount(1);
  await app.tab("Replies");
  await expect(page.getByRole("article", { name: "The message" })).toContainText(/The minutes.*Expected: ham/);
  await page.keyboard.press("r");
  await expect(app.region("Results")).toContainText("Nothing is left to read");
  await app.tab("Bench");
  await expect(app.score("first")).toContainText("3/6");
  expect(engine.requests).toHaveLength(calls);
});
