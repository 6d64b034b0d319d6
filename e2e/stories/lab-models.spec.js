import { lastMessage, says } from "../../tests/support/mock-engine.js";
import { expect, test } from "../support/workbench.js";

const LAB = {
  "x.lab.yaml": {
    version: 1,
    title: "Theirs",
    cases: "c.json",
    variants: [{ name: "plain" }, { name: "dear", model: "large:cloud" }],
  },
  "c.json": Array.from({ length: 10 }, (_, n) => ({ input: `Say ${n}`, contains: `${n}` })),
};

test("a shared lab's cloud model is named in the header, and asked nothing until it is allowed", async ({
  app,
  page,
  engine,
}) => {
  const reply = (body) => says(body.model === "small" ? "No." : lastMessage(body));
  Object.assign(engine, { api: "ollama", models: ["small", "large:cloud"], reply });
  const askedOfCloud = () => engine.requests.filter(({ body }) => body.model === "large:cloud");
  await app.open(engine.url, LAB);
  await expect(app.engineButton).toContainText(/large:cloud.*small/);
  await app.tab("Bench");
  await app.button("Read the failures of dear").click();
  await app.tab("Context");
  await expect(page.getByText("This lab chooses large:cloud")).toBeVisible();
  await app.tab("Bench");
  await app.button("Run bench").click();
  await expect(app.dialog).toContainText("The lab chooses large:cloud for “dear”.");
  await app.button("Do not allow").click();
  await expect(app.region("Results").getByRole("alert")).toContainText("may cost money");
  expect(askedOfCloud()).toEqual([]);

  await app.button("Run bench").click();
  await app.button("Allow for this lab").click();
  await expect(page.getByText("“dear” is better than “plain”.")).toBeVisible();
  await app.button("Options").click();
  await page.getByLabel("Compare with").selectOption("dear");
  // A read waits for the write before it, which a reload in the same instant would cut short.
  await page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("etabli"));
    await done(database.transaction("rules").objectStore("rules").getAll());
    database.close();
  });
  await page.reload();
  await expect(page.getByText("“plain” is worse than “dear”.")).toBeVisible();
  await app.button("Run bench").click();
  await expect(app.score("dear")).toContainText("10/10");
  await app.tab("Notebook");
  await expect(app.region("Run 2")).toContainText("“plain” is worse than “dear”.");
});
