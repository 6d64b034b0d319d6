// `etabli/playwright`. It takes the caller's own `test`, since Playwright refuses to be loaded twice.
import { readFileSync } from "node:fs";
import type { Page, test as playwrightTest, TestInfo } from "@playwright/test";
import { ProblemError } from "../core/base/problem";
import type { Start } from "../core/base/start";
import { DEFAULT_TIMEOUT_SECONDS } from "../core/engines/connection";
import { withoutWorkbooks } from "../core/exchange/file-text";
import { readFile } from "../core/files/files";
import { checkLab } from "../core/lab/check-lab";
import { referencedFiles } from "../core/lab/discover";
import { parseManifest } from "../core/lab/manifest";
import { readLab } from "../core/lab/read-lab";
import { variablesOf } from "../core/lab/server-config";
import { labelsOf } from "../core/cases/labels";
import { caseLine, failedGates, type Gates } from "../core/report/gates";
import type { WordedReport } from "../core/report/worded";
import { words } from "../messages/english";
import { readBaseline, readRecording } from "./commands/report-files";
import { keyFor } from "./host/engines";
import { english } from "./host/english";
import { chooseSpecs, openLab, withLab } from "./host/open-lab";
import { trustedServers } from "./host/servers";
import { validator } from "./host/services";
import { servePage } from "./server/serve";

export interface BenchLabOptions {
  /** An engine's address, or connection names with their addresses. By default, one on port 8080, 9931 or 11434. */
  engine?: string | Record<string, string>;
  api?: "llama" | "ollama" | "openai";
  model?: string;
  /** A file from `etabli bench --record`, to answer in place of an engine. */
  replay?: string;
  /** By default, all. */
  variants?: string[];
  repeats?: number;
  /** The silence allowed in one attempt, in seconds. By default, 120. */
  timeout?: number;
  /** From 0 to 1. */
  minScore?: number;
  /** A report from `etabli bench --json`. A case that always passed in it must still pass. */
  baseline?: string;
  /** Approves the lab's servers, and the calls of tools marked `confirm`. */
  trust?: boolean;
  /** Lets the lab choose the model on an engine that has a key, or a cloud model. */
  allowLabModels?: boolean;
  /** The time allowed for one variant. By default, 30. */
  minutes?: number;
}

const worded = (error: unknown): unknown =>
  error instanceof ProblemError ? new Error(english.problem(error.problem)) : error;

/** Checks everything that can be checked without a browser, and gathers the files that the lab refers to. */
function prepare(
  path: string,
  variants: readonly string[],
  options: BenchLabOptions,
): Promise<{ start: Start; gates: Gates; folder: string; labels: ReadonlyMap<string, string> }> {
  return withLab(path, async (disk) => {
    const { folder, source, manifest } = disk;
    const { cases } = await checkLab(readLab(source, manifest), validator, variants);
    const { files } = withoutWorkbooks({ manifest, files: referencedFiles(source, manifest).files });
    const servers = trustedServers(chooseSpecs(disk, variants), options.trust ?? false).map(({ name, config }) => ({
      name,
      values: Object.fromEntries(
        variablesOf(config).map((variable) => [variable.name, process.env[variable.name] ?? ""]),
      ),
    }));
    if (options.replay !== undefined) readRecording(options.replay, options);
    const {
      engine = {},
      api = null,
      model = null,
      repeats = 1,
      timeout: timeoutSeconds = DEFAULT_TIMEOUT_SECONDS,
      minScore,
      allowLabModels = false,
    } = options;
    const named = Object.entries(typeof engine === "string" ? { "": engine } : engine);
    const names = named.map(([name]) => name);
    const given =
      named.length > 0
        ? named.map(([name, address]) => ({ name: name || "engine", address, key: keyFor(name, names) }))
        : null;
    const connections = options.replay === undefined ? given : [];
    const baseline = options.baseline === undefined ? undefined : readBaseline(options.baseline, variants, cases);
    return {
      start: { manifest, files: [...files], repeats, timeoutSeconds, connections, api, model, allowLabModels, servers },
      folder,
      labels: labelsOf(cases),
      gates: { minScore, baseline },
    };
  });
}

