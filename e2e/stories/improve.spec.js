import { readFileSync } from "node:fs";
import { BANK, clerk } from "../../tests/support/bank.js";
import { imitator, LEARNING } from "../../tests/support/learning.js";
import { lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { FLOOD_RULE, isProposer, proposal, sorter, SORTING } from "../../tests/support/sorting.js";
import { violations } from "../support/axe.js";
import { expect, test } from "../support/workbench.js";

test("the next steps lead from one line to the code, and a second press makes no second variant", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = clerk;
  const lab = folder(BANK);
  await lab.serve();
  await app.open(engine.url);
  await app.bench();
  const step = app.region("Next step");
  await expect(page.getByText("Looking up the most similar case")).toContainText("100%");
  await expect(step).toContainText(
    /never told your labels.*36 of 36.*lost_card, new_loan, refund.*Up to 36 model calls/,
  );
  expect(await violations(page)).toEqual([]);
  await app.button("Try it as B").dblclick();
  await expect(step).toContainText(/for “labels”.*has not been shown the answers/);
  await app.button("Try it as C").click();
  await expect(app.score("examples")).toContainText("12/12");

  await expect(step).toContainText("This can go faster");
  await app.button("Another step (1 of 2)").click();
  await app.button("Take the code").click();
  await expect(app.dialog).toContainText("examples");
  await expect
    .poll(() => lab.read("lab.lab.yaml").match(/name: \w+/g))
    .toEqual(["name: a", "name: labels", "name: examples"]);
  expect(lab.read("p.txt")).toBe(BANK["p.txt"]);
});

test("the user's sentence tells two labels apart", async ({ app, page, engine }) => {
  const kinds = ["rain", "snow", "hail"];
  engine.reply = (body) => {
    const [kind] = lastMessage(body).split(" ");
    return says(kind === "hail" && !systemOf(body).includes("harder") ? "snow" : kind);
  };
  await app.open(engine.url, { ...LEARNING, "lab.lab.yaml": SORTING["lab.lab.yaml"], "p.txt": kinds.join(", ") });
  await app.bench();
  await expect(app.region("Next step")).toContainText(/confuses hail and snow.*hail on day \d.*snow on day \d/);
  await expect(app.button("Try it as B")).toBeDisabled();
  await page.getByLabel(/^In one sentence/).fill("Hail is harder than snow.");
  await page.keyboard.press("Enter");
  await expect(app.score("told-apart")).toContainText("Better than A");
});

test("Improve draws its climb, claims nothing when stopped, and goes on to a verdict", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = (body) => ({
    ...clerk(body),
    until: body.messages.length > 2 ? new Promise(() => undefined) : undefined,
  });
  const lab = folder(BANK);
  await lab.serve();
  await app.open(engine.url);
  await app.bench();
  await app.button("Improve: try every step for me").click();
  const climb = app.region("Improve");
  await expect(climb).toContainText(/as examples….*12 cases are held out.*as it is0%.*List the labels.*33%kept/);
  await app.button("Stop").click();
  await expect(climb).toContainText(/No verdict\..*may be chance/);

  engine.reply = clerk;
  await app.button("Run Improve").click();
  await expect(climb).toContainText(
    /Better on the held-out cases\. 12 held-out cases: 0% → 100%.*has it as “a-improved”/,
  );
  expect(await violations(page)).toEqual([]);
  await app.reload();
  await app.button("Open it").click();
  await expect(app.score("a-improved")).toContainText("fixes 12, breaks 0");
});

test("a schema that is added is enforced, and Raw shows each request of a decided reply", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = (body) => says(body.max_tokens === 1 ? "new" : { category: "refund" });
  const lab = folder(BANK);
  await lab.serve();
  await app.open(engine.url);
  await app.addPart("Add a reply schema");
  const properties = { category: { enum: ["new_loan", "refund"] } };
  await app.write("Reply schema of a", JSON.stringify({ type: "object", properties, required: ["category"] }));
  await expect.poll(() => lab.read("lab.lab.yaml")).toContain("constrain: true");
  await app.setSchema("Ask only for the choices", true);
  await app.run("About my loan");
  await expect(app.runOf("a")).toContainText("new_loan");
  await page.getByRole("button", { name: /^Raw/ }).first().click();
  await expect(app.dialog.getByRole("region", { name: "Request" })).toContainText([/Hello\./, /"max_tokens": 1,/]);
});

test("a proposer's edit is one more step", async ({ app, page, engine, folder }) => {
  engine.reply = (body) => (isProposer(body) ? proposal(2, "add_after", FLOOD_RULE) : sorter(body));
  const lab = folder(SORTING);
  await lab.serve();
  await page.addInitScript(() => (navigator.clipboard.writeText = async (text) => void (window.copied = text)));
  await app.open(engine.url);
  await app.bench();
  await app.tab("Experiments");
  await app.button("Copy for an assistant").click();
  expect(await page.evaluate(() => window.copied)).toMatch(
    /one minimal change[^]*A fire is urgent[^]*Failed cases \(9 of 9\)[^]*flood in room 8/,
  );
  await page.getByLabel("Edits proposed by").selectOption({ index: 1 });
  await app.button("Run Improve").click();
  await expect(app.region("Improve")).toContainText(
    /Too few held-out cases to tell.*9 held-out cases: \d+% → 100%.*A proposed edit.*kept.*A flood is urgent too/,
  );
  await expect.poll(() => lab.read("prompts/a-improved.txt")).toContain(FLOOD_RULE);
  expect(lab.read("p.txt")).toBe(SORTING["p.txt"]);
});

test("a search among examples that release 97e811d stored opens with its verdict, and can be accepted", async ({
  app,
  page,
  engine,
  folder,
}) => {
  engine.reply = imitator;
  const lab = folder(LEARNING);
  await lab.serve();
  await app.open(engine.url);
  await app.bench();
  const tunings = JSON.parse(readFileSync("tests/fixtures/97e811d/tunings.json", "utf8"));
  await page.evaluate(async (stored) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const db = await done(indexedDB.open("etabli"));
    const [id] = await done(db.transaction("lineage").objectStore("lineage").getAllKeys());
    const experiments = db.transaction("experiments", "readwrite").objectStore("experiments");
    await done(experiments.put({ caseCount: null, tokens: new Map(), tunings: stored }, id));
    db.close();
  }, tunings);
  await app.reload();
  await app.tab("Experiments");
  await expect(app.region("Improve")).toContainText(
    /Better on the held-out cases.*20 held-out cases: 0% → 100%.*as it is0%.*100%.*The 8 examples/,
  );
  await app.button("Accept as a new variant").click();
  await expect.poll(() => lab.read("prompts/a-improved.json")).toContain(tunings[0].tuned.examples[0].content);
  await app.bench();
  await expect(app.score("a-improved")).toContainText("Better than A");
});
