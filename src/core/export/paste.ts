// A variant's wording of its servers' tools, as code to paste into each server.
import { asText } from "../base/json";
import { isReworded, offeredAs } from "../lab/describe";
import type { VariantView } from "../lab/read-lab";
import type { Tool } from "../lab/tools-file";
import { pythonImports, pythonTool } from "./paste-python";
import { typescriptTool } from "./paste-typescript";
import { isPython } from "./servers-folder";

export interface Paste {
  server: string;
  /** Empty if tools are only hidden. */
  code: string;
  /** By the names that they come with. */
  renamed: string[];
  hidden: string[];
}

/** None for a server whose tools are offered as they come. */
export function pastesOf({ spec, read }: VariantView): Paste[] {
  return spec.servers.flatMap(({ name: server, config }) => {
    const changed: Tool[] = [];
    const hidden: string[] = [];
    for (const tool of read?.provided ?? []) {
      const { runner, confirm } = tool;
      if (runner.kind !== "mcp" || runner.server !== server) continue;
      const offered = offeredAs(read!.variant.tools, tool.name);
      if (!offered) hidden.push(runner.tool);
      else if (isReworded(tool, offered))
        changed.push({ ...offered, confirm, name: offered.original ? offered.name : runner.tool });
    }
    // An address or a launcher does not tell the language, but the Python SDK's titles do.
    const isInPython =
      ("command" in config && isPython(config)) ||
      changed.some(({ parameters }) => asText(parameters.title).endsWith("Arguments"));
    const parts = changed.map(isInPython ? pythonTool : typescriptTool);
    const code =
      isInPython && parts.length > 0
        ? [pythonImports(parts.join()), ...parts].filter(Boolean).join("\n\n\n")
        : parts.join("\n\n");
    const renamed = changed.flatMap(({ original }) => original ?? []);
    return changed.length + hidden.length > 0 ? { server, code, renamed, hidden } : [];
  });
}
