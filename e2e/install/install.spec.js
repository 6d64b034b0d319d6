import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, test } from "../support/workbench.js";
import { withInstalled } from "./install.js";

const PACKAGE = "node_modules/etabli";

test.use({ isStageInstant: true });

for (const source of ["tarball", "git"]) {
  test(`installed from ${source}, it serves its labs, benches, and is a notes server`, async ({ app }) => {
    test.setTimeout(900_000);
    await withInstalled(source, async ({ folder: cwd, bytes, command }) => {
      expect(bytes).toBeLessThan(40e6);
      for (const folder of ["dist", "dist/node"])
        expect(readFileSync(`${cwd}/${PACKAGE}/${folder}/LICENSES.txt`, "utf8")).toMatch(/^=== zod /m);

      const bench = ["bench", `${PACKAGE}/bench/calculator`, "--replay", `${PACKAGE}/dist/recordings/calculator.json`];
      const { stdout } = await promisify(execFile)(command, [...bench, "--json", "-"], { cwd });
      expect(JSON.parse(stdout).variants.map(({ counts }) => counts.pass)).toEqual([8, 23]);

      const client = new Client({ name: "install", version: "1" });
      const env = { PATH: process.env.PATH, NOTES_DIR: `${PACKAGE}/bench/notes/notes` };
      await client.connect(new StdioClientTransport({ command, args: ["notes-server"], cwd, env }));
      const { content } = await client.callTool({ name: "list_notes", arguments: {} }).finally(() => client.close());
      expect(content[0].text).toContain("vpn.md");

      const server = spawn(command, ["--no-open", "--port", "0"], { cwd });
      try {
        [app.url] = /http\S+/.exec(String(await once(server.stdout, "data")));
        await app.open(null, "An MCP server");
        await app.run();
        await app.button("Approve and start").click();
        await expect(app.runOf("reworded")).toContainText("7 days");
      } finally {
        server.kill();
      }
    });
  });
}
