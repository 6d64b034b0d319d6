import { compileFunction } from "node:vm";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { SEEDED } from "../../../tests/support/core.js";
import { rewordedBy } from "../../../tests/support/paste.js";
import { pastesOf } from "./paste";

const handler = () => ({ content: [] });

async function listed(register) {
  const [server, client] = [new McpServer({ name: "s", version: "1" }), new Client({ name: "c", version: "1" })];
  register(server, z, handler);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  return (await client.listTools().finally(() => client.close())).tools;
}

const inputSchema = z.object({
  title: z
    .string()
    .min(1)
    .regex(/^\w\/"/)
    .describe("Theirs"),
  "class-2": z.enum(["a", 'b"']).default("a"),
  days: z.number().int().min(1).optional(),
  rate: z.number().gt(0).nullable(),
  due: z.iso.date(),
  to: z.strictObject({ mail: z.email(), tags: z.array(z.boolean()).max(3) }),
  extra: z.record(z.string(), z.literal([1, 2])),
});
const text = fc.oneof(fc.string({ unit: "binary" }), fc.constant('"""\\n `${x}` */ \'é\u2028\r\n  more'));

test("pasted into a server on the TypeScript SDK, the code lists what the variant sent", async () => {
  const tools = await listed((server) => {
    server.registerTool("look.up", { description: "Old", inputSchema, annotations: { readOnlyHint: true } }, handler);
    server.registerTool("drop", { description: "Drops", inputSchema: z.object({}) }, handler);
  });
  const pastes = fc.asyncProperty(text, text, async (description, ofParameter) => {
    const parameters = { title: ofParameter, "class-2": ofParameter, days: "Days", to: "Whom" };
    const wording = { look_up: { description, parameters }, drop: { name: "remove" } };
    const view = rewordedBy(wording, "node", tools);
    const [{ code, renamed }] = pastesOf(view);
    const after = await listed(compileFunction(code, ["server", "z", "handler"]));
    expect([after.map(({ name }) => name), renamed]).toEqual([["look.up", "remove"], ["drop"]]);
    const sent = ({ read }) => read.variant.tools.map(({ runner: _runner, original: _original, ...tool }) => tool);
    expect(sent(rewordedBy({}, "node", after))).toEqual(sent(view));
  });
  await fc.assert(pastes, { ...SEEDED, numRuns: 20 });
});

test("the command gives the language, and only a change of wording gives code", () => {
  const tools = ["find", "lend", "drop"].map((name) => ({ name, description: "Old", inputSchema: {} }));
  const wording = { find: { description: "Finds a book." }, lend: { result: "Done." }, drop: { hidden: true } };
  const [{ code, hidden }] = pastesOf(rewordedBy(wording, "python3", tools));
  expect([code.split("\n\n\n"), hidden]).toEqual([
    ['@mcp.tool()\ndef find():\n    """Finds a book."""\n    ...'],
    ["drop"],
  ]);
  expect(pastesOf(rewordedBy({ lend: wording.lend }, "python3", tools))).toEqual([]);
});
