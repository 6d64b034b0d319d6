import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "../../tests/support/command.js";
import { BOOKS, DESK, deskLab, LEND } from "../../tests/support/desk.js";
import { obedient } from "../../tests/support/mcp.js";
import { expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

test("a server outside the lab is brought in, and what a run must change is checked by pointing", async ({
  app,
  engine,
}) => {
  engine.reply = obedient;
  const desk = scratchFolder({ "server.mjs": DESK, "books.json": BOOKS });
  const outside = { command: "node", args: [join(desk.path, "server.mjs")] };
  const { "server.mjs": _script, "books.json": _data, ...lab } = deskLab(outside, [{ input: LEND, calls: "checkout" }]);
  await app.open(engine.url, lab);
  await app.run();
  await expect(app.dialog).toContainText('What the tools of "desk" change will last');
  await app.button("Approve and start").click();
  await expect(app.runOf("a")).toContainText('What the tools of "desk" change will last');
  await app.button("Bring it into the lab").click();
  await expect(app.dialog).toContainText("will act on a fresh copy");
  await app.button("Approve and start").click();

  await app.run();
  await app.button("Always allow").click();
  await app.button("Check what it changed…").click();
  await app.dialog.getByLabel("A tool that reads").selectOption("get_book");
  await app.dialog
    .getByRole("row", { name: /borrower null Nora/ })
    .getByRole("checkbox")
    .check();
  await app.button("Add to the case").click();
  await app.run();
  await expect(app.runOf("a").getByRole("row", { name: "borrower null Nora" })).toBeVisible();
  await expect(app.runOf("a").getByRole("list", { name: "Checks" })).toContainText("get_book(Dune) → borrower: Nora");
  expect(readFileSync(join(desk.path, "books.json"), "utf8")).toBe(BOOKS);
  desk.remove();
});
