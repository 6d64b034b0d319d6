import { findBrowser } from "../../scripts/find-browser.js";
import { CALCULATOR } from "../support/labs.js";
import { makeModel } from "../support/make-model.js";
import { SCRIPTS } from "../support/real-engines.js";
import { staticHost } from "../support/static-host.js";
import { expect, test } from "../support/workbench.js";

const args = ["--enable-unsafe-webgpu"];
test.use({ isStageInstant: true, launchOptions: { executablePath: findBrowser(), args } });

const LAB = {
  "lab.lab.yaml":
    "version: 1\ncases: cases.jsonl\ndefaults: { schema: s.json }\nvariants: [{ name: free }, { name: enforced, constrain: true }]\n",
  "s.json": { type: "object", properties: { ok: { const: true } }, required: ["ok"], additionalProperties: false },
  "cases.jsonl": '{"input": "a", "ok": true}\n{"input": "b", "ok": true}\n',
};

test("the embedded engine benches a schema, enforcing it when asked, and loads only then", async ({ app, page }) => {
  const fetched = [];
  page.context().on("request", (request) => fetched.push(request.url()));
  await app.open(null, LAB);
  expect(
    fetched.filter((url) =>
      /wllama|runtime|recordings/.test(url.replace("jsx-runtime", "").replace("rolldown-runtime", "")),
    ),
  ).toEqual([]);
  await app.embed("prose.gguf", makeModel(SCRIPTS.prose));
  await expect(app.engineButton).toHaveText("In this page · prose.gguf");
  await app.bench();
  await expect(app.score("free")).toContainText("0/2");
  await expect(app.score("enforced")).toContainText("2/2");
  await app.run("too long ".repeat(600));
  await expect(app.runOf("free")).toContainText("does not fit");
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test("the embedded engine goes through a tool loop", async ({ app }) => {
  await app.open(null, CALCULATOR);
  await app.embed("call.gguf", makeModel(SCRIPTS.call));
  await expect(app.engineButton).toContainText("call.gguf");
  await app.run();
  await expect(await app.watch("guided")).toContainText(/Program runs add.*5555.*still asked for tools/s);
});

test("a download shows its progress, can be cancelled, fails clearly, and is cached until emptied", async ({
  app,
  page,
}) => {
  const model = makeModel(SCRIPTS.prose);
  const host = await staticHost(({ url }, response) => {
    const body = url === "/page.gguf" ? Buffer.from("<html>") : model;
    response.writeHead(url === "/gone.gguf" ? 404 : 200, {
      "access-control-allow-origin": "*",
      "content-length": body.length,
    });
    if (url === "/slow.gguf") setTimeout(() => response.write(body.subarray(0, 100_000)), 300);
    else if (url === "/cut.gguf")
      response.write(body.subarray(0, 1000), () => setTimeout(() => response.destroy(), 200));
    else response.end(body);
  });
  async function download(name) {
    await page.getByLabel("The address of a .gguf file").fill(`${host.origin}/${name}.gguf`);
    await app.button("Download").click();
  }
  await app.open(null, CALCULATOR);
  await app.engineButton.click();
  await app.button("Run a model in this page", app.engineMenu).click();
  await expect(app.button("Download, 378 MB")).toBeVisible();
  await expect(app.dialog).toContainText(/About \d+ s for a first reply/);
  await download("slow");
  await expect(app.dialog).toContainText(/\d kB \/ \d+ kB/);
  await app.button("Cancel").click();
  for (const [name, message] of Object.entries({ gone: "status 404", cut: "broke off", page: "is not a GGUF model" })) {
    await download(name);
    await expect(app.dialog.getByRole("alert")).toContainText(message);
  }
  await download("good");
  await expect(app.engineButton).toHaveText("In this page · good.gguf");
  host.close();

  await app.reload();
  await expect(app.engineButton).toHaveText("In this page · good.gguf");
  await app.run();
  await expect(app.runOf("brief")).toContainText("It is down.");
  await app.embed("damaged.gguf", model.subarray(0, 5000));
  await expect(app.dialog.getByRole("alert")).toContainText("damaged.gguf could not be loaded");
  await expect(app.button("Use")).toHaveCount(1);
  await page.getByRole("button", { name: /^Empty the cache/ }).click();
  await expect(app.button("Use")).toHaveCount(0);
});

test("a browser that cannot run it is told so, and led to install an engine", async ({ app, page }) => {
  await page.addInitScript(() => delete WebAssembly.Suspending);
  await app.open();
  await app.engineButton.click();
  await app.button("Run a model in this page", app.engineMenu).click();
  await expect(app.dialog).toContainText(/This browser cannot run a model/);
  await app.button("Install an engine", app.dialog).click();
  await expect(app.dialog).toContainText("ollama pull");
});

/** Chromium's emulated adapter has no `shader-f16`, so llama.cpp's shaders fail on it if it claims to. */
function claimF16() {
  GPUSupportedFeatures.prototype.has = (name) => name === "shader-f16";
  const request = Reflect.get(GPUAdapter.prototype, "requestDevice");
  GPUAdapter.prototype.requestDevice = function (wanted) {
    return request.call(this, { ...wanted, requiredFeatures: [] });
  };
}

/** The CPU stands in for a GPU that gives the right numbers. */
function feignOffloading() {
  GPU.prototype.requestAdapter = async () => {
    postMessage({ verb: "console.debug", args: ["load_tensors: offloaded 2/2 layers to GPU"] });
    return null;
  };
}

/** Passes the emulated adapter off as a real one, and runs a script first in wllama's worker. */
function disguiseAdapter(script) {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  globalThis.Blob = class extends Blob {
    constructor(parts, options) {
      super(/javascript/.test(options?.type) ? [script, ...parts] : parts, options);
    }
  };
}

for (const { gpu, inWorker, menu, notices } of [
  { gpu: "has no shader-f16", menu: /CPU, \d thread.*without the 16-bit numbers/, notices: 0 },
  { gpu: "fails", inWorker: claimF16, menu: /CPU, \d thread.*could not be started/, notices: 1 },
  { gpu: "agrees with the CPU", inWorker: feignOffloading, menu: /WebGPUUnload the modelInstall/, notices: 0 },
])
  test(`with a GPU that ${gpu}, the page names what really runs the model`, async ({ app, page }) => {
    await page.addInitScript(disguiseAdapter, inWorker ? `(${String(inWorker)})();` : "");
    if (inWorker) await page.addInitScript(claimF16);
    await app.open(null, CALCULATOR);
    await app.embed("prose.gguf", makeModel(SCRIPTS.prose));
    await expect(app.engineButton).toContainText("prose.gguf", { timeout: 60_000 });
    await expect(page.getByRole("status").filter({ hasText: "runs on the CPU" })).toHaveCount(notices);
    await app.run();
    await expect(app.runOf("brief")).toContainText("It is down.");
    await app.engineButton.click();
    await expect(app.engineMenu).toContainText(menu);
  });
