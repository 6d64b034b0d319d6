import { readFileSync } from "node:fs";
import fc from "fast-check";
import { join } from "shlex";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { SEEDED } from "../../../tests/support/core.js";
import { attempt } from "../base/problem";
import { sourceLine, withVariableValues } from "../lab/server-config";
import { importServers } from "./import-servers";
import { serverFrom } from "./server-entry";

const linesOf = (text) =>
  importServers(text)
    .map(({ name, entry }) => `${name}: ${sourceLine(serverFrom(name, entry))}`)
    .join("\n");
const fenced = (text, kind = "") => `\`\`\`${kind}\n${text}\n\`\`\`\n`;
const GIT = '{\n  "mcpServers": { "git": { "command": "uvx", "args": ["git"] } }\n}';

test.each([
  ['// Add this\n"git": { "command": "uvx", "args": ["git"] }, // and so on', "git: uvx git"],
  ['{ "mcpServers": {\n  ...\n  "git": { "command": "uvx git" }\n} }', "git: uvx git"],
  ['{"mcp": {"git": {"type": "local", "command": ["uvx", "git"], "environment": {"A": "b"}}}}', "git: A=b uvx git"],
  ['{"mcp": {"servers": {"web": {"httpUrl": "http://a.example"}}}}', "web: http://a.example"],
  ["mcpServers:\r\n  git:\r\n    command: uvx\r\n    args: [git]", "git: uvx git"],
  ["mcpServers:\n\u00a0\u00a0- name: git\n\u00a0\u00a0\u00a0\u00a0command: uvx", "git: uvx"],
  ["cd a\ncd /srv/desk\nuv run s.py", "server: cd /srv/desk && uv run s.py"],
  ["command: uv\nargs: [run, s.py]\ncwd: /srv/desk", "server: cd /srv/desk && uv run s.py"],
  [`Install:\n${fenced("pip install git\npython -m git", "sh")}Then add:\n${fenced(GIT, "json")}Done.`, "git: uvx git"],
  [`Add this to your settings:\n\n${GIT}\n\nThen restart.`, "git: uvx git"],
  [`\`\`\`json\n${GIT}`, "git: uvx git"],
  [
    fenced("git clone x\ncd desk\nnpm install && npm run build\nls\nnode dist/s.js # go"),
    "server: cd desk && node dist/s.js",
  ],
  ["$ npx -y @scope/files ~/notes 'a b'", 'server: npx -y @scope/files ${HOME}/notes "a b"'],
  ["`uvx git`", "server: uvx git"],
  ["export A=$B\nC=d uv --directory /srv run s.py", "server: A=${B} C=d uv --directory /srv run s.py"],
  ["cd ~/desk && .venv/bin/python -u s.py", "server: cd ${HOME}/desk && .venv/bin/python -u s.py"],
  [String.raw`py C:\desk\s.py`, String.raw`server: py "C:\\desk\\s.py"`],
  ["docker run -i \\\n  -e TOKEN \\\n  -v $(pwd):/d img", "server: TOKEN=${TOKEN} docker run -i -e TOKEN -v .:/d img"],
  ["claude mcp add -s user git -e A=b C=d -- uvx git -s x", "git: A=b C=d uvx git -s x"],
  [
    "claude mcp add git uvx git -t x\ncodex mcp add web --url http://a.example",
    "git: uvx git -t x\nweb: http://a.example",
  ],
  [
    'claude mcp add --transport http web http://a.example --header "Authorization: Bearer x"',
    'web: http://a.example "Authorization: Bearer ${WEB_TOKEN}"',
  ],
  [`claude mcp add-json git '{"command": "uvx"}'`, "git: uvx"],
  [`code --add-mcp '{"name": "git", "command": "uvx"}'`, "git: uvx"],
  [" https://a.example/mcp?v=1&w=2\n", "server: https://a.example/mcp?v=1&w=2"],
  ["localhost:8000/mcp", "server: http://localhost:8000/mcp"],
])("%j is read", (text, lines) => expect(linesOf(text)).toBe(lines));

test.each([
  ["no-servers", "Sort my customers' messages by urgency."],
  ["no-servers", "python is a snake"],
  ["no-servers", "npx is slow on my laptop"],
  ["no-servers", "docker run fails, why?"],
  ["no-servers", "node s.js\nMy printer is broken"],
  ["no-servers", "command,expected\nnpx x,ok"],
  ["no-servers", '"command","url"\n"a","b"'],
  ["no-servers", "https://a.example\nhttps://b.example"],
  ["no-servers", '{"command": "turn on the light", "expected": "on"}'],
  ["no-servers", '[{"url": "https://a.example"}]'],
  ["no-servers", "- url: https://a.example\n  label: shop"],
  ["no-servers", `Explain this:\n${fenced("print(1)", "python")}`],
  ["no-servers", "npm install x"],
  ["yaml-syntax", "mcpServers:\n  a: [\n"],
  ["json-syntax", fenced('{"mcpServers": ')],
  ["needs-shell", "node s.js | tee log"],
  ["server-sse", "claude mcp add --transport sse old http://a.example"],
])("%s is the answer to %j", (code, text) => expect(attempt(() => importServers(text)).problem?.code).toBe(code));

test.each(["filesystem", "everything"])("the whole README of the %s server gives that server", (name) => {
  const readme = readFileSync(`node_modules/@modelcontextprotocol/server-${name}/README.md`, "utf8");
  expect(importServers(readme).map((server) => server.name)).toEqual([name]);
});

test("a command is the same as JSON, as YAML and as a line, fenced or not", () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab1 -=/:"#@é'.split("")), maxLength: 8 });
  fc.assert(
    fc.property(fc.array(word), word, fc.boolean(), (words, value, isFenced) => {
      const given = { command: "npx", args: ["-y", "x", ...words], env: { MODE: value } };
      const line = `MODE=${join([value, "npx", ...given.args])}`;
      for (const text of [JSON.stringify(given), stringify({ servers: { s: given } }), line]) {
        const [{ entry, values }] = importServers(isFenced ? `Use:\n${fenced(text)}` : text);
        expect(withVariableValues("s", serverFrom("s", entry), values)).toMatchObject(given);
      }
    }),
    SEEDED,
  );
});
