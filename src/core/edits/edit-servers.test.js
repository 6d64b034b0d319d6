import { expect, test } from "vitest";
import { filesOf } from "../../../tests/support/core.js";
import { attempt } from "../base/problem";
import { manifestOf, manifestText } from "../lab/lab-files";
import { withPastedServers, withServer, writtenServers } from "./edit-servers";
import { editedServer, importServers } from "./import-servers";

const labOf = (text) => ({ manifest: "x.lab.yaml", files: filesOf({ "x.lab.yaml": `version: 1\n${text}` }) });
const pasted = (lab, text) => withPastedServers(lab, importServers(text, undefined, writtenServers(lab)));
const offers = (lab) => manifestOf(lab).variants.map(({ servers }) => servers.map(({ name }) => name));
const DESK = labOf(`mcpServers:
  desk:
    command: python # Mine.
    args: [old.py]
    env: { MODE: test }
    reset: [{ tool: clear }]
variants: [{ name: a }, { name: b, servers: [desk], describe: better.yaml }]
`);

test("one pasted server is offered to every variant, and a whole list to none", () => {
  const lab = labOf("variants: [{ name: a }, { name: b }]\n");
  expect(offers(pasted(lab, '"s": {"command": "x"}'))).toEqual([["s"], ["s"]]);
  expect(offers(pasted(lab, '"s": {"command": "x"}, "t": {"command": "y"}'))).toEqual([[], []]);
});

test("a server that is pasted again is replaced, and keeps its reset, its variants and its comments", () => {
  expect(manifestText(pasted(DESK, '"desk": {"command": "python", "args": ["new.py"], "disabled": false}'))).toBe(
    manifestText(DESK)
      .replace("    env: { MODE: test }\n", "")
      .replace(/\s\[old\.py\]/, " [new.py]"),
  );
});

test("an address has no name, so it replaces only itself", () => {
  const urls = ["http://a.example/mcp", "http://b.example/mcp", "http://a.example/mcp"];
  expect(writtenServers(urls.reduce(pasted, labOf("variants: [{ name: a }]\n")))).toEqual({
    server: { url: urls[0] },
    "server-2": { url: urls[1] },
  });
});

test("an edit can take a key away, and a new secret takes no variable that is in use", () => {
  const text = '{"command": "x", "args": ["--api-key", "hush"], "env": {"API_KEY": "${API_KEY}"}, "legacy": true}';
  const { entry, values } = editedServer("desk", text);
  expect(values).toEqual({ API_KEY_2: "hush" });
  expect(writtenServers(withServer(DESK, "desk", entry)).desk).toEqual(
    JSON.parse(text.replace("hush", "${API_KEY_2}")),
  );
});

test("an edit keeps a reset, without its secrets", () => {
  const reset = [
    { command: "wipe", args: ["--token", "hush"] },
    { tool: "clear", args: { password: "psst", all: true } },
  ];
  expect(editedServer("desk", JSON.stringify({ command: "x", reset })).entry.reset).toEqual([
    { command: "wipe", args: ["--token", "${TOKEN}"] },
    { tool: "clear", args: { password: "${PASSWORD}", all: true } },
  ]);
});

test.each([
  ["json-syntax", '{"command": '],
  ["unknown-key", '{"command": "x", "rest": []}'],
  ["exclusive-keys", '{"command": "x", "url": "http://a.example"}'],
])("an edit is refused with %s", (code, text) =>
  expect(attempt(() => editedServer("desk", text)).problem.code).toBe(code),
);

test("a disabled server is kept, and offered to no variant", () => {
  const lab = pasted(DESK, '"off": {"command": "x", "disabled": true}');
  expect([Object.keys(writtenServers(lab)), offers(lab)]).toEqual([["desk", "off"], offers(DESK)]);
  expect(offers(pasted(DESK, '"desk": {"command": "x", "enabled": false}'))).toEqual([[], []]);
});
