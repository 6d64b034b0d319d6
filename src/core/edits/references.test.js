import { expect, test } from "vitest";
import { filesOf, load } from "../../../tests/support/core.js";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { removeFile, removeVariant, renameFile, renameVariant } from "./references";

const TALK = [
  { role: "user", content: "Hi" },
  { role: "assistant", content: "Hello" },
];
const FILES = {
  "x.lab.yaml": `version: 1
cases: c.csv
guide: g.md
mcpServers: { own: { command: node, args: [server.mjs] } }
defaults: { schema: s.json }
variants:
  - { name: a, prompt: a.txt, examples: talk.json, tools: t.yaml }
  - { name: b, prompt: b.txt }
`,
  "c.csv": "input,history,contains\nHi,talk.json,x\n",
  "g.md": "See [a](#variant=a) and [its prompt](#view=files&file=a.txt).",
  "s.json": { type: "object" },
  "a.txt": "A",
  "b.txt": "B",
  "talk.json": TALK,
  "t.yaml": "- { name: one, description: One., run: one.js }\n",
  "one.js": "export default () => 1;",
  "server.mjs": "",
};
const LAB = { manifest: "x.lab.yaml", files: filesOf(FILES) };

test("deleting a variant takes only the files that nothing else uses", () => {
  const { files } = removeVariant(LAB, "a");
  expect(Object.keys(FILES).filter((path) => !files.has(path))).toEqual(["a.txt", "t.yaml", "one.js"]);
});

test.each(Object.keys(FILES).slice(1))("renaming %s leaves no mention of it, and the lab still reads", async (path) => {
  const { files } = renameFile(LAB, path, `moved/new.${path.split(".").at(-1)}`);
  expect([...files].filter(([, text]) => text.includes(path))).toEqual([]);
  expect((await load(Object.fromEntries(files))).cases[0].history).toHaveLength(2);
});

test("renaming a variant follows it in the guide", () => {
  expect(renameVariant(LAB, "a", "first one").files.get("g.md")).toContain("[a](#variant=first%20one)");
});

test.each([
  ["server.mjs", 'import { x } from "./lib/a.mjs";', "lib/a.mjs", 'export * from "../lib/b.mjs";', "lib/b.mjs"],
  ["server.py", "from lib import a", "lib/a.py", "from .b import x", "lib/b.py"],
])("a file that %s imports through another is part of the variant", (entry, first, middle, second, last) => {
  const manifest = `version: 1\nmcpServers: { own: { command: run, args: [${entry}] } }\nvariants: [{ name: a, servers: [own] }]`;
  const listings = new Map([
    ["own", { tools: [{ name: "t", description: "", parameters: { type: "object" }, readOnly: true }] }],
  ]);
  const hashWith = (text) =>
    readLab(
      sourceOf(filesOf({ "x.lab.yaml": manifest, [entry]: first, [middle]: second, [last]: text })),
      "x.lab.yaml",
      listings,
    ).variants[0].read.hash;
  expect(hashWith("x = 1")).not.toBe(hashWith("x = 2"));
});

const SKILLED = {
  manifest: "x.lab.yaml",
  files: filesOf({
    "x.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a, skills: skills }]\n",
    "c.csv": "input,contains\nHi,Hello\n",
    "skills/refund/SKILL.md": "---\r\nname: refund\r\ndescription: Gives money back.\r\n---\r\nRead forms/a.md.",
    "skills/refund/forms/a.md": "The form.",
    "skills/refunds/SKILL.md": "---\nname: refunds\ndescription: Another skill.\n---\nGo.",
  }),
};
const skillPaths = ({ files }) =>
  [...files.keys()].filter((path) => path.startsWith("skills/")).toSorted((a, b) => (a < b ? -1 : 1));

test("a skill is renamed, or deleted, with its other files", () => {
  const renamed = renameFile(SKILLED, "skills/refund/SKILL.md", "skills/repay/SKILL.md");
  expect(skillPaths(renamed)).toEqual(["skills/refunds/SKILL.md", "skills/repay/SKILL.md", "skills/repay/forms/a.md"]);
  expect(renamed.files.get("skills/repay/SKILL.md")).toMatch(/^---\r\nname: repay\r\n/);
  expect(renameFile(renamed, "skills/repay/SKILL.md", "skills/refund/SKILL.md")).toEqual(SKILLED);
  expect(skillPaths(removeFile(SKILLED, "skills/refund/SKILL.md"))).toEqual(["skills/refunds/SKILL.md"]);
});

test("a skill's file is not moved over another", () => {
  const files = new Map(SKILLED.files).set("skills/repay/forms/a.md", "Mine.");
  expect(() => renameFile({ ...SKILLED, files }, "skills/refund/SKILL.md", "skills/repay/SKILL.md")).toThrow(
    "file-name-taken",
  );
});
