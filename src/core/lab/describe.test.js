import { expect, test } from "vitest";
import { plainTask } from "../cases/task";
import { withStandIns } from "../edits/stand-ins";
import { sourceOf } from "../files/files";
import { conversationIn, openingMessages } from "../run/conversation";
import { describeTools } from "./describe";
import { readLab } from "./read-lab";
import { servedTools } from "./server-listing";
import { loadedSkill, skillsOf } from "./skills";
import { realTools } from "./variant";

const server = (name, ...tools) => ({
  name,
  listing: {
    tools: tools.map((tool) => ({ name: tool, description: "Theirs", parameters: { properties: { q: {} } } })),
  },
});

function offered(servers, wording) {
  const { tools, strangers } = describeTools(servedTools(servers, []), "d.json", JSON.stringify(wording));
  return { tools: Object.fromEntries(tools.map(({ name, description }) => [name, description])), strangers };
}

test.each([
  ["short", { find: { description: "Mine" }, drop: { hidden: true } }],
  ["long", { a_find: { description: "Mine" }, a_drop: { hidden: true } }],
])("wording under a tool's %s name follows it when another server takes that name, and leaves again", (_, wording) => {
  const [a, b] = [server("a", "find", "drop"), server("b", "find", "drop")];
  expect(offered([a], wording)).toEqual({ tools: { find: "Mine" }, strangers: [] });
  expect(offered([a, b], wording)).toEqual({
    tools: { a_find: "Mine", b_find: "Theirs", b_drop: "Theirs" },
    strangers: [],
  });
});

test("wording for a tool or a parameter that the server no longer has is listed, and the rest applies", () =>
  expect(
    offered([server("a", "find")], { gone: {}, find: { description: "Mine", parameters: { query: "Old" } } }),
  ).toMatchObject({
    tools: { find: "Mine" },
    strangers: [{ name: "gone" }, { tool: "find", name: "query", known: ["q"] }],
  }));

const served = (name, readOnly, parameters = { properties: {} }) => ({ name, description: name, parameters, readOnly });
const TREE = { type: "object", $ref: "#/$defs/Node", $defs: { Node: { properties: { label: { type: "string" } } } } };
const LISTINGS = new Map([
  ["desk", { tools: [served("find", true, TREE), served("lend", false), served("drop", false)] }],
  ["shop", { tools: [served("buy", false)] }],
]);

const labOf = (files, variants = "{ name: a, servers: [desk], describe: d.yaml, skills: s }") => ({
  manifest: "x.lab.yaml",
  files: new Map(
    Object.entries({
      "x.lab.yaml": `version: 1\nmcpServers: { desk: { command: x }, shop: { command: y } }\nvariants: [${variants}]`,
      "s/tips/SKILL.md": "---\nname: tips\ndescription: For tips\n---\nTip.",
      "s/tips/more.md": "More.",
      ...files,
    }),
  ),
});
const viewOf = ({ files, manifest }) => readLab(sourceOf(files), manifest, LISTINGS);
const describedBy = (text) => viewOf(labOf({ "d.yaml": text })).variants[0];

test("two tools can swap names, and earlier calls are sent under the names that the model sees", () => {
  const { variant } = describedBy("find: { name: lend }\nlend: { name: find }").read;
  expect(variant.tools.slice(0, 2)).toMatchObject([
    { name: "lend", original: "find", runner: { tool: "find" } },
    { name: "find", original: "lend", runner: { tool: "lend" } },
  ]);
  const calling = (name) => [
    { role: "assistant", content: "", calls: [{ id: "1", name, arguments: "{}" }] },
    { role: "tool", content: "Yes", callId: "1", name },
  ];
  const shown = { ...variant, examples: calling("find") };
  const sent = openingMessages(shown, { ...plainTask("Hi"), history: calling("lend") });
  expect(sent.slice(1, -1)).toEqual([...calling("lend"), ...calling("find")]);
  expect(conversationIn(sent, shown).slice(0, -1)).toEqual(calling("lend"));
});

test.each([
  ["find: {}\nlend:\n  name: find", { code: "duplicate-name", name: "find", at: { line: 3 } }],
  ["find: { name: x }\nlend: { name: x }", { code: "duplicate-name", name: "x", at: { line: 1 } }],
  ["find:\n  name: find a book", { code: "wrong-kind", kind: "tool-name", at: { file: "d.yaml", line: 2 } }],
  ["lend:\n  result: 3", { code: "wrong-kind", key: "result", at: { line: 2 } }],
  ["load_skill:\n  result: No", { code: "unknown-key", key: "result", at: { line: 2 } }],
])("%j is an error at its line", (text, problem) => expect(describedBy(text).problem).toMatchObject(problem));

test("a tool's own name changes nothing", () =>
  expect(describedBy("find: { name: find }").read.hash).toBe(describedBy("").read.hash));

test("once the skills' tool is renamed, nothing names the old one", () => {
  const { variant } = describedBy("load_skill: { name: read_guide }").read;
  for (const text of [openingMessages(variant, plainTask(""))[0].content, loadedSkill(skillsOf(variant.tools)[0])])
    expect(text.match(/call \w+/g)).toEqual(["call read_guide"]);
  expect(variant.withheld).toBeUndefined();
});

test("a stand-in needs no approval, and the real tool is kept aside", () => {
  const { variant } = describedBy("lend: { name: check_out, result: '' }\ndrop: { hidden: true }").read;
  expect(variant.tools[1]).toMatchObject({ name: "check_out", runner: { kind: "result", text: "" }, confirm: false });
  expect(variant.withheld.map(({ name, runner }) => [name, runner.kind])).toEqual([
    ["lend", "mcp"],
    ["drop", "mcp"],
  ]);
  expect(realTools(variant)[1]).toMatchObject({ name: "check_out", runner: { tool: "lend" }, confirm: true });
});

test("a parameter behind a root $ref is reworded where it is, in this variant alone", () => {
  const { variant, warnings } = describedBy("find: { parameters: { label: Mine } }").read;
  const reworded = { Node: { properties: { label: { type: "string", description: "Mine" } } } };
  expect([variant.tools[0].parameters, warnings]).toEqual([{ ...TREE, $defs: reworded }, []]);
  expect(JSON.stringify(TREE)).not.toContain("Mine");
});

test("one edit stands in for what a server may write, in each variant that has it and in no other", () => {
  const lab = labOf(
    { "d.yaml": "lend: { name: check_out }\ndrop: { result: Gone }\n" },
    "{ name: a, servers: [desk, shop] }, { name: b, servers: [desk], describe: d.yaml }, { name: c, servers: [shop], describe: d.yaml }",
  );
  const after = withStandIns(lab, viewOf(lab), "desk", ["lend", "drop"]);
  const runners = viewOf(after).variants.map(({ read }) =>
    read.variant.tools.map(({ name, runner }) => `${name} ${runner.text ?? runner.kind}`),
  );
  expect(runners).toEqual([
    ["find mcp", "lend Done.", "drop Done.", "buy mcp"],
    ["find mcp", "check_out Done.", "drop Gone"],
    ["buy mcp"],
  ]);
  expect(after.files.get("d.yaml")).toBe(lab.files.get("d.yaml"));
  expect(withStandIns(after, viewOf(after), "desk", ["lend", "drop"])).toBe(after);
});
