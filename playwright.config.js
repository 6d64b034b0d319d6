import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/find-browser.js";

export default defineConfig({
  forbidOnly: true,
  fullyParallel: true,
  // A story mostly waits, so even two cores have room for two.
  workers: 2,
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 15_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-GB",
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findBrowser() },
  },
  projects: [
    { name: "stories", testDir: "e2e/stories" },
    // Each of these two goes one test at a time, beside the other.
    { name: "engines", testDir: "e2e/engines", testIgnore: "export.spec.js", workers: 1 },
    { name: "engines-export", testDir: "e2e/engines", testMatch: "export.spec.js", workers: 1 },
    { name: "browsers", testDir: "e2e/browsers", workers: 1 },
    { name: "install", testDir: "e2e/install", workers: 1 },
    // Only under `npm run regress`, which names the lab.
    ...(process.env.ETABLI_REGRESS ? [{ name: "regress", testDir: "e2e/regress", workers: 1 }] : []),
  ],
});
