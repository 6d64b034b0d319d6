import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { scratchFolder, servePage } from "../../tests/support/command.js";
import { startEngine } from "../../tests/support/mock-engine.js";

const DEFAULT_PORTS = ["8080", "11434", "9931"];

/** A second answer within 200 ms is taken for a slip of the finger. */
export const AS_A_READER = { delay: 250 };

const asText = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 2));

async function fragmentOf(lab) {
  // The benchmarks load this file in plain Node, which cannot read TypeScript.
  const { labToFragment } = await import("../../src/core/exchange/link.ts");
  const files = new Map(Object.entries(lab).map(([path, content]) => [path, asText(content)]));
  return labToFragment({ manifest: Object.keys(lab).find((path) => path.endsWith(".lab.yaml")), files });
}

/** The page as a user handles it. */
export class Workbench {
  constructor(page, url) {
    this.page = page;
    this.url = url;
  }

  /** The address without its token. */
  get root() {
    return this.url.split("#")[0];
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  region(name) {
    return this.page.getByRole("region", { name, exact: true });
  }

  get engineButton() {
    return this.page.getByRole("button", { name: /^Engine:/ });
  }

  get engineMenu() {
    return this.page.getByRole("region", { name: /^Engine:/ });
  }

  get dialog() {
    return this.page.getByRole("dialog").last();
  }

  /** `lab` is an item of the lab menu, or the files of a lab, which come by a share link. */
  async open(engineUrl, lab) {
    const isLinked = typeof lab === "object";
    await this.page.goto(this.url + (isLinked ? await fragmentOf(lab) : ""));
    // The page drops the link from its address once the lab is open.
    if (isLinked) await this.page.waitForURL(({ hash }) => hash === "");
    if (engineUrl) {
      await this.connect(engineUrl);
      await this.page.keyboard.press("Escape");
    }
    if (typeof lab === "string") await this.labMenu(lab);
  }

  async connect(address) {
    if (!(await this.engineMenu.isVisible())) await this.engineButton.click();
    await this.page.getByLabel("Another address").fill(address);
    await this.button("Connect").click();
  }

  async labMenu(item) {
    const menu = this.page.getByRole("button", { name: /^Lab:/ });
    await menu.click();
    await this.button(item).first().click();
    if (item === "New lab") await this.button("Start with an empty lab").click();
    if (item === "New lab") await expect(menu).toHaveText(/^My lab/);
    else if (!/this lab|^Share$|…$/.test(item)) await expect(menu).toHaveText(item);
  }

  /** Gives a text to New lab, which opens it. */
  async startFrom(text) {
    await this.button("New lab").click();
    await this.dialog.getByRole("textbox").fill(text);
    await this.button("Start", this.dialog).click();
  }

  /** Pastes a configuration in, starts the server, and gives its card. */
  async addServer(name, config) {
    await this.view("Servers");
    await this.button("Add a server").first().click();
    await this.dialog.getByLabel("Configuration").fill(JSON.stringify({ mcpServers: { [name]: config } }));
    await this.button("Add").click();
    await this.button("Approve and start").click();
    return this.region(`Server ${name}`);
  }

  async embed(name, buffer) {
    await this.engineButton.click();
    await this.button("Run a model in this page", this.engineMenu).click();
    await this.page
      .getByLabel("A .gguf file on this computer")
      .setInputFiles({ name, mimeType: "application/octet-stream", buffer });
  }

  async pageMenu(item) {
    await this.button("Page menu").click();
    await this.button(item).click();
  }

  /** Beside the results, the editors list only their own views. */
  async view(name) {
    const [rest, views] = [this.button("Cases and files"), this.page.getByRole("group", { name: "Editors" })];
    await rest.or(views).first().waitFor();
    if (await rest.isVisible()) {
      if (name === "One variant") return;
      await rest.click();
    }
    await this.button(name, views).click();
  }

  async addPart(item) {
    await this.button("Add a part").click();
    await this.button(item).click();
  }

  /** With more than three variants, they are listed in the selected one's menu. */
  async select(variant) {
    const menu = this.page.getByRole("button", { name: /^Actions for/ });
    await menu.waitFor();
    if (await this.button(`Actions for ${variant}`).isVisible()) return;
    if (!(await this.button(variant).isVisible())) await menu.click();
    await this.button(variant).click();
  }

  async variantMenu(variant, item) {
    await this.button(`Actions for ${variant}`).click();
    await this.button(item).click();
  }

  async giveName(name) {
    await this.dialog.getByLabel("Name").fill(name);
    await this.button("Save", this.dialog).click();
  }

  editor(label) {
    return this.page
      .locator(".monaco-editor")
      .filter({ has: this.page.getByRole("textbox", { name: label, exact: true }) });
  }

  /** Monaco spells spaces as no-break spaces. */
  lines(label) {
    return this.editor(label).locator(".view-lines");
  }

  /** Replaces an editor's text by pasting, since typing would get brackets closed and lines indented. */
  async write(label, text) {
    await this.editor(label).click();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.paste(text);
  }

  /** Drops files or folders of this machine on the page, as the system would. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    // On the page's edge. An editor may be replaced as it loads, and a drop on an element that has gone is lost.
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 2, y: 2, data });
  }

  async download(click) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), click()]);
    return readFileSync(await download.path());
  }

  async labTitles() {
    await this.page.getByRole("button", { name: /^Lab:/ }).click();
    const titles = await this.page.getByRole("region", { name: /^Lab:/ }).locator("[aria-pressed]").allInnerTexts();
    await this.page.keyboard.press("Escape");
    return titles;
  }

  /** Tests share one clipboard, so the paste event is made here. */
  paste(text) {
    return this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", pasted);
      document.activeElement.dispatchEvent(
        new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);
  }

  /** Makes a new lab of these files, through the Files view. */
  async newLab(files) {
    await this.labMenu("New lab");
    await this.view("Files");
    await expect(this.button("Add a file")).toBeVisible();
    for (const [path, text] of Object.entries(files)) {
      if (await this.button(path).isVisible()) await this.button(path).click();
      else {
        await this.button("Add a file").click();
        await this.giveName(path);
      }
      await this.write(path, asText(text));
    }
    await this.view("One variant");
  }

  async tab(name) {
    const tabs = this.page.getByRole("group", { name: "Results" });
    if (!["Run", "Bench", "Replies"].includes(name)) await tabs.getByRole("button", { name: /^Inspect/ }).click();
    await this.button(name, tabs).click();
  }

  async run(input) {
    await this.tab("Run");
    const field = this.page.getByLabel("Input", { exact: true });
    if (input) await field.fill(input);
    await field.press("Enter");
  }

  runOf(variant) {
    return this.region(`Run of ${variant}`);
  }

  /** The line that stands for a run, on the stage or not. */
  summary(variant) {
    return this.page.getByRole("listitem", { name: `Run of ${variant}`, exact: true });
  }

  /** Puts a variant's run on the stage, and gives it. */
  async watch(variant) {
    await this.button(`Watch ${variant}`).click();
    return this.runOf(variant);
  }

  async setStepping(isOn) {
    await this.button("Cases and stepping").click();
    await this.page.getByLabel("Step by step").setChecked(isOn);
    await this.page.keyboard.press("Escape");
  }

  /** Ticks one of the switches behind the sentence under a schema. */
  async setSchema(label, isOn) {
    await this.page.getByRole("button", { name: /^The model (sees|never)|^The engine is asked/ }).click();
    await this.page.getByLabel(label).setChecked(isOn);
    await this.page.keyboard.press("Escape");
  }

  async more(subject, item) {
    await this.button(`More: ${subject}`).click();
    await this.button(item).click();
  }

  steps(variant) {
    return this.runOf(variant).getByRole("list", { name: "Steps" }).getByRole("heading");
  }

  async bench() {
    await this.tab("Bench");
    await this.button("Run bench").click();
    await expect(this.button("Run all again")).toBeVisible({ timeout: 60_000 });
  }

  score(variant) {
    return this.region(`Score of ${variant}`);
  }

  cells(input) {
    return this.page
      .getByRole("table", { name: "Results by case" })
      .getByRole("row")
      .filter({ hasText: input })
      .getByRole("button");
  }

  async reload() {
    await expect(this.page.getByText(/^Saved( to the folder)?$/)).toBeVisible();
    await this.page.reload();
  }
}

export const test = base.extend({
  /** Sets the stage's speed to “at once”, for stories that would otherwise wait a second at each step of many runs. */
  isStageInstant: [false, { option: true }],

  served: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const server = await servePage();
      await provide(server);
      await server.close();
    },
    { scope: "worker" },
  ],

