import { sourceOf } from "../../src/core/files/files";
import { readLab } from "../../src/core/lab/read-lab";

/** A variant with this `describe` file, of a server that lists `listed`. */
export function rewordedBy(wording, command, listed) {
  const variants = [{ name: "a", servers: ["desk"], describe: "d.json" }];
  const files = new Map([
    ["x.lab.yaml", JSON.stringify({ version: 1, mcpServers: { desk: { command } }, variants })],
    ["d.json", JSON.stringify(wording)],
  ]);
  const tools = listed.map(({ name, description, inputSchema, annotations }) => ({
    name,
    description,
    parameters: inputSchema,
    readOnly: annotations?.readOnlyHint === true,
  }));
  return readLab(sourceOf(files), "x.lab.yaml", new Map([["desk", { tools }]])).variants[0];
}
