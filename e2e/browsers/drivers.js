// Playwright drives only its own builds of Firefox and WebKit. These give the installed ones the same few methods.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect } from "@playwright/test";
import { launch } from "puppeteer-core";
import { findFirefox, findOnPath } from "../../scripts/find-browser.js";
import { scratchFolder } from "../../tests/support/command.js";
import { deadAddress } from "../../tests/support/mock-engine.js";

export async function startFirefox() {
  const browser = await launch({
    browser: "firefox",
    executablePath: findFirefox(),
    defaultViewport: { width: 1440, height: 900 },
    extraPrefsFirefox: {
      "app.update.disabledForTesting": true,
      "datareporting.policy.dataSubmissionEnabled": false,
      "network.captive-portal-service.enabled": false,
      "intl.accept_languages": "en",
    },
  });
  const page = await browser.newPage();
  return {
    visit: (url) => page.goto(url),
    reload: () => page.reload(),
    evaluate: (script, ...args) => page.evaluate(script, ...args),
    click: (xpath) => page.click(`xpath/${xpath}`),
    type: (text) => page.keyboard.type(text),
    close: () => browser.close(),
  };
}

export async function startWebKit() {
  const home = scratchFolder();
  const screen = spawn(findOnPath("Xvfb"), ["-displayfd", "1", "-screen", "0", "1440x900x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const display = `:${parseInt((await once(screen.stdout, "data"))[0], 10)}`;
  const address = await deadAddress();
  // In a group of its own, so that the browser's processes end with it.
  const driver = spawn(findOnPath("WebKitWebDriver"), [`--port=${new URL(address).port}`], {
    env: { PATH: process.env.PATH, HOME: home.path, DISPLAY: display, LANG: "en_GB.UTF-8" },
    stdio: "ignore",
    detached: true,
  });
  function close() {
    process.kill(-driver.pid, "SIGKILL");
    screen.kill();
    home.remove();
  }
  async function post(path, body = {}) {
    const signal = AbortSignal.timeout(30_000);
    const response = await fetch(address + path, { method: "POST", body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  let session;
  try {
    await expect(() => fetch(`${address}/status`)).toPass({ timeout: 15_000 });
    // A page that comes back from the cache never ends its load, and the driver would wait for that.
    const capabilities = { alwaysMatch: { pageLoadStrategy: "none" } };
    session = `/session/${(await post("/session", { capabilities })).sessionId}`;
  } catch (error) {
    close();
    throw error;
  }
  return {
    visit: (url) => post(`${session}/url`, { url }),
    reload: () => post(`${session}/refresh`),
    back: () => post(`${session}/back`),
    evaluate: (script, ...args) =>
      post(`${session}/execute/sync`, { script: `return (${script})(...arguments)`, args }),
    async click(xpath) {
      const [id] = Object.values(await post(`${session}/element`, { using: "xpath", value: xpath }));
      await post(`${session}/element/${id}/click`);
    },
    type(text) {
      const actions = text.split("").flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
      return post(`${session}/actions`, { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    close,
  };
}
