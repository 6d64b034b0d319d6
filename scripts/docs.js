// npm run docs: writes the manual's generated tables again.
import { readFileSync, writeFileSync } from "node:fs";
import { runnerImport } from "vite";

const { module } = await runnerImport("/scripts/doc-tables.js", { configFile: false, logLevel: "error" });

for (const page of module.PAGES) writeFileSync(page, await module.withFreshTables(readFileSync(page, "utf8")));
