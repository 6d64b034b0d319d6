import { setTimeout as sleep } from "node:timers/promises";
import { jsonLines } from "../../tests/support/command.js";
import { deadAddress, lastMessage, says, systemOf } from "../../tests/support/mock-engine.js";
import { CALCULATOR } from "../support/labs.js";
import { expect, test } from "../support/workbench.js";

test.use({ isStageInstant: true });

test("with no engine the page says how to install one, then finds it by itself", async ({ app, page, engine }) => {
  await app.open();
  await app.labMenu("New lab");
  await expect(app.engineButton).toHaveText("No engine");
  await app.button("Install an engine", page.getByRole("note")).click();
  await app.button("Windows").click();
  await expect(app.dialog).toContainText(/winget install llama.cpp.*llama-server -hf.*Waiting for the engine/);

  Object.assign(engine, { api: "ollama", models: ["small:1b", "nomic-embed-text", "large:8b"] });
  await page.route("http://127.0.0.1:11434/**", (route) =>
    route.continue({ url: engine.url + new URL(route.request().url()).pathname }),
  );
  await expect(app.dialog).toContainText("Ollama answers.");
  await app.button("Use").click();
  await expect(app.engineButton).toHaveText("Ollama · small:1b");
  await app.labMenu("The tool loop");
  await app.engineButton.click();
  await expect(app.engineMenu.getByLabel("Model").getByRole("option")).toHaveText(["small:1b", "large:8b"]);
  await app.engineMenu.getByLabel("Model").selectOption("large:8b");
  await page.keyboard.press("Escape");
  await app.run();
  await expect(app.runOf("with-tool")).toContainText(/large:8b on Ollama.*The loop ends/);
  expect(engine.requests[0]).toMatchObject({ path: "/api/chat", body: { model: "large:8b" } });

  engine.models = ["small:1b"];
  await app.run();
  await expect(app.engineButton).toHaveText("Ollama · unknown model");
  await expect(app.region("Results").getByRole("alert").first()).toContainText("ollama pull large:8b");
});

