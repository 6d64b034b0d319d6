import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { etabli, ROOT, scratchFolder } from "../../../tests/support/command.js";
import { overHttp } from "../../../tests/support/mcp.js";

function labFolder() {
  const parameters = { type: "object", properties: { by: { type: "integer" } }, required: ["by"] };
  const folder = scratchFolder({
    "x.lab.yaml": {
      version: 1,
      notes: "notes",
      variants: [{ name: "a", tools: "t.json", describe: "d.json" }, { name: "bare" }],
    },
    "t.json": [
      { name: "add", run: "add.js", parameters },
      { name: "list", builtin: "list_notes" },
      { name: "wipe", result: "Wiped.", confirm: true },
      { name: "secret", result: "No." },
      { name: "by-hand" },
    ],
    "d.json": {
      add: { description: "Tuned.", parameters: { by: "How much" } },
      list: { name: "list_all", result: "None." },
      secret: { hidden: true },
    },
    "add.js":
      'export default ({ by }, { state }) => { console.log("noise"); return (state.sum = (state.sum ?? 0) + by); }',
    "notes/a.md": "A note.",
  });
  onTestFinished(folder.remove);
  return folder.path;
}

test.each(["stdio", "http"])("a variant's own tools are served over %s, with its wording", async (via) => {
  const args = [join(ROOT, "bin/etabli.js"), "mcp", labFolder(), "--variant", "a"];
  const http = via === "http" && (await overHttp({ command: "node", args: [...args, "--http", "0"] }));
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close().then(() => http && http.close()));
  await client.connect(
    http
      ? new StreamableHTTPClientTransport(new URL(http.url))
      : new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" }),
  );
  expect((await client.listTools()).tools).toMatchObject([
    { name: "add", description: "Tuned.", inputSchema: { properties: { by: { description: "How much" } } } },
    { name: "list_all", annotations: { readOnlyHint: true } },
    { name: "wipe", annotations: { readOnlyHint: false, destructiveHint: true } },
  ]);
  const call = (name, given) =>
    client.callTool({ name, arguments: given }).then(({ content, isError }) => [content[0].text, isError]);
  expect(
    (await Promise.all([call("add", { by: 2 }), call("add", { by: 2 })]))
      .map(([sum]) => Number(sum))
      .toSorted((a, b) => a - b),
  ).toEqual([2, 4]);
  expect(await call("add", { by: "two" })).toEqual(["invalid arguments: by must be integer", true]);
  expect(await call("list_all")).toEqual(["a.md", false]);
  await expect(call("secret")).rejects.toThrow('no tool named "secret"');
});

test.each([
  [["mcp", "--variant", "bare"], "has no tool to serve"],
  [["mcp", "--variant", "b"], "a, bare"],
  [["export", "--variant", "a", "--to", "rust", "--out", "x"], "python, typescript"],
  [["export", "--variant", "a", "--to", "python", "--out", "x", "--engine", "http://me:key@127.0.0.1:1"], "a password"],
])("%j is refused", async ([command, ...flags], cause) =>
  expect(await etabli([command, labFolder(), ...flags])).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  }),
);

test("an export has only what its variant needs, and does not replace a file that was edited", async () => {
  const lab = labFolder();
  const [out, main] = [join(lab, "out"), join(lab, "out/main.py")];
  const write = (...more) => etabli(["export", lab, "--variant", "bare", "--to", "python", "--out", out, ...more]);
  expect([(await write()).status, (await write()).status]).toEqual([0, 0]);
  expect(readdirSync(out)).toEqual(["main.py", "prompt.txt", "requirements.txt", "settings.json"]);
  expect(readFileSync(main, "utf8")).not.toMatch(/@if|@end|jsonschema|tool_loop/);
  writeFileSync(main, "mine");
  expect(await write()).toMatchObject({ status: 2, stderr: expect.stringContaining(main) });
  expect(readFileSync(main, "utf8")).toBe("mine");
  expect((await write("--force")).status).toBe(0);
  expect(readFileSync(main, "utf8")).toContain("def answer");
});

test("an export says what it cannot carry", async () => {
  const lab = labFolder();
  const { stderr } = await etabli(["export", lab, "--variant", "a", "--to", "python", "--out", join(lab, "out")]);
  expect(stderr).toMatch(
    /^note: The program really calls `list_all`.*\nnote: The program needs Établi on the computer, to run `add`.\nWrote/,
  );
});
