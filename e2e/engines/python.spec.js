import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { pastesOf } from "../../src/core/export/paste";
import { etabli, ROOT } from "../../tests/support/command.js";
import { labWith, obedient } from "../../tests/support/mcp.js";
import { deadAddress } from "../../tests/support/mock-engine.js";
import { rewordedBy } from "../../tests/support/paste.js";
import { pythonWith } from "../support/python.js";
import { expect, test } from "../support/workbench.js";

const SERVER = join(ROOT, "e2e/engines/server.py");

const DESK = `from datetime import date
from decimal import Decimal
from enum import Enum
from mcp import server
from pydantic import BaseModel

mcp = (getattr(server, "MCPServer", None) or server.FastMCP)("desk")

class Shelf(str, Enum):
    new = "new"

class Reader(BaseModel):
    friends: list["Reader"] = []
`;
const TERSE = `from typing import Annotated, Any, Literal
from pydantic import Field

@mcp.tool(annotations={"readOnlyHint": True})
def lookup(title: str, limit: Annotated[int, Field(ge=1)] = 5, *, shelf: Shelf, by: Literal["a", 'b"'] | None = None):
    """Looks."""

@mcp.tool(name="prêter")
def lend(
    who: Reader,
    from_: Annotated[date, Field(validation_alias="from")],
    fee: Decimal,
    tags: Annotated[list[str], Field(default_factory=list, max_length=3)],
    codes: set[int],
    notes: dict[str, Any] = {"é": [True, None]},
):
    pass

@mcp.tool()
def drop(): pass
`;
const AWKWARD = 'Say """ \\n {0} \'é\u2028😀\0\r\n\n    indented\t\\';
const BETTER = {
  lookup: {
    name: "find-book",
    description: "Finds a book by its title, é.",
    parameters: { title: AWKWARD, limit: "At most", shelf: "Where", by: "" },
  },
  preter: { description: AWKWARD, parameters: { who: "Who", from: 'The "day"', fee: "In €", tags: "Tags" } },
  drop: { description: "Drops.\n\n  For good.\n" },
};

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

    test("lists what a variant sent, once its wording is pasted in", async ({ folder }) => {
      const script = join(folder({}).path, "desk.py");
      async function served(code, ask) {
        writeFileSync(script, `${DESK}\n${code}\n\nmcp.run()\n`);
        const client = new Client({ name: "test", version: "1" });
        await client.connect(new StdioClientTransport({ command, args: [script], stderr: "ignore" }));
        return ask(client).finally(() => client.close());
      }
      const listed = (code) => served(code, async (client) => (await client.listTools()).tools);
      const sent = ({ read }) => read.variant.tools.map(({ runner: _runner, original: _original, ...tool }) => tool);
      const reworded = rewordedBy(BETTER, command, await listed(TERSE));
      const [{ code }] = pastesOf(reworded);
      expect(code).toContain('"""Finds a book by its title, é."""');
      expect(sent(rewordedBy({}, command, await listed(code)))).toEqual(sent(reworded));
      const call = { name: "prêter", arguments: { who: {}, from: "2027-01-02", fee: "1.50", codes: [1] } };
      expect(await served(code, (client) => client.callTool(call))).toMatchObject({ isError: false });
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
