import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import {
  converse,
  engineForTest,
  load,
  never,
  scriptedTarget,
  SEEDED,
  services,
  targetAt,
} from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { attempt } from "../base/problem";
import { lintVariant } from "../lint/lint";
import { oversizedSkills } from "../run/readiness";
import { chatRequest } from "../run/request";
import { budgetOf } from "../run/tokens";
import { parseSkill, skillPath } from "./skills";

const LAB = {
  "x.lab.yaml":
    "version: 1\ncases: c.jsonl\nvariants: [{ name: a, prompt: p, instructions: AGENTS.md, skills: s, schema: j, schemaInPrompt: true }]",
  "c.jsonl": '{"input": "a"}',
  p: "Prompt.\n",
  j: "{}",
  "AGENTS.md": "Do your best.\n",
  "s/refunds/SKILL.md":
    "---\r\nname: refunds\r\ndescription: Use when: money is owed\r\n---\r\nPay within six days.\r\n",
  "s/ships/SKILL.md": `---\nname: ships\ndescription: About ships.\n---\n${"word ".repeat(500)}`,
};

test("the model sees names and descriptions, and a body only once it asks", async () => {
  const [variant] = (await load(LAB)).variants;
  const { requests, results } = await converse(
    variant,
    inTurn(calls("load_skill", { name: "refunds" }), calls("load_skill", { name: "x" }), says({})),
  );
  expect(requests[0].messages[0].content).toMatch(
    /^Prompt\.\n\nDo your best\.\n\nWhen a request.*\n- refunds: Use when: money is owed\n- ships: About ships\.\n\nReply with JSON/,
  );
  expect(JSON.stringify(requests[0].messages)).not.toContain("six days");
  expect(results).toEqual(["Pay within six days.", expect.stringMatching(/^error: .*"refunds","ships"/)]);

  const saved = async (messages) =>
    (await budgetOf(scriptedTarget(), variant, chatRequest(variant, "", messages, "step"), null, never)).savedBySkills
      .tokens;
  const [before, after] = [await saved(requests[0].messages), await saved(requests[1].messages)];
  expect(before).toBeGreaterThan(200);
  expect(before).toBeLessThan(300);
  expect(after).toBeLessThan(before);
  expect(await lintVariant(variant, null, services.validator)).toMatchObject([
    { part: "instructions", problem: { code: "stock-wish" } },
  ]);
});

const LONG = "Step. ".repeat(2000).trim();
const PUBLISHED = {
  ...LAB,
  "s/ships/SKILL.md": `---\nname: ships\ndescription: About ships.\n---\n${LONG}`,
  "s/ships/references/ports.md": LONG,
  "s/broken/SKILL.md": "No header.",
};

test("a skill is loaded whole, and the model can read its other files and no others", async () => {
  const [variant] = (await load(PUBLISHED)).variants;
  const files = ["", "./references/ports.md", "../refunds/SKILL.md", "constructor"];
  const reply = { calls: files.map((file) => ["load_skill", { name: "ships", file }]) };
  const { results } = await converse(variant, inTurn(reply, says({})));
  const refusal = expect.stringMatching(/^error: no file named .* Files: references\/ports\.md$/);
  expect(results).toEqual([
    expect.stringMatching(/^(Step\.\s){2000}\n.*references\/ports\.md$/),
    LONG,
    refusal,
    refusal,
  ]);
});

test("skills with no other files are offered as they always were", async () =>
  expect((await load(LAB)).variants[0].tools[0].parameters).toEqual({
    type: "object",
    properties: { name: { type: "string", enum: ["refunds", "ships"], description: "The skill's name" } },
    required: ["name"],
  }));

test("a skill that cannot be read is left out, and one that cannot fit the context is warned of", async () => {
  const { variants, warnings } = await load({
    ...PUBLISHED,
    "s/refunds/SKILL.md": PUBLISHED["s/ships/SKILL.md"].replace("ships", "refunds") + LONG + LONG,
    "s/ships/SKILL.md": "---\nname: ships\ndescription: Shipping.\n---\nShort.",
  });
  expect(warnings).toContainEqual(
    expect.objectContaining({ code: "skill-left-out", at: { file: "s/broken/SKILL.md", line: 1 } }),
  );
  const target = await targetAt((await engineForTest()).url);
  expect(await oversizedSkills(variants[0], target, never)).toMatchObject([{ name: "refunds", contextSize: 4096 }]);
});

test("a skill that is only for people is not offered, and the warning says why", async () => {
  const skill = (name, flag) =>
    `---\nname: ${name}\ndescription: Two words\ndisable-model-invocation: ${flag}\n---\nBody`;
  const { variants, warnings } = await load({
    "x.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a", skills: "s" }] },
    "c.json": [{ input: "Hello", contains: "a" }],
    "s/deploy/SKILL.md": skill("deploy", true),
    "s/tea/SKILL.md": skill("tea", false),
  });
  expect(variants[0].tools[0].parameters.properties.name.enum).toEqual(["tea"]);
  expect(warnings).toMatchObject([{ code: "skill-not-for-models", at: { file: "s/deploy/SKILL.md", line: 4 } }]);
});

test.each([
  ["My skill", "my-skill/SKILL.md"],
  ["Thé.md", "the/SKILL.md"],
  ["Возврат товара", "возврат-товара/SKILL.md"],
  ["Refunds/returns", "refunds-returns/SKILL.md"],
  ["tea/coffee", "tea-coffee/SKILL.md"],
  ["React/Node.js", "react-node-js/SKILL.md"],
  ["чай/SKILL.md", "чай/SKILL.md"],
  ["tea/notes.md", "tea/notes.md"],
])("a skill named %s goes to %s", (typed, path) => expect(skillPath(typed, ["tea/SKILL.md"])).toBe(path));

test.each([
  ["Just text", "skill-no-header", 1],
  ["---\nname: a\n---\nBody", "missing-key", 1],
  ["---\nname: a\ndescription: [\n---\nBody", "yaml-syntax", 4],
  ["---\ndescription: Two words\nname: My_Skill\n---\nBody", "skill-name", 3],
  ["---\nname: a\ndescription: Refunds\n---\nBody", "skill-description", 3],
  ["---\nname: a\ndescription: Two words\n---\n", "skill-empty", 5],
])("a skill is linted %#", (text, code, line) => {
  const { value, problem } = attempt(() => parseSkill("a/SKILL.md", text));
  expect(problem ?? value.warnings[0]).toMatchObject({ code, at: { line } });
});

test("any skill that is written out is read back", () => {
  const text = fc.array(fc.constantFrom("a", ": ", "\n", "---", "#", '"', " ")).map((parts) => `x${parts.join("")}x`);
  fc.assert(
    fc.property(text, text, (description, body) => {
      const written = `---\n${stringify({ name: "a", description })}---\n${body}\n`;
      expect(parseSkill("a/SKILL.md", written).skill).toEqual({ name: "a", description, body });
    }),
    SEEDED,
  );
});
