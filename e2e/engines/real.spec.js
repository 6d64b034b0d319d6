import { plainPattern } from "../../src/core/schema/plain-pattern.ts";
import { watch } from "../../tests/support/command.js";
import { CALCULATOR, TRIAGE } from "../support/labs.js";
import { bench, benchFiles, expect, KINDS, openOn, test } from "./fixtures.js";

test.use({ isStageInstant: true });

for (const kind of KINDS) {
  test.describe(kind, () => {
    test("the page runs a tool loop up to its cap", async ({ app, engineFor }) => {
      const engine = await engineFor(kind, "call");
      await openOn(app, engine, CALCULATOR);
      await expect(app.engineButton).toHaveText(new RegExp(`^${kind} · (.*/)?${engine.model}$`));
      await app.run();
      await expect(app.runOf("brief")).toContainText(
        /arguments valid.*Program runs add.*5555.*\d → \d+ tokens.*at step 4, the cap/,
        { timeout: 60_000 },
      );
    });

    test("a program that is watched streams through the relay, on each of the engine's routes", async ({
      app,
      engineFor,
    }) => {
      const engine = await engineFor(kind, "call");
      const served = await watch("--engine", engine.url);
      const parameters = { type: "object", properties: { a: { type: "number" }, b: { type: "number" } } };
      const body = {
        model: engine.model,
        stream: true,
        tools: [{ type: "function", function: { name: "add", parameters } }],
      };
      const routes = ["/v1/chat/completions", ...(kind === "Ollama" ? ["/api/chat"] : [])];
      try {
        app.url = served.url;
        await app.open();
        for (const [index, route] of routes.entries()) {
          const sent = JSON.stringify({
            ...body,
            temperature: 0,
            options: { temperature: 0 },
            messages: [{ role: "user", content: route }],
          });
          await (await fetch(served.base.replace(/\/v1$/, route), { method: "POST", body: sent })).text();
          await app.page.getByRole("button", { name: new RegExp(`^#${index + 1} `) }).click();
          await expect(app.runOf(`#${index + 1}`)).toContainText(/add\(.*4321.*arguments valid/);
        }
      } finally {
        await served.close();
      }
    });

    test("the page benches the triage lab", async ({ app, engineFor }) => {
      await openOn(app, await engineFor(kind, "json"), TRIAGE);
      await app.select("constrained");
      await app.variantMenu("constrained", "Delete");
      await app.bench();
      // The model says "outage, high" to everything, which one of the cases is.
      await expect(app.score("rules")).toContainText(/1\/20.*19 wrong.*category 4\/20/);
    });

    test("the command scores first calls, and counts tokens", async ({ engineFor }) => {
      const files = {
        "t.json": [
          { name: "add", parameters: { type: "object", properties: { a: { type: "number" }, b: { type: "number" } } } },
        ],
        "c.json": [
          { input: "Sum", tool: "add", keyword: "4321" },
          { input: "Hi", tool: "none" },
        ],
      };
      const { status, variants } = await benchFiles(
        [{ name: "a", tools: "t.json" }],
        files,
        await engineFor(kind, "call"),
      );
      expect([status, variants[0].counts]).toMatchObject([0, { pass: 1, wrong: 1 }]);
      expect(variants[0].engine).toContain(kind);
      expect(variants[0].tokens.prompt).toBeGreaterThan(100);
    });

    test("a constraint turns prose into valid JSON, and a repair is accepted by the engine", async ({ engineFor }) => {
      const schema = {
        type: "object",
        properties: { state: { const: "down" } },
        required: ["state"],
        additionalProperties: false,
      };
      const free = { name: "free", schema: "s.json", repairs: 1 };
      const { variants } = await benchFiles(
        [free, { name: "bound", schema: "s.json", constrain: true }],
        { "s.json": schema },
        await engineFor(kind, "prose"),
      );
      expect(
        variants.map(({ results: [{ outcome, findings }] }) => [outcome, findings.map(({ code }) => code)]),
      ).toEqual([
        ["invalid", ["not-json", "not-json"]],
        ["pass", []],
      ]);
    });

    test("a reply of choices is decided where the engine can, and written whole where it cannot", async ({
      engineFor,
    }) => {
      const schema = { type: "object", properties: { state: { enum: ["down", "up"] } }, required: ["state"] };
      const held = { schema: "s.json", constrain: true };
      const { variants } = await benchFiles(
        [
          { name: "whole", ...held },
          { name: "decided", ...held, decide: true },
        ],
        { "s.json": { ...schema, additionalProperties: false } },
        await engineFor(kind, "prose"),
      );
      const [whole, decided] = variants;
      expect(decided.counts).toMatchObject({ invalid: 0, error: 0 });
      const isWhole = decided.warnings.some(({ code }) => code === "whole-replies");
      expect(decided.tokens.completion < whole.tokens.completion).toBe(!isWhole);
      expect(isWhole).toBe(kind === "Ollama");
    });

    test("an overflow and a cut reply are named, never hidden", async ({ engineFor }) => {
      const { status, variants } = await benchFiles(
        [
          { name: "long", prompt: "p.txt" },
          { name: "cut", maxTokens: 2 },
        ],
        { "p.txt": "word ".repeat(1200) },
        await engineFor(kind, "prose"),
      );
      expect([status, ...variants.map(({ findings }) => findings)]).toEqual([
        0,
        { "context-overflow": 1 },
        { truncated: 1 },
      ]);
    });

    test("its OpenAI-compatible API works too", async ({ engineFor, folder }) => {
      const { status, variants } = await bench(
        folder(CALCULATOR).path,
        await engineFor(kind, "call"),
        "--api",
        "openai",
        "--variant",
        "brief",
      );
      expect([status, variants[0].counts.error, variants[0].results[0].steps]).toEqual([0, 0, 4]);
    });
  });
}

test("llama-server's own samplers are turned off", async ({ engineFor }) => {
  // Left on, this forbids the token that ends a reply, since the prompt has it.
  const engine = await engineFor("llama-server", "prose", ["--presence-penalty", "100"]);
  const { variants } = await benchFiles([{ name: "a", maxTokens: 20 }], {}, engine);
  expect(variants[0].results).toMatchObject([{ outcome: "pass", reply: "It is down." }]);
});

test("llama-server's wrong key is named, and the right one works", async ({ app, page, engineFor }) => {
  const { url } = await engineFor("llama-server", "prose", ["--api-key", "sk-secret"]);
  await app.open(null, CALCULATOR);
  await app.connect(url);
  await expect(app.engineButton).toContainText("wrong key");
  await page.getByLabel("API key").fill("sk-secret");
  await app.button("Apply").click();
  await page.keyboard.press("Escape");
  await app.run();
  await expect(app.runOf("brief")).toContainText("It is down.");
});

test("Ollama's refusal of an origin is named", async ({ app, page, context, engineFor }) => {
  const { url } = await engineFor("Ollama", "prose");
  // Ollama allows `localhost` but not its subdomains, which the browser also resolves to loopback.
  const origin = `http://lab.localhost:${new URL(app.url).port}`;
  await context.route(`${origin}/**`, async (route) =>
    route.fulfill({ response: await route.fetch({ url: route.request().url().replace(`${origin}/`, app.root) }) }),
  );
  await context.grantPermissions(["local-network-access"], { origin });
  await page.goto(`${origin}/`);
  await app.connect(url);
  await expect(app.engineMenu.getByRole("alert")).toContainText(`OLLAMA_ORIGINS=${origin} ollama serve`);
});

test("Ollama's unknown model is named before any run", async ({ engineFor }) => {
  const { url } = await engineFor("Ollama", "prose");
  expect(await bench("bench/triage", { url, model: "absent" })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("ollama pull absent"),
  });
});

for (const kind of KINDS) {
  test(`${kind} is sent no pattern that harms it, and enforces the equivalent`, async ({ engineFor }) => {
    const engine = await engineFor(kind, "prose");
    const pattern = "^(?:1|2)[\\d\\-]\\/$";
    // Current llama-server's grammar lets a reply begin with white space, and this model takes all that it may.
    const run = (schema) =>
      benchFiles(
        [{ name: "a", schema: "s.json", constrain: true, maxTokens: 150 }],
        { "s.json": schema, "c.json": [{ input: "Hi" }] },
        engine,
      );
    const risky = await run({ type: "string", pattern });
    // An engine that it would not harm gets it, and leaves that pattern unenforced.
    expect(risky.status === 2 ? risky.stderr : risky.variants[0].results[0].outcome).toMatch(
      /accepts the same texts|^invalid$/,
    );
    expect((await run({ type: "string", pattern: plainPattern(pattern) })).variants[0].score).toBe(1);
  });
}
