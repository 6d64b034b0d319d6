import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { etabli, scratchFolder, servePage } from "../../tests/support/command.js";
import { says, startEngine, systemOf } from "../../tests/support/mock-engine.js";
import { pdfOf } from "../../tests/support/pdf.js";
import { staticHost } from "../support/static-host.js";
import { startFirefox, startWebKit } from "./drivers.js";
import { FILES, OUTCOMES, replyToRow } from "./same-checks.js";

const test = base.extend({
  /** Gives what `starting` gives, and closes it after the test. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async using({}, provide) {
    const started = [];
    await provide(async (starting) => started[started.push(await starting) - 1]);
    for (const each of started) await each.close();
  },
});

const EDITOR = '//*[contains(@class, "view-lines")]';
const RUN = '//button[contains(@class, "primary") and starts-with(normalize-space(), "Run")]';
const button = (name) => `//button[starts-with(normalize-space(), "${name}")]`;

const eventually = (step) => expect(step).toPass({ timeout: 30_000, intervals: [100] });
const press = (browser, xpath) => eventually(() => browser.click(xpath));
const textOf = (browser) => browser.evaluate(() => document.body.innerText.replace(/\s+/g, " "));
const sees = (browser, pattern) => eventually(async () => expect(await textOf(browser)).toMatch(pattern));

/** Waits until another document has loaded in place of this one. */
async function navigate(browser, go) {
  const born = () => browser.evaluate(() => performance.timeOrigin);
  const before = await born();
  await go();
  await eventually(async () => expect(await born()).not.toBe(before));
  await eventually(async () => expect(await browser.evaluate(() => document.readyState)).toBe("complete"));
}

async function open(browser, url) {
  await navigate(browser, () => browser.visit(new URL("icon.svg", url).href));
  await browser.evaluate(() => {
    // An engine of the developer's own may be running on a default port; tests leave it alone.
    localStorage.setItem("etabli.engines", JSON.stringify({ version: 2, state: { connections: [] } }));
  });
  await navigate(browser, () => browser.visit(url));
  await sees(browser, /scripted/);
}

async function addToPrompt(browser, text) {
  await press(browser, EDITOR);
  await browser.type(text);
  await sees(browser, new RegExp(`Saved.*${text}`));
}

/** Open, edit a prompt, Run, reload during another Run, Bench, reload. Gives the page's address. */
async function mainJob(browser, using) {
  const engine = await using(startEngine({ reply: (body) => says(`I was told: ${systemOf(body)}`) }));
  const { url } = await using(servePage("--engine", engine.url));
  await open(browser, url);

  await addToPrompt(browser, "Zebra");
  await press(browser, RUN);
  await sees(browser, /I was told: .*Zebra/);
  await eventually(async () => expect(await textOf(browser)).not.toMatch(/Stop all/));
  const { reply } = engine;
  engine.reply = () => says("Half of a reply", { until: new Promise(() => {}) });
  await press(browser, RUN);
  await sees(browser, /Half of a reply/);
  await navigate(browser, () => browser.reload());
  await sees(browser, /I was told: .*Zebra/);
  expect(await textOf(browser)).not.toMatch(/Half of a reply|error/);
  engine.reply = reply;
  await press(browser, button("Bench"));
  await press(browser, button("Run bench"));
  await sees(browser, /Bench ended.* 0\/\d+ /);

  const asked = engine.requests.length;
  await navigate(browser, () => browser.reload());
  await sees(browser, /Saved.*Zebra.* 0\/\d+ /);
  expect(engine.requests).toHaveLength(asked);
  return url;
}

/** Benches one table of checks and replies in the page, and with the command. */
async function sameChecks(browser, using) {
  const engine = await using(startEngine({ reply: replyToRow }));
  const { path, remove } = scratchFolder(FILES);
  await using({ close: remove });
  const report = join(path, "report.json");
  const inNode = etabli(["bench", path, "--engine", engine.url, "--json", report]);
  await open(browser, (await using(servePage(path, "--engine", engine.url))).url);
  await press(browser, button("Bench"));
  await press(browser, button("Run bench"));
  await sees(browser, /Bench ended/);
  // The grid draws only the rows that it has room for.
  await press(browser, "//button[contains(., 'Next step for')]");
  const cells = () => Array.from(document.querySelectorAll(".grid-cell"), ({ classList }) => classList[1]);
  await eventually(async () => expect(await browser.evaluate(cells)).toEqual(OUTCOMES));
  await inNode;
  expect(JSON.parse(readFileSync(report, "utf8")).variants[0].results.map(({ outcome }) => outcome)).toEqual(OUTCOMES);
}

/** The reader of PDFs needs more of a browser than the rest of the page does. */
async function readsPdf(browser) {
  await press(browser, button("New lab"));
  await sees(browser, /Choose files/);
  await browser.evaluate(
    (bytes) => {
      const [given, input] = [new DataTransfer(), document.querySelector("dialog input[type=file]")];
      given.items.add(new File([new Uint8Array(bytes)], "bill.pdf"));
      input.files = given.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    },
    [...pdfOf(["Café bill", "Total: 12"])],
  );
  await sees(browser, /bill.pdf Café bill Total: 12/);
}

/** Results of deleted labs, so many that the next start is still clearing them when the page is left. */
const leaveLeftovers = () =>
  new Promise((resolve) => {
    indexedDB.open("etabli").onsuccess = ({ target: { result: database } }) => {
      const transaction = database.transaction("history", "readwrite");
      for (let lab = 0; lab < 2000; lab++) transaction.objectStore("history").put({}, [`deleted-${lab}`, 0]);
      transaction.oncomplete = () => resolve(database.close());
    };
  });

test("the main job in Firefox", async ({ using }) => {
  const browser = await using(startFirefox());
  await mainJob(browser, using);
  await sameChecks(browser, using);
  await readsPdf(browser);
});

test("the main job in WebKit, whose cached pages do not lock the storage", async ({ using }) => {
  const browser = await using(startWebKit());
  const url = await mainJob(browser, using);
  const elsewhere = await using(
    staticHost((_, response) => response.writeHead(200, { "content-type": "text/html" }).end("Elsewhere")),
  );
  for (const [text, comeBack] of Object.entries({ Yak: () => browser.visit(url), Okapi: () => browser.back() })) {
    await browser.evaluate(leaveLeftovers);
    await navigate(browser, () => browser.reload());
    await sees(browser, /Saved/);
    await navigate(browser, () => browser.visit(elsewhere.origin.replace("127.0.0.1", "localhost")));
    await navigate(browser, comeBack);
    await addToPrompt(browser, text);
    await navigate(browser, () => browser.reload());
    await sees(browser, new RegExp(`Saved.*${text}.* 0/\\d+ `));
  }
  await sameChecks(browser, using);
  await readsPdf(browser);
});
