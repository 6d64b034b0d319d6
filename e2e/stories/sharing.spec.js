import { once } from "node:events";
import { createServer } from "node:http";
import { says } from "../../tests/support/mock-engine.js";
import { CALCULATOR } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

const labButton = (page) => page.getByRole("button", { name: /^Lab:/ });

test("a link opens as a new copy, with its cases locked", async ({ app, page }) => {
  await app.open(null, CALCULATOR);
  await app.write("System prompt of brief", "Shared.");
  await app.labMenu("Share");
  const field = page.getByLabel("Link", { exact: true });
  await expect(field).toHaveValue(/#lab=1\./);
  const unlocked = await field.inputValue();
  await page.getByLabel("Lock the cases").check();
  await expect.poll(async () => ![unlocked, ""].includes(await field.inputValue())).toBe(true);
  const link = await field.inputValue();

  await page.goto("about:blank");
  await page.goto(link);
  await expect(labButton(page)).toHaveText("Calculator 2");
  await expect(app.lines("System prompt of brief")).toHaveText("Shared.");
  await app.view("Cases");
  await expect(page.getByLabel(/, case 1$/).first()).not.toBeEditable();
  await app.view("Files");
  await app.button("cases.jsonl").click();
  await app.button("Delete cases.jsonl").click();
  await expect(page.getByText("This lab's cases are locked")).toBeVisible();
  await app.view("Cases");
  await app.button("Unlock").click();
  await expect(page.getByLabel(/, case 1$/).first()).toBeEditable();

  await app.reload();
  await page.goto(link.slice(0, -20));
  await expect(page.getByText("This link is damaged")).toBeVisible();
  expect((await app.labTitles()).filter((title) => title.startsWith("Calculator"))).toHaveLength(2);
});

test("a zip is exported, opened, and opened from where it is hosted", async ({ app, page }) => {
  await app.open(null, CALCULATOR);
  await app.labMenu("Share");
  const zip = await app.download(() => app.button("Download a zip").click());
  await page.keyboard.press("Escape");
  await app.button("New lab").click();
  const pick = (buffer) =>
    page
      .getByLabel("Choose files", { exact: true })
      .setInputFiles({ name: "lab.zip", mimeType: "application/zip", buffer });
  await pick(zip.subarray(0, 500));
  await expect(app.dialog).toContainText("it is damaged");
  await pick(zip);
  await expect(labButton(page)).toHaveText("Calculator 2");

  const asked = [];
  const host = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(request.url === "/lab.zip" ? 200 : 404, { "access-control-allow-origin": "*" }).end(zip);
  }).listen(0, "127.0.0.1");
  await once(host, "listening");
  await app.reload();
  async function follow(name, answer) {
    await page.goto(`${app.url}?lab=http://127.0.0.1:${host.address().port}/${name}`);
    await expect(app.dialog).toContainText(`Download a lab from 127.0.0.1:${host.address().port}?`);
    await app.button(answer).click();
  }
  await follow("unwanted.zip", "Cancel");
  await expect(page).toHaveURL(app.root);
  await follow("gone.zip", "Download and open");
  await expect(page.getByText("cannot be downloaded (status 404)")).toBeVisible();
  await follow("lab.zip", "Download and open");
  await expect(labButton(page)).toHaveText("Calculator 3");
  await expect(page).toHaveURL(app.root);
  expect(asked).toEqual(["/gone.zip", "/lab.zip"]);
  host.close().closeAllConnections();
});

test("a pasted request runs as it was written", async ({ app, page, engine }) => {
  const messages = [
    { role: "system", content: "Be brief." },
    { role: "user", content: "Hi" },
    { role: "assistant", content: "Hello" },
    { role: "user", content: "Bye" },
  ];
  await app.open(engine.url);
  await app.startFrom(JSON.stringify({ messages, temperature: 0.3, top_p: 0.9 }));
  await expect(page.getByText("Left out: top_p.")).toBeVisible();
  await app.run();
  await expect(app.runOf("request")).toContainText("Hello.");
  expect(engine.requests[0].body).toMatchObject({ messages, temperature: 0.3 });
});

test("the page asks which column is which, of a file and of pasted rows", async ({ app, page, engine }) => {
  engine.reply = () => says({ category: "outage" });
  await app.open(engine.url, {
    "lab.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a, schema: s.json }]\n",
    "s.json": { properties: { category: { enum: ["outage", "access"] } } },
    "c.csv": "ticket,label\nAll is down,outage\n",
  });
  await app.view("Cases");
  await app.button("Which column is which?").click();
  await expect(page.getByLabel("Meaning of column label")).toHaveValue("category");
  await app.button("Apply").click();

  await page.getByLabel("ticket, case 2").focus();
  await app.paste('Access\t"I am\nlocked out"\t1\r\nOutage\tNo mail\t2\r\n');
  await expect(page.getByLabel("The first row is a header")).not.toBeChecked();
  await page.getByLabel("Meaning of column 3").selectOption("More…");
  await page.getByLabel("Meaning of column 3").selectOption("id");
  await app.button("Add 2 cases").click();
  await app.bench();
  await expect(app.score("a")).toContainText("2/3");
  expect(engine.requests.map(({ body }) => body.messages[0].content)).toEqual([
    "All is down",
    "I am\nlocked out",
    "No mail",
  ]);
});
