import { lastMessage, says } from "../../tests/support/mock-engine.js";
import { sorter, SORTING } from "../../tests/support/sorting.js";
import { expect, test } from "../support/workbench.js";

test("Ctrl+Enter continues a conversation, a double click benches, and the history outlives a reload", async ({
  app,
  page,
  engine,
}) => {
  engine.reply = (body) => (lastMessage(body) === "Why?" ? says("Because.") : sorter(body));
  await app.open(engine.url, SORTING);
  await app.run();
  await app.runOf("a").getByLabel("Continue the conversation").fill("Why?");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.runOf("a")).toContainText(/urgent.*Why\?.*Because\./);
  await page.keyboard.press("ControlOrMeta+Enter");
  await page.keyboard.type("Why?\n");
  await expect(app.runOf("a")).toContainText(/urgent(.*Why\?.*Because\.){2}/);
  expect(engine.requests).toHaveLength(3);
  await page.getByLabel("Input", { exact: true }).fill("Something else.");
  await expect(app.runOf("a")).toContainText("other input");

  await app.tab("Bench");
  await app.button("Run bench").dblclick();
  await expect(app.score("a")).toContainText("18/27");
  await app.write("System prompt of a", "Never benched.");
  await expect(app.score("a")).toContainText("stale");
  await app.tab("Notebook");
  await app.button("Restore this lab").click();
  await app.reload();
  await app.button("Undo history").click();
  await page
    .getByRole("button", { name: /Run 1|run 1/ })
    .first()
    .click();
  await expect(app.lines("System prompt of a")).toHaveText(/Never.benched/);
  await page.keyboard.press("Alt+z");
  await app.tab("Bench");
  await expect(app.score("a")).toContainText("18/27");
  await expect(app.score("a")).not.toContainText("stale");
});
