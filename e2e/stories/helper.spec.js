import { exec } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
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
  const linked = ["@playwright/test", "vitest", "typescript", "@types/node", ...Object.keys(manifest.dependencies)].map(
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
      {
        title: "edited",
        status: "passed",
        attachments: ["bench.png", "report.json", "report.html"].map((name) => ({ name })),
      },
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

const [IN_VITEST, IN_PLAYWRIGHT] = [
  ...readFileSync(join(ROOT, "docs/own-program.md"), "utf8").matchAll(/```ts\n(.*?)```/gs),
].map(([, code]) => code);

const CHAT_PAGE = `<label>Message <input></label><output></output>
<button onclick="document.querySelector('output').value = 2 * parseInt(document.querySelector('input').value)">Send</button>`;

test("the manual's two tests of the bench function pass in another project, and have types", async () => {
  test.setTimeout(300_000);
  const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(CHAT_PAGE));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const use = {
    baseURL: `http://127.0.0.1:${server.address().port}`,
    launchOptions: { executablePath: findBrowser() },
  };
  const compilerOptions = { strict: true, module: "nodenext", noEmit: true, types: [] };
  const project = scratchFolder({
    "package.json": PROJECT["package.json"],
    "playwright.config.js": `export default ${JSON.stringify({ testMatch: "*.spec.ts", use })};`,
    "my-lab/x.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a }]\n",
    "my-lab/c.csv": "question,answer\n1 + 1,2\n4 + 4,8\n",
    "agent.ts": "export const answer = async (input: string, _history: object[]) => `It is ${2 * parseInt(input)}.`;",
    "agent.test.ts": IN_VITEST,
    "chat.spec.ts": IN_PLAYWRIGHT,
    "misuse.ts": `import { bench } from "etabli";
      // @ts-expect-error
      const { variants } = await bench("lab", { program: ({ input }) => input.length });
      // @ts-expect-error
      variants[0]!.results[0]!.outcome === "passed";`,
    // Without the test runners' own types, the package's must stand alone.
    "tsconfig.alone.json": { compilerOptions, files: ["misuse.ts"] },
    "tsconfig.json": { compilerOptions: { ...compilerOptions, skipLibCheck: true } },
  });
  const output = (command) =>
    run(`node node_modules/${command}`, project.path).catch(({ stdout, stderr }) =>
      Promise.reject(new Error(stdout + stderr)),
    );
  try {
    await installPacked(project.path);
    for (const config of ["tsconfig.json", "tsconfig.alone.json"]) await output(`typescript/bin/tsc -p ${config}`);
    const inVitest = JSON.parse((await output("vitest/vitest.mjs run agent.test --reporter json")).stdout);
    expect(inVitest).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
    const { suites } = JSON.parse((await output("@playwright/test/cli.js test --reporter json")).stdout);
    expect(suites[0].specs[0].tests[0].results).toMatchObject([
      { status: "passed", attachments: [{ name: "report.html" }] },
    ]);
  } finally {
    server.close();
    project.remove();
  }
});
