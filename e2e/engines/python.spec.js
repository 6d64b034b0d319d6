import { spawn } from "node:child_process";
import { join } from "node:path";
import { etabli, ROOT } from "../../tests/support/command.js";
import { labWith, obedient } from "../../tests/support/mcp.js";
import { deadAddress } from "../../tests/support/mock-engine.js";
import { pythonWith } from "../support/python.js";
import { expect, test } from "../support/workbench.js";

const SERVER = join(ROOT, "e2e/engines/server.py");

for (const [sdk, version, revision] of [
  ["FastMCP", "1.28.1", "2025-11-25"],
  ["MCPServer", "2.4.1", "2026-07-28"],
]) {
  test.describe(`a Python server on ${sdk}`, () => {
    let command;
    test.beforeAll(() => {
      test.setTimeout(300_000);
      command = pythonWith(version);
    });

    test("is benched over stdio, with a fresh state for each case", async ({ engine, folder }) => {
      engine.reply = obedient;
      const inputs = ['creer_note {"text": "a"}', 'creer_note {"text": "b"}', "list_notes", 'creer_note {"text": ""}'];
      const lab = folder(
        labWith(
          { py: { command, args: [SERVER] } },
          inputs.map((input) => ({ input, contains: "Got" })),
        ),
      );
      const { stdout } = await etabli(["bench", lab.path, "--engine", engine.url, "--trust", "--json", "-"]);
      expect(JSON.parse(stdout).variants[0].results.map(({ reply }) => reply)).toEqual([
        "Got 1",
        "Got 1",
        // The earlier revisions wrap a result that is not an object.
        sdk === "FastMCP" ? 'Got {"result":[]}' : "Got []",
        expect.stringMatching(/^Got error: Error executing tool/),
      ]);
    });

    test("is waited for when it is slow to start, and its progress is told", async ({ engine, folder }) => {
      engine.reply = obedient;
      const py = { command, args: [SERVER], env: { DELAY: "7" } };
      const lab = folder(labWith({ py }, [{ input: "list_notes", contains: "Got" }]));
      const { status, stderr } = await etabli([
        "bench",
        lab.path,
        "--engine",
        engine.url,
        "--trust",
        "--min-score",
        "1",
      ]);
      expect(stderr).toContain('Waiting for the server "py" to start: Installing');
      expect(status).toBe(0);
    });

    test("is reached from the page over stdio, and over HTTP through the bridge", async ({ app }) => {
      const address = await deadAddress();
      const child = spawn(command, [SERVER, new URL(address).port], { stdio: "ignore" });
      try {
        await expect
          .poll(() =>
            fetch(address).then(
              () => true,
              () => false,
            ),
          )
          .toBe(true);
        await app.open(null, "New lab");
        for (const [name, config] of Object.entries({
          stdio: { command, args: [SERVER] },
          HTTP: { url: `${address}/mcp` },
        })) {
          const server = await app.addServer(name, config);
          await expect(server).toContainText(`MCP ${revision} · ${name}`);
          await server.getByRole("button", { name: /^créer_note/ }).click();
          await server.getByLabel("text").fill("a");
          await app.button("Call").click();
          await expect(server.getByRole("status")).toHaveText("1");
          await app.button("Resources").click();
          await server.getByRole("button", { name: /^greeting/ }).click();
          await server.getByLabel("name *").fill("you");
          await app.button("Read").click();
          await expect(server.getByRole("status")).toHaveText("Hello, you.");
        }
      } finally {
        child.kill();
      }
    });
  });
}
