import { lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { violations } from "../support/axe.js";
import { AS_A_READER, expect, test } from "../support/workbench.js";

const THINGS = "mugs pans knives bowls plates jugs cups trays forks spoons pots lids".split(" ");
const MORE = " We are always glad to help with any other question.".repeat(6);

test("bare messages come to a verdict and two checks, by keyboard", async ({ app, page, engine }) => {
  engine.reply = (body) => {
    const thing = THINGS.find((each) => lastMessage(body).includes(each));
    return says(systemOf(body) === "Chat." ? `The ${thing} cost $10.${MORE}` : `We will write about the ${thing}.`);
  };
  await app.open(engine.url, {
    "shop.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: chatty, prompt: a.txt }, { name: careful }]\n",
    "a.txt": "Chat.",
    "c.csv": `message\n${THINGS.map((thing) => `"Hello,\n\nHow much are ${thing}?"\n`).join("")}`,
  });
  await app.bench();
  await expect(app.score("chatty")).toContainText("not checked");
  await expect(page.getByRole("row", { name: /jugs/ })).toContainText("The jugs cost $10.");
  await expect(app.region("Results")).not.toContainText(/✓|%/);

  await app.button("Read the replies").click();
  const [soFar, faults] = [app.region("So far"), app.region("What goes wrong")];
  const isChattyLeft = async () => (await app.region("Left").innerText()).includes("$10");
  const choose = async () => page.keyboard.press((await isChattyLeft()) ? "ArrowRight" : "ArrowLeft", AS_A_READER);
  async function name(typed) {
    await page.keyboard.press((await isChattyLeft()) ? "1" : "2");
    await page.keyboard.type(`${typed}\n`);
  }
  await name("too long");
  await expect(page.locator(".reply-columns")).not.toContainText(/chatty|careful/);
  await expect(faults.getByRole("row", { name: /too long/ })).toContainText("––");
  expect(await violations(page)).toEqual([]);
  await choose();
  await expect(soFar).toContainText("In the last case you preferred “careful”");
  await name("t");
  await page.locator(".reply .prose", { hasText: "$10" }).evaluate(({ firstChild: text }) => {
    getSelection().setBaseAndExtent(text, text.data.indexOf("$10"), text, text.data.indexOf("$10") + 3);
  });
  await name("invents a price");
  await expect(page.locator(".reply mark")).toHaveText("$10");
  for (let left = 7; left > 0; left--) await choose();
  await expect(soFar).toContainText("No verdict yet.");
  await choose();
  await expect(soFar).toContainText(/“careful” is better than “chatty”\..*9 times.*You can stop here\./);
  await page.keyboard.press("Backspace");
  await expect(page.locator(".reply.preferred")).toContainText("careful");

  for (const offer of [/At most \d+ words/, /No number that the model was not given/]) {
    await page.keyboard.press("c");
    await expect(app.dialog.getByRole("radio", { name: offer })).toBeChecked();
    await page.keyboard.press("Enter");
  }
  await app.tab("Bench");
  await app.reload();
  await expect(app.region("Scores")).toContainText(/9 times.* fixes 12 cases/);
  await expect(page.getByRole("row", { name: /jugs/ })).toContainText("no fault found");
  await expect(app.region("Results")).not.toContainText("✓");

  await app.tab("Replies");
  await expect(faults.getByRole("row", { name: /Replies read/ })).toContainText("99");
  await expect(faults.getByRole("button", { name: /a check$/ })).toBeHidden();
  await page.keyboard.press("1");
  await page.keyboard.type("vague");
  await app.button("Both are bad").click();
  await expect(faults.getByRole("row", { name: /vague/ })).toContainText("1");
  await page.evaluate(() => [1, 2].map(() => dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }))));
  await expect(soFar).toContainText("Both were good in 1 case.");

  await app.button("One at a time").click();
  await page.keyboard.press("r");
  await expect(page.getByText(/^Case 1 of 12/)).toBeVisible();
  await expect(soFar).not.toContainText("was from");
  await page.keyboard.press("w");
  await expect(soFar).toContainText("was from");
  expect(engine.requests).toHaveLength(24);
});
