import { exec } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { findBrowser } from "../../scripts/find-browser.js";
import { etabli, jsonLines, ROOT, scratchFolder } from "../../tests/support/command.js";
import { calls, says } from "../../tests/support/mock-engine.js";
import { expect, test } from "../support/workbench.js";

const toolsWith = (description) => `- { name: search, description: ${description}, result: found, confirm: true }\n`;

const PROJECT = {
  "package.json": { name: "theirs", private: true, type: "module" },
  "playwright.config.js": `export default { workers: 1, use: { launchOptions: { executablePath: ${JSON.stringify(findBrowser())} } } };`,
  "lab.spec.js": `import { test } from "@playwright/test";
import { appendFileSync } from "node:fs";
import { benchLab } from "etabli/playwright";
test.beforeEach(({ page }) => void page.on("request", (sent) => appendFileSync("hosts.txt", new URL(sent.url()).origin + "\\n")));
const { ENGINE: engine, REPLAY: replay } = process.env;
benchLab(test, "lab/x.lab.yaml", { engine, replay, minScore: 0.9, baseline: "base.json" });`,
  "lab/x.lab.yaml":
    "version: 1\ntitle: Theirs\ncases: c.jsonl\nvariants:\n  - { name: edited, tools: a.yaml }\n  - { name: steady, tools: b.yaml }\n",
  "lab/a.yaml": toolsWith("Looks inside every note."),
  "lab/b.yaml": toolsWith("Looks inside every note."),
  "lab/c.jsonl": jsonLines({ id: "backup", input: "When is the backup?", tool: "search" }),
};

/** This Playwright's own variables would make the other one take itself for a worker. */
const cleanEnv = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(PW_|PLAYWRIGHT_JSON|TEST_|npm_)/.test(name)),
);
const run = (command, cwd, env) => promisify(exec)(command, { cwd, env: { ...cleanEnv, ...env }, maxBuffer: 1e8 });

async function installPacked(project) {
  // Packed from a copy with no scripts, so that `prepare` cannot rebuild dist/ under the other tests.
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const source = scratchFolder({ "package.json": manifest });
  for (const name of manifest.files) cpSync(join(ROOT, name), join(source.path, name), { recursive: true });
  await run(`npm pack --pack-destination "${project}"`, source.path).finally(source.remove);
  // The other packages are linked from this checkout, so that no network is needed.
  const linked = ["@playwright/test", ...Object.keys(manifest.dependencies)].map(
    (name) => `"${join(ROOT, "node_modules", name)}"`,
  );
  const tarball = readdirSync(project).find((name) => name.endsWith(".tgz"));
  await run(`npm install --offline --ignore-scripts --no-audit ./${tarball} ${linked.join(" ")}`, project);
}

test("the helper, installed in another project, passes and then fails when a description gets worse", async ({
  engine,
}) => {
  test.setTimeout(300_000);
  engine.reply = ({ tools }) =>
    tools[0].function.description.includes("note") ? calls("search", {}) : says("No idea.");
  const project = scratchFolder(PROJECT);
  const at = (name) => join(project.path, name);
  async function results(env, flags = "") {
    const { stdout } = await run(
      `node node_modules/@playwright/test/cli.js test --reporter json ${flags}`,
      project.path,
      env,
    ).catch((failure) => failure);
    const { suites, errors } = JSON.parse(stdout);
    expect(errors).toEqual([]);
    return suites[0].suites[0].specs.map(
      ({
        title,
        tests: [
          {
            results: [result],
          },
        ],
      }) => ({ title, ...result }),
    );
  }
  try {
    await installPacked(project.path);
    await etabli(["bench", at("lab"), "--engine", engine.url, "--json", at("base.json"), "--record", at("r.json")]);
    expect(await results({ REPLAY: "r.json" }, "--shard 1/2")).toMatchObject([
      { title: "edited", status: "passed", attachments: [{ name: "bench.png" }, { name: "report.json" }] },
    ]);
    expect(new Set(readFileSync(at("hosts.txt"), "utf8").trim().split("\n")).size).toBe(1);

    writeFileSync(at("lab/a.yaml"), toolsWith("Does things."));
    const [edited, steady] = await results({ ENGINE: engine.url });
    expect([edited.status, steady.status]).toEqual(["failed", "passed"]);
    expect(edited.error.message).toMatch(
      /under the minimum of 0.9[^]*no longer passes 1 case[^]*backup .* tool: expected "search", got null/,
    );
  } finally {
    project.remove();
  }
});
