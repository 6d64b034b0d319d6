import { says } from "../../tests/support/mock-engine.js";
import { bareLoop } from "./bare-loop.js";
import { withPage } from "./browser.js";
import { interleaved, quantile, report } from "./measure.js";
import { labFiles, withWorkload } from "./workload.js";

const PROMPT = "System prompt of v0";

/** Playwright's record of each request costs more than the request, and would flatter a ratio. It has no public switch. */
const stopWatchingNetwork = (page) =>
  // oxlint-disable-next-line no-underscore-dangle
  page._connection.toImpl(page).delegate._mainFrameSession._client.send("Network.disable");

const withLab = (files, work) =>
  withWorkload(files, (engine, folder) =>
    withPage([folder, "--engine", engine.url], async (app, page) => {
      await page.addInitScript(() =>
        localStorage.setItem(
          "etabli.preferences",
          JSON.stringify({ version: 1, state: { concurrency: 4, untilDecided: false } }),
        ),
      );
      await app.open();
      await stopWatchingNetwork(page);
      await app.editor(PROMPT).waitFor();
      // Monaco's workers are still starting.
      await page.waitForTimeout(2000);
      return work(app, page, engine);
    }),
  );

/** Timed in the page, since Playwright's own searches of it would be counted. It ends once all is stored. */
const timeBench = (page) =>
  page.evaluate(async () => {
    const button = document.querySelector(".results-bar .primary");
    const began = performance.now();
    await new Promise((resolve) => {
      const watcher = new MutationObserver(() => button.textContent === "Run bench" && resolve());
      watcher.observe(button, { characterData: true, childList: true, subtree: true });
      button.click();
    });
    return performance.now() - began;
  });

async function checkedBench(app, page, engine, cases, variants) {
  await app.tab("Bench");
  await app.button("Run bench").waitFor();
  await page.evaluate(() => {
    window.longest = 0;
    new PerformanceObserver((list) => {
      window.longest = Math.max(window.longest, ...list.getEntries().map(({ duration }) => duration));
    }).observe({ type: "longtask" });
  });
  const wall = await timeBench(page);
  await page.waitForTimeout(1000);
  const score = await page.locator(".score-line").last().textContent();
  if (engine.requests.length !== cases * variants || !score.includes(`${cases * 0.8}/${cases}`))
    throw new Error(`After ${engine.requests.length} requests, the last score is: ${score}`);
  return wall;
}

export async function pageBench() {
  let bodies;
  const files = labFiles(1000, 2);
  const { wall } = await interleaved(
    () =>
      withLab(files, async (app, page, engine) => {
        const figures = { wall: await checkedBench(app, page, engine, 1000, 2) };
        bodies = engine.requests.map(({ text }) => text);
        return figures;
      }),
    () =>
      withLab(files, async (_, page, { url }) => {
        const job = await page.evaluateHandle((given) => given, { url, bodies, concurrency: 4 });
        const began = performance.now();
        await page.evaluate(bareLoop, job);
        return { wall: performance.now() - began };
      }),
  );
  report("Page, 1,000 cases × 2: wall time, ratio (ms)", 1.5, ...wall);
}

const handleBench = (cases) =>
  withLab(labFiles(cases, 4), async (app, page, engine) => {
    const longest = {};
    async function during(name, act) {
      await act();
      await page.waitForTimeout(500);
      longest[name] = await page.evaluate(() => [window.longest, (window.longest = 0)][0]);
    }
    let wall;
    await during("running", async () => (wall = await checkedBench(app, page, engine, cases, 4)));
    const session = await page.context().newCDPSession(page);
    await session.send("HeapProfiler.collectGarbage");
    const heap = (await session.send("Runtime.getHeapUsage")).usedSize / 1e6;
    await page.locator(".grid-card").hover();
    await during("collecting", () => undefined);
    await during("scrolling", async () => {
      for (let turn = 0; turn < 20; turn++) await page.mouse.wheel(0, 3000);
    });
    await during("filtering", async () => {
      await page.locator(".filters button", { hasText: "Failing" }).click();
      await page.locator(".search").pressSequentially("room 99", { delay: 100 });
    });
    await during("typing", async () => {
      await page.locator(".monaco-editor").first().click();
      await page.keyboard.type(" and one more rule", { delay: 100 });
    });
    delete longest.collecting;
    return { wall, heap, longest };
  });

