import { chromium } from "@playwright/test";
import { findBrowser } from "../../scripts/find-browser.js";
import { servePage } from "../../tests/support/command.js";
import { Workbench } from "../support/workbench.js";

/** Gives `work` a page of a new browser, served by `etabli ...args`, and not yet opened. */
export async function withPage(args, work, locale = "en-GB") {
  const server = await servePage(...args);
  const browser = await chromium.launch({ executablePath: findBrowser() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale });
    page.setDefaultTimeout(60_000);
    return await work(new Workbench(page, server.url), page);
  } finally {
    await browser.close();
    await server.close();
  }
}
