import { expect, test } from "vitest";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { exportProgram } from "./program";
import { serverEntries } from "./servers";

function exported(language, { server, variant, tools, ...rest }) {
  const manifest = {
    version: 1,
    ...(rest["c.json"] && { cases: "c.json" }),
    ...(server && { mcpServers: { shop: server }, defaults: { servers: ["shop"] } }),
    variants: [{ name: "a", ...variant }],
  };
  const texts = Object.entries({ "x.lab.yaml": manifest, ...rest });
  const source = sourceOf(
    new Map(texts.map(([path, text]) => [path, typeof text === "string" ? text : JSON.stringify(text)])),
  );
  const lab = readLab(source, "x.lab.yaml", new Map(tools && [["shop", { tools }]]));
  const { files, caveats } = exportProgram(source, lab, lab.variants[0], language, ["etabli"]);
  const said = Object.fromEntries(caveats.map(({ code, names }) => [code, names]));
  return { files, said, json: (path) => JSON.parse(files.get(path)) };
}

test.each(["python", "typescript"])("in %s, a server's npm packages are installed with the program", (language) => {
  const { files, said, json } = exported(language, {
    server: { command: "node", args: ["main.js"], cwd: "shop" },
    "package.json": { scripts: { postinstall: "harm" }, devDependencies: { zod: "^3", vitest: "^4" } },
    "shop/package.json": { type: "module", dependencies: { ajv: "^6", mine: "file:../mine" } },
    "shop/main.js":
      'import fs from "fs";\nimport {\n  z,\n} from "zod/v3";\nimport "./more.js";\n// Bought from "acme".',
    "shop/more.js": 'import "node:os";\nexport const word = "plain";\nawait import("@some/kit/part");',
  });
  expect(json("package.json").workspaces).toEqual(["servers"]);
  expect(json("servers/package.json")).toEqual({ dependencies: { ajv: "^6", zod: "^3", "@some/kit": "latest" } });
  expect(json("servers/shop/package.json")).toEqual({ type: "module" });
  expect([...files.values()][0]).toContain("npm install");
  expect(said).toEqual({
    realData: ["shop"],
    serverFiles: ["shop"],
    unusableTools: ["shop"],
    unlistedPackages: ["@some/kit"],
    localPackages: ["mine"],
  });
});

test("a Python server keeps its own packages, and no key or unasked file goes with it", () => {
  const { files, said, json } = exported("python", {
    server: { command: ".venv/bin/python", args: ["s.py", "login.json"], env: { API_KEY: "hush" }, legacy: true },
    "s.py": "from mcp.server.fastmcp import FastMCP",
    "requirements.txt": "mcp<2\nkit @ git+https://me:hush$1@git.example/kit@v1\n",
    "login.json": "hush",
  });
  expect(files.get("servers/requirements.txt")).toBe("mcp<2\nkit @ git+https://git.example/kit@v1\n");
  expect([...files.values()].join()).not.toContain("hush");
  expect(files.get("main.py")).toContain("Do not activate .venv");
  expect(json("servers.json")).toMatchObject([{ legacy: true }]);
  expect(said).toEqual({
    realData: ["shop"],
    variables: ["API_KEY"],
    serverFiles: ["shop"],
    missingFiles: [".venv/bin/python", "login.json"],
    pythonServers: ["shop"],
    unusableTools: ["shop"],
    logins: ["requirements.txt"],
  });
});

test("the notes server gets its folder, even if the lab has no notes of its own", () => {
  const { files, said } = exported("typescript", {
    server: { command: "etabli", args: ["notes-server"], env: { NOTES_DIR: "pages" } },
    "pages/a.md": "A note.",
  });
  expect([files.get("servers/pages/a.md"), said]).toEqual(["A note.", { needsEtabli: ["shop"] }]);
});

test("each language says where it differs from the bench, and only for a variant that it concerns", () => {
  const lab = {
    variant: { schema: "s.json", constrain: true, repairs: 1, tools: "t.json", examples: "e.json" },
    "s.json": { properties: { not: { type: "string", pattern: "^(?=a)a$" } }, minProperties: 1 },
    "t.json": [{ name: "add", run: "add.js" }],
    "c.json": [
      {
        input: "And you?",
        history: [
          { role: "user", content: "Hi" },
          { role: "assistant", content: "Hi" },
        ],
        contains: "x",
      },
    ],
    "e.json": [
      { role: "user", content: "Add" },
      {
        role: "assistant",
        content: "",
        tool_calls: [{ id: "1", type: "function", function: { name: "add", arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: "1", content: "1" },
      { role: "assistant", content: "1" },
    ],
    "add.js": "export default () => 1;",
  };
  const both = { exampleCalls: ["a"], conversations: ["a"], repairs: ["a"], riskySchema: ["properties/not/pattern"] };
  expect(exported("python", lab).said).toEqual({ ...both, needsEtabli: ["add"], schemaWords: ["minProperties"] });
  expect(exported("typescript", lab).said).toEqual({ ...both, unsandboxed: ["add"] });
  expect(exported("python", {}).said).toEqual({});
});

test("a program keeps a tool's new name, stands in for nothing, and says when it acts on real data", () => {
  const lab = (readOnly) => ({
    server: { command: "shop" },
    tools: [{ name: "sell", description: "", parameters: {}, readOnly }],
    variant: { tools: "t.json", describe: "d.json" },
    "t.json": [{ name: "add", run: "add.js", confirm: true }],
    "add.js": "export default () => 1;",
    "d.json": { add: { name: "sum", result: "2" }, sell: { name: "sell_item", result: "Sold" } },
  });
  const { said, json } = exported("typescript", lab(false));
  expect(said).toMatchObject({ realData: ["shop"], standIns: ["sum", "sell_item"] });
  expect(json("tools.json")).toMatchObject([{ name: "sum", run: "tools/sum.mjs", confirm: true }]);
  expect(json("wording.json")).toEqual({ sell: { name: "sell_item" } });
  expect(exported("typescript", lab(true)).said.realData).toBeUndefined();
});

test("a server's entry has only the keys that a program knows", () => {
  const more = { legacy: false, reset: [{ tool: "empty", args: {} }] };
  const configs = [
    { command: "shop", args: [], env: {}, cwd: "" },
    { url: "http://127.0.0.1/mcp", headers: {} },
  ];
  const servers = configs.map((config) => ({ name: "shop", config: { ...config, ...more } }));
  expect(serverEntries({ servers }, ["etabli"]).map(Object.keys)).toEqual([
    ["name", "command", "args", "env", "cwd"],
    ["name", "url", "headers"],
  ]);
});
