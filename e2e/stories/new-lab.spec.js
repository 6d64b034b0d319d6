import { referenceServer } from "../../tests/support/mcp.js";
import { lastMessage, says } from "../../tests/support/mock-engine.js";
import { pdfOf } from "../../tests/support/pdf.js";
import { violations } from "../support/axe.js";
import { expect, test } from "../support/workbench.js";

test("a sheet that is dropped on a lesson is a lab of its own, scored after one click", async ({
  app,
  engine,
  folder,
}) => {
  engine.reply = () => says("glad");
  const moods = "Review;Mood\nIt came late;sad\nWhat a find;glad\nNever again;sad\nThank you all;glad\n";
  await app.open(engine.url);
  await app.drop(folder({ "moods.csv": moods }).at("moods.csv"));
  await expect(app.dialog.getByRole("textbox")).toHaveValue(/glad, sad/);
  expect(engine.requests).toEqual([]);
  await app.button("Run on 4 cases").dblclick();
  await expect(app.score("first")).toContainText("2/4");
  await expect(app.button("Lab: moods")).toBeVisible();
  expect(engine.requests).toHaveLength(4);
});

test("documents become cases, and one that cannot be read stops no other", async ({ app, page, engine, folder }) => {
  engine.reply = (body) => says(`About ${lastMessage(body).split("\n")[0]}`);
  const files = {
    "1.pdf": pdfOf(["Café bill\nTotal: 12", "Thanks"]),
    "2.pdf": pdfOf([{ isPicture: true }]),
    "3.pdf": "%PDF-1.4 cut",
    "4.pdf": pdfOf(["Rent"]),
    "5.txt": "A note\r\nof two lines",
    "6.txt": "x".repeat(500_001),
  };
  const { at } = folder(files);
  await app.open(engine.url);
  await app.drop(...Object.keys(files).map(at));
  await expect(app.dialog.getByRole("alert")).toHaveText([/^2.pdf is a scan/, /^3.pdf is damaged/, /^6.txt has more/]);
  await expect(app.dialog.getByRole("article")).toHaveText(/1.pdfCafé bill\sTotal: 12\s+Thanks4.pdfRent5.txtA note/);
  expect(await violations(page)).toEqual([]);
  await app.button("Run on 3 cases").click();
  await expect(app.region("The reply")).toContainText(/About (Café bill|Rent|A note)/);
  await expect
    .poll(() => engine.requests.map(({ body }) => lastMessage(body)).toSorted())
    .toEqual(["A note\nof two lines", "Café bill\nTotal: 12\n\nThanks", "Rent"]);

  await app.drop(at("4.pdf"));
  await app.button("Add to “My lab”").click();
  await expect(page.getByText("Added 1 case.")).toBeVisible();
  await app.labMenu("Writing a prompt");
  await expect(app.button("Run").first()).toHaveAttribute("aria-pressed", "true");
});

test("words are the prompt, which Escape does not lose, and pasted messages are the cases", async ({
  app,
  page,
  engine,
}) => {
  await app.open(engine.url);
  await app.button("New lab").click();
  await app.dialog.getByRole("textbox").fill("Be kind.");
  await app.paste("An old message\nAnother");
  await page.keyboard.press("Escape");
  await app.button("New lab").click();
  await expect(app.dialog.getByRole("textbox")).toBeFocused();
  await app.paste("Where is my parcel?\nI want a refund");
  await app.button("Run on 2 cases").click();
  await expect(app.region("The reply")).toContainText("Hello.");
  expect(engine.requests[0].body.messages[0].content).toBe("Be kind.");

  await app.button("New lab").click();
  await app.dialog.getByRole("textbox").fill("Speak as a pirate.");
  await app.button("Start").click();
  await expect(page.getByLabel("Input", { exact: true })).toBeFocused();
  await page.keyboard.type("Ahoy\n");
  await expect(app.runOf("first")).toContainText("Hello.");
});

test("a server's configuration gives the first variant its tools, and keeps its key out of the lab", async ({
  app,
  page,
  engine,
}) => {
  const all = { ...referenceServer("everything"), env: { API_KEY: "very-secret" } };
  await app.open(engine.url);
  await app.button("New lab").click();
  await expect(app.dialog.getByRole("textbox")).toBeFocused();
  await app.paste(JSON.stringify({ mcpServers: { all } }));
  await expect(app.dialog).toContainText("API_KEY=${API_KEY}");
  await app.button("Start").click();
  await app.button("Approve and start").click();
  await expect(app.region("Tools of first")).toContainText("get-sum");
  await expect(page.getByLabel("Input", { exact: true })).toBeFocused();
  await page.keyboard.type("Add 2 and 3\n");
  await expect(app.runOf("first")).toContainText("Hello.");
  expect(engine.requests[0].body.tools.map((tool) => tool.function.name)).toContain("get-sum");
});
