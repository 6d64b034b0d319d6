import { fixtureServer } from "../../tests/support/mcp.js";
import { expect, test, Workbench } from "../support/workbench.js";

const COURSE = { "prompts/sort.txt": "Sort it.", "bench/sort.csv": "input,contains\nfirst,1\n" };

test("the printed address opens the folder, and a bookmark does after a restart; without it the page is a static copy", async ({
  app,
  page,
  folder,
}) => {
  const course = folder(COURSE);
  const server = await course.serve();
  const sent = [];
  page.on("request", (request) => sent.push(JSON.stringify([request.url().split("#")[0], request.headers()])));
  const note = page.getByText("open the whole address that etabli printed");

  await new Workbench(page, server.root).open();
  await expect(note).toBeVisible();
  await app.run();
  await expect(app.runOf("with-tool")).toContainText("recording");

  await app.open();
  await expect(app.lines("System prompt of sort")).toHaveText("Sort it.");
  await expect(note).toBeHidden();
  await expect(page).toHaveURL(server.root);

  await page.goto("about:blank");
  await server.close();
  await course.serve("--port", new URL(server.root).port);
  await page.goto(`${server.root}#token=wrong`);
  await app.write("System prompt of sort", "Still mine.");
  await expect.poll(() => course.read("prompts/sort.txt")).toBe("Still mine.");
  expect(sent.join() + (await page.content())).not.toContain(server.token);
});

test("an open tab starts a server after the command was restarted", async ({ app, page, folder }) => {
  const course = folder({});
  const server = await course.serve();
  await app.open();
  const card = await app.addServer("own", fixtureServer());
  await expect(card).toContainText("count");
  await page.waitForLoadState("networkidle");
  await server.close();
  await expect(card).toContainText("no longer answers");
  await course.serve("--port", new URL(server.root).port);
  await app.button("Start", card).click();
  await expect(app.button("Restart", card)).toBeEnabled();
});
