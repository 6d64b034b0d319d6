// The engine in the page against llama-server: the same file, two threads each, and the same presses of Run.
import { startLlama } from "../support/real-engines.js";
import { withPage } from "./browser.js";
import { skipped } from "./engine.js";
import { report } from "./measure.js";

/** The second finds the tools in the engine's cache. */
const QUESTIONS = ["What is 736 times 489?", "What is 512 times 377?"];

function prepare() {
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 2 });
  localStorage.setItem("etabli.preferences", JSON.stringify({ version: 1, state: { pace: 0 } }));
}

/** The seconds that each Run of the first lesson takes, on the engine that `connect` chooses. */
const runTimes = (connect) =>
  withPage([], async (app, page) => {
    page.setDefaultTimeout(600_000);
    await page.addInitScript(prepare);
    await page.route(/127\.0\.0\.1:(8080|11434|9931)\//, (route) => route.abort());
    await connect(app, page);
    await app.engineButton.filter({ hasText: /\.gguf/ }).waitFor();
    const seconds = [];
    for (const question of QUESTIONS) {
      const began = performance.now();
      await app.run(question);
      await app.runOf("with-tool").filter({ hasText: question }).filter({ hasText: "The loop ends" }).waitFor();
      await app.button("Stop all").waitFor({ state: "hidden" });
      seconds.push((performance.now() - began) / 1000);
    }
    return seconds;
  });

export async function inPage({ model }) {
  const what = "Lesson 1 in the page, against llama-server";
  if (!model) return skipped(what);
  const embedded = await runTimes(async (app, page) => {
    await app.open();
    await app.engineButton.click();
    await app.button("Run a model in this page", app.engineMenu).click();
    await page.getByLabel("A .gguf file on this computer").setInputFiles(model);
  });
  const engine = await startLlama(model, ["-t", "2"]);
  const native = await runTimes((app) => app.open(engine.url)).finally(engine.stop);
  for (const [at, run] of ["first Run", "next Run"].entries()) {
    const detail = `${embedded[at].toFixed(1)} s against ${native[at].toFixed(1)} s`;
    report(`${what}: ${run}`, 4, embedded[at] / native[at], detail);
  }
}