  // oxlint-disable-next-line no-empty-pattern -- As above.
  async engine({}, provide) {
    const engine = await startEngine();
    await provide(engine);
    await engine.close();
  },

  /** Makes a folder of files. Its `serve()` points the app at `etabli FOLDER`. */
  async folder({ app }, provide) {
    const closers = [];
    await provide((files) => {
      const { path, remove } = scratchFolder(files);
      closers.push(remove);
      async function serve(...args) {
        const server = await servePage(path, ...args);
        closers.unshift(server.close);
        app.url = server.url;
        return server;
      }
      const at = (name) => join(path, name);
      // Null for a file that is not there yet, since a poll ends at the first exception.
      return { path, serve, at, read: (name) => (existsSync(at(name)) ? readFileSync(at(name), "utf8") : null) };
    });
    for (const close of closers) await close();
  },

  /** Fails the test on any request that leaves loopback, and on any uncaught error. */
  async app({ page, context, served, isStageInstant }, provide) {
    const faults = [];
    if (isStageInstant)
      await context.addInitScript(() => {
        if (location.protocol === "http:" && !localStorage.getItem("etabli.preferences"))
          localStorage.setItem("etabli.preferences", JSON.stringify({ version: 1, state: { pace: 0 } }));
      });
    const isForeign = (url) => url.protocol.startsWith("http") && !/^127\.0\.0\.1$|(^|\.)localhost$/.test(url.hostname);
    // An engine of the developer's own may be running on a default port; tests leave it alone.
    await context.route(
      (url) => isForeign(url) || DEFAULT_PORTS.includes(url.port),
      (route) => route.abort(),
    );
    context.on("request", (request) => isForeign(new URL(request.url())) && faults.push(request.url()));
    context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack || String(error)));
    await provide(new Workbench(page, served.url));
    expect(faults).toEqual([]);
  },
});

export { expect };
