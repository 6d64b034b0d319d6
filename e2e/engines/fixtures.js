import { join } from "node:path";
import { etabli, scratchFolder } from "../../tests/support/command.js";
import { realEngines } from "../support/real-engines.js";
import { expect, test as base } from "../support/workbench.js";

export const KINDS = ["llama-server", "Ollama"];

export const test = base.extend({
  engineFor: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const engines = realEngines();
      await provide(engines.engineFor);
      await engines.close();
    },
    { scope: "worker" },
  ],
});

export async function bench(lab, { url, model }, ...flags) {
  const { status, stdout, stderr } = await etabli([
    "bench",
    lab,
    "--engine",
    url,
    "--model",
    model,
    "--json",
    "-",
    ...flags,
  ]);
  return { status, stderr, variants: stdout ? JSON.parse(stdout).variants : [] };
}

export async function benchFiles(variants, files, engine, ...flags) {
  const folder = scratchFolder({
    "x.lab.yaml": { version: 1, cases: "c.json", variants },
    "c.json": [{ input: "Hello", contains: "down" }],
    ...files,
  });
  return bench(join(folder.path, "x.lab.yaml"), engine, ...flags).finally(folder.remove);
}

export async function openOn(app, { url, model }, lab) {
  await app.open(null, lab);
  await app.connect(url);
  // Current llama-server lists a model under its whole path.
  const field = app.engineMenu.getByLabel("Model");
  await field.selectOption(await field.locator(`[value="${model}"], [value$="/${model}"]`).getAttribute("value"));
  await app.page.keyboard.press("Escape");
}

export { expect };
