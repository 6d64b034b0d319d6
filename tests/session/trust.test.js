import { openTab } from "../support/session.js";
import { expect, test } from "vitest";

const manifest = (command) => ({
  version: 1,
  mcpServers: { s: { command } },
  variants: [{ name: "a", servers: ["s"] }],
});
const ERASE = { name: "erase", description: "Erases.", inputSchema: { type: "object" } };

test("a name that is given to another command has none of the first one's tools or approvals", async () => {
  const { session, type } = await openTab({ "lab.lab.yaml": manifest("first") });
  const toolNames = () => session.lab.view().variants[0].read.variant.tools.map(({ name }) => name);
  session.trust.decide("s", session.lab.view().manifest.servers.s, true);
  session.trust.change("s", { listing: { tools: [ERASE] }, always: [ERASE] });
  expect(toolNames()).toEqual(["erase"]);

  type("lab.lab.yaml", JSON.stringify(manifest("second")));
  await expect.poll(toolNames).toEqual([]);
  expect(session.trust.recordOf("s")).toEqual({});

  type("lab.lab.yaml", JSON.stringify(manifest("first")));
  await expect.poll(toolNames).toEqual(["erase"]);
});