export async function largeBench() {
  const [small, large] = [await handleBench(1000), await handleBench(10_000)];
  // The browser reports no task under 50 ms.
  for (const [name, ms] of Object.entries(large.longest))
    report(`Page, 10,000 cases × 4: longest task while ${name}, ms`, 100, Math.max(50, ms), ms ? "" : "or less");
  report("Page, 10,000 cases × 4: time against 1,000", 12, large.wall / small.wall, `${Math.round(large.wall)} ms`);
  report("Page, 10,000 cases × 4: heap against 1,000", 12, large.heap / small.heap);
  report("Page, 10,000 cases × 4: heap, MB", 500, large.heap);
}

const noteKeyDelays = (page) =>
  page.evaluate(() => {
    window.delays = [];
    // A task that is queued from a frame's callback runs once that frame is painted.
    const note = ({ timeStamp }) =>
      requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp)));
    addEventListener("keydown", note, true);
  });

const readBare = (cases) =>
  withLab(
    {
      "x.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: v0, prompt: a.txt }, { name: v1 }]\n",
      "a.txt": "Answer.",
      "c.csv": `input\n${Array.from({ length: cases }, (_, at) => `Message ${at}\n`).join("")}`,
    },
    async (app, page, engine) => {
      engine.reply = ({ messages }) => says(`${messages.length} ${messages.at(-1).content} ${"and so on ".repeat(20)}`);
      await app.tab("Bench");
      await app.button("Run bench").waitFor();
      await timeBench(page);
      await app.tab("Replies");
      await noteKeyDelays(page);
      async function pressing(...keys) {
        await page.locator(".reply").first().waitFor();
        for (let press = 0; press < 20; press++) await page.keyboard.press(keys[press % 2], { delay: 500 });
        return quantile(await page.evaluate(() => window.delays.splice(0)), 0.95);
      }
      const choice = await pressing("ArrowLeft", "ArrowRight");
      await app.button("One at a time").click();
      return { choice, mark: await pressing("r", "w") };
    },
  );

export async function reading() {
  for (const cases of [100, 1000, 10_000])
    for (const [answer, ms] of Object.entries(await readBare(cases)))
      report(`Replies, ${cases} cases × 2: p95 from a ${answer} to the next case, ms`, 100, ms);
}

export const typing = () =>
  withLab(labFiles(1, 3), async (app, page, engine) => {
    const typed = "a line that is typed while three replies arrive ".repeat(2).trim();
    engine.reply = () => says("a reply that goes on ".repeat(800), { gapMs: 20 });
    await app.write(PROMPT, "Note ");
    await app.run();
    while (engine.requests.length < 3) await page.waitForTimeout(100);
    await app.editor(PROMPT).click();
    await noteKeyDelays(page);
    await page.keyboard.type(typed, { delay: 100 });
    const delays = await page.evaluate(() => window.delays);
    await app.button("Stop all").click();
    const shown = (await app.lines(PROMPT).textContent()).replace(/\s/g, "");
    const lost = shown === `Note${typed.replaceAll(" ", "")}` ? 0 : Infinity;
    report("Typing while three variants stream: keys lost", 0, lost, lost ? shown : "");
    report("Typing while three variants stream: p95 key to paint, ms", 50, quantile(delays, 0.95));
  });

const FRAME_MS = 1000 / 60;

export const stage = () =>
  withLab(labFiles(1, 3), async (app, page, engine) => {
    engine.reply = () => says("a reply that goes on ".repeat(800), { gapMs: 20 });
    await app.run();
    await page.locator(".party.model .streaming").waitFor();
    const gaps = await page.evaluate(async () => {
      const times = [];
      while (times.length <= 600) times.push(await new Promise(requestAnimationFrame));
      return times.slice(1).map((time, index) => time - times[index]);
    });
    await app.button("Stop all").click();
    const rate = (1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap);
    const late = gaps.filter((gap) => gap > 1.5 * FRAME_MS).length;
    report(
      "Stage while three variants stream: late frames, %",
      1,
      (100 * late) / gaps.length,
      `${rate.toFixed(1)} frames a second`,
    );
  });