async function benchInPage(
  page: Page,
  variant: string,
  { replay, trust }: BenchLabOptions,
): Promise<{ report?: string; html?: string; obstacle?: string }> {
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  if (replay !== undefined) {
    await page.getByRole("button", { name: /^Engine:/ }).click();
    await page.getByLabel(words.engine.replay).setInputFiles(replay);
    await button(words.engine.leaveReplay).waitFor();
    await page.keyboard.press("Escape");
  }
  await button(words.bench.runOnly(variant)).click();
  const consent = button(trust ? words.bench.consent.allow : words.bench.consent.refuse);
  const obstacle = page.getByRole("region", { name: words.tabs.label }).getByRole("alert");
  const ended = button(words.bench.afresh).or(obstacle);
  const refusal = button(words.bench.labModels.refuse);
  await ended.or(consent).or(refusal).first().waitFor({ timeout: 0 });
  if (await refusal.isVisible())
    return { obstacle: "The lab chooses a model that may cost money. To allow it, give `allowLabModels: true`." };
  if (await consent.isVisible()) {
    for (const note of await page.getByRole("dialog").getByRole("note").allInnerTexts())
      console.warn(`warning: ${note.split("\n", 1).join()}`);
    await consent.click();
  }
  await ended.first().waitFor({ timeout: 0 });
  const said = (await obstacle.isVisible()) ? await obstacle.innerText() : undefined;
  if (!(await button(words.bench.export).isVisible())) return { obstacle: said };
  async function exported(format: "json" | "html"): Promise<string> {
    await button(words.bench.export).click();
    const [download] = await Promise.all([page.waitForEvent("download"), button(words.bench.formats[format]).click()]);
    return readFileSync(await download.path(), "utf8");
  }
  return { report: await exported("json"), html: await exported("html"), obstacle: said };
}

function failuresOf({ variants }: WordedReport, gates: Gates, labels: ReadonlyMap<string, string>): string[] {
  const errors = variants.flatMap(({ results }) => results.filter(({ error }) => error));
  const failures =
    errors.length > 0 ? [{ message: `${errors.length} run(s) ended in an error:`, results: errors }] : [];
  return [...failures, ...variants.flatMap((variant) => failedGates(variant, gates))].flatMap(
    ({ message, results }) => [message, ...results.map((result) => `  ${caseLine(result, labels.get(result.case))}`)],
  );
}

async function runVariant(
  page: Page,
  info: TestInfo,
  lab: string,
  variant: string,
  variants: string[],
  options: BenchLabOptions,
): Promise<void> {
  const { start, gates, folder, labels } = await prepare(lab, variants, options);
  const server = await servePage(0, { labFolder: folder });
  try {
    await page.addInitScript((etabliStart) => Object.assign(globalThis, { etabliStart }), start);
    await page.goto(server.url);
    const { report, html, obstacle } = await benchInPage(page, variant, options).finally(async () =>
      info.attach("bench.png", { body: await page.screenshot(), contentType: "image/png" }),
    );
    if (report !== undefined) await info.attach("report.json", { body: report, contentType: "application/json" });
    if (html !== undefined) await info.attach("report.html", { body: html, contentType: "text/html" });
    if (report === undefined || obstacle !== undefined) throw new Error(obstacle);
    const failures = failuresOf(JSON.parse(report), gates, labels);
    if (failures.length > 0) throw new Error(failures.join("\n"));
  } finally {
    server.close();
  }
}

/** A score that is not a number would let every run through the gate. */
function checkOptions({ minScore = 0, repeats = 1, timeout = 1, variants }: BenchLabOptions): void {
  if (!Number.isFinite(minScore) || minScore < 0 || minScore > 1)
    throw new Error("minScore must be a number from 0 to 1.");
  if (!Number.isInteger(repeats) || repeats < 1) throw new Error("repeats must be a whole number, 1 or more.");
  if (!Number.isFinite(timeout) || timeout <= 0) throw new Error("timeout must be a number of seconds.");
  if (variants?.length === 0) throw new Error("variants must name at least one variant, or be left out.");
}

/** Declares a test for each variant of a lab, which runs its bench in the real page. Paths start at the working folder. */
export function benchLab(test: typeof playwrightTest, lab: string, options: BenchLabOptions = {}): void {
  try {
    checkOptions(options);
    const disk = openLab(lab);
    const { title } = parseManifest(disk.manifest, readFile(disk.source, disk.manifest));
    const chosen = chooseSpecs(disk, options.variants ?? []).map(({ name }) => name);
    test.describe(title, () => {
      // Sharding splits a file only if its tests are independent.
      test.describe.configure({ mode: "parallel", timeout: (options.minutes ?? 30) * 60_000 });
      for (const name of chosen) {
        test(name, ({ page }, info) =>
          runVariant(page, info, lab, name, chosen, options).catch((error: unknown) => Promise.reject(worded(error))),
        );
      }
    });
  } catch (error) {
    throw worded(error);
  }
}
