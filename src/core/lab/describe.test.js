import { expect, test } from "vitest";
import { describeTools } from "./describe";
import { servedTools } from "./server-listing";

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