test("a server that is down, refusing, loading or locked is each named, with its fix", async ({
  app,
  page,
  engine,
}) => {
  await app.open();
  await app.connect(await deadAddress());
  await expect(app.engineMenu.getByRole("alert")).toContainText(
    /Nothing is running.*llama-server -m model.gguf --jinja/,
  );

  engine.cors = false;
  await app.connect(`${engine.url.replace("http://", "")}/v1/chat/completions`);
  await expect(app.engineMenu.getByRole("alert")).toContainText(
    `OLLAMA_ORIGINS=${new URL(app.url).origin} ollama serve`,
  );

  Object.assign(engine, { cors: true, loading: true });
  await expect(app.engineButton).toContainText("still loading");

  Object.assign(engine, { loading: false, key: "sk-secret" });
  await expect(app.engineMenu.getByRole("alert")).toContainText("needs an API key");
  await page.getByLabel("API key").fill("sk-secret");
  await app.button("Apply").click();
  await expect(app.engineButton).toHaveText("llama-server · scripted");

  await page.keyboard.press("Escape");
  engine.reply = () => Object.assign(engine, { cors: false }) && { reset: true };
  await app.run();
  await expect(app.region("Results")).toContainText(/The run ends in an error.*refuses this page's origin/s);
  Object.assign(engine, { cors: true, reply: () => says("Back again.") });
  await expect(app.region("Results")).not.toContainText("refuses");
  await app.button("Try again").click();
  await expect(app.region("Results")).toContainText("Back again.");

  await app.variantMenu("with-tool", "Get code…");
  await app.button("settings.json", app.dialog).click();
  await expect(page.getByLabel("settings.json", { exact: true })).toContainText(`"engine": "${engine.url}/v1"`);
  await expect(app.dialog).toContainText(/key is not in these files.*"model": "scripted"/s);
  await expect(app.dialog).not.toContainText("sk-secret");
});

test.describe("from a public https address", () => {
  test("a denied local network permission is told apart from a server that is down", async ({
    page,
    context,
    served,
    engine,
  }) => {
    // The address is only a name: every request to it is answered from our own server.
    const origin = "https://etabli.example";
    await context.route(`${origin}/**`, async (route) =>
      route.fulfill({ response: await route.fetch({ url: route.request().url().replace(`${origin}/`, served.root) }) }),
    );
    await context.route(/:(8080|11434|9931)\//, (route) => route.abort());
    await context.grantPermissions([], { origin });
    await page.goto(`${origin}/`);
    await page.getByRole("button", { name: /^Engine:/ }).click();
    await page.getByLabel("Another address").fill(engine.url);
    await page.getByRole("button", { name: "Connect", exact: true }).click();
    await expect(page.getByRole("region", { name: /^Engine:/ }).getByRole("alert")).toContainText(
      "allow local network access",
    );
  });
});

test("llama-server is found on its port of today, by a browser that has the connections of version 1", async ({
  app,
  page,
  engine,
}) => {
  const connections = [{ name: "llama-server", address: "http://127.0.0.1:8080", api: null, key: "kept", model: null }];
  await page.addInitScript(
    (kept) => localStorage.setItem("etabli.engines", kept),
    JSON.stringify({ version: 1, state: { connections } }),
  );
  await page.route("http://127.0.0.1:9931/**", (route) =>
    route.continue({ url: engine.url + new URL(route.request().url()).pathname }),
  );
  await app.open();
  await expect(app.engineButton).toHaveText("llama-server · scripted");
  expect(JSON.parse(await page.evaluate(() => localStorage.getItem("etabli.engines"))).state.connections[0]).toEqual(
    connections[0],
  );
});

test("a slow engine is called slow, keeps its dialect, and runs", async ({ app, engine }) => {
  engine.before = ({ method }) => method === "GET" && sleep(4000);
  await app.open(engine.url, CALCULATOR);
  await app.run();
  await expect(app.engineButton).toContainText("slow to answer");
  await expect(app.runOf("brief")).toContainText("scripted on llama-server");
  expect(engine.requests[0].body).toHaveProperty("top_k");
});

test("a cloud model is marked, and a template that cannot carry calls is named before any run", async ({
  app,
  engine,
}) => {
  engine.routes = {
    "/props": {
      default_generation_settings: {},
      chat_template_caps: { supports_tools: true, supports_tool_calls: false },
    },
  };
  await app.open(engine.url, CALCULATOR);
  await expect(app.region("Tools of brief")).toContainText(/every call will come back as text.*--chat-template-file/);
  Object.assign(engine, { api: "ollama", routes: {}, models: ["big:120b-cloud", "small:1b"] });
  await app.run();
  await expect(app.engineButton).toHaveText("Ollama · small:1b");
  await app.engineButton.click();
  await app.engineMenu.getByLabel("Model").selectOption("big:120b-cloud");
  await expect(app.engineButton).toContainText("cloud: leaves this machine");
});

test("a pattern that would crash the engine is not sent, and one click writes its equivalent", async ({
  app,
  engine,
}) => {
  Object.assign(engine, { api: "ollama", reply: () => says('"12"') });
  await app.open(engine.url, {
    "lab.lab.yaml": "version: 1\nvariants: [{ name: a, schema: s.json, constrain: true }]\n",
    "s.json": { type: "string", pattern: "^(?:1|2)\\d$" },
  });
  await app.run("Go");
  await expect(app.runOf("a")).toContainText(/s.json:3: .*cannot enforce/);
  await app.button("Write the equivalent pattern").click();
  await app.run();
  await expect(app.runOf("a")).toContainText("valid");
  expect(engine.requests.map(({ body }) => body.format.pattern)).toEqual(["^(1|2)[0-9]$"]);
});

test("several models are benched one after the other, and compared both ways", async ({ app, page, engine }) => {
  const reply = (body) => says(body.model === "large" && systemOf(body) ? lastMessage(body) : "No.");
  Object.assign(engine, { api: "ollama", models: ["small", "large"], reply });
  await app.open(engine.url, {
    "lab.lab.yaml": "version: 1\ncases: cases.jsonl\nvariants: [{ name: bare }, { name: told, prompt: p.txt }]\n",
    "p.txt": "Repeat it.",
    "cases.jsonl": jsonLines(
      ...Array.from({ length: 8 }, (_, index) => ({ input: `word${index}`, equals: `word${index}` })),
    ),
  });
  await app.bench();
  await app.button("Options").click();
  for (const model of engine.models) await page.getByLabel(new RegExp(`^${model} ·`)).check();
  await page.keyboard.press("Escape");
  await app.bench();
  const table = page.getByRole("table", { name: "Variants by model" });
  await expect(table.getByRole("row", { name: /told/ }).getByRole("cell")).toContainText([
    /^0%.*too few cases to tell from A/,
    /^100%.*tokens a run.*better than A.*better than small/,
  ]);
  // The runs on the first model were already there.
  expect(engine.requests.map(({ body }) => body.model)).toEqual([
    ...Array(16).fill("small"),
    ...Array(16).fill("large"),
  ]);
  await app.button("large", table).click();
  await expect(app.cells("word3")).toContainText(["wrong", "pass"]);
  await app.reload();
  await app.button("Export").click();
  const { variants } = JSON.parse(await app.download(() => app.button("JSON report").click()));
  expect(variants.at(-1)).toMatchObject({ name: "told@large", score: 1, versusFirstModel: { difference: 1 } });
});
