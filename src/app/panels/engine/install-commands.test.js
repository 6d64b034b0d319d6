import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { COMMANDS, systemOf } from "./install-commands";

test.each([
  ["Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36", "winget"],
  ["Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/18.0 Safari/605.1.15", "brew"],
  ["Mozilla/5.0 (X11; Ubuntu; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0", "curl"],
  ["Mozilla/5.0 (X11; CrOS x86_64 14541.0.0) AppleWebKit/537.36 Chrome/140.0.0.0 Safari/537.36", "curl"],
])("%s is given %s", (userAgent, program) => {
  expect(COMMANDS[systemOf(userAgent)].install.split(" ")[0]).toBe(program);
});

test("every system starts the model that the first lesson names", () => {
  const guide = readFileSync(new URL("../../../../bench/calculator/guide.md", import.meta.url), "utf8");
  for (const { start } of Object.values(COMMANDS)) expect(guide).toContain(/-hf \S+/.exec(start)[0]);
});
