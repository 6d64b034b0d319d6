// `etabli mcp`: a variant's own tools as an MCP server. Calls are checked and run as they are in a bench.
import { McpServer, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import PQueue from "p-queue";
import { version } from "../../../package.json";
import { asObject, jsonText, parseJson } from "../../core/base/json";
import { reasonIn } from "../../core/base/model-text";
import { slug } from "../../core/base/text";
import { failed, type ToolResult } from "../../core/base/tool-result";
import { realTools, type Variant } from "../../core/lab/variant";
import { faultsText } from "../../core/run/fault-text";
import { callFindings } from "../../core/run/findings/calls";
import { dispatcher } from "../../core/tools/dispatch";
import { isServable } from "../../core/tools/own-tools";
import { withLab } from "../host/open-lab";
import { services } from "../host/services";
import { EXIT, ExitError, tell } from "../host/terminal";
import { serveMcp } from "../server/serve-mcp";
import { oneVariant } from "./one-variant";

export interface McpFlags {
  variant: string;
  http?: number;
}

/** The scripts share one `state` for as long as the process lives, so calls take turns. */
function serverMaker(identity: string, { tools, notes, language }: Variant): () => McpServer {
  const dispatch = dispatcher(notes, services.sandbox);
  const turns = new PQueue({ concurrency: 1 });

  async function call(name: string, text: string, signal: AbortSignal): Promise<ToolResult> {
    const tool = tools.find((each) => each.name === name);
    const faults = await callFindings({ id: "", name, arguments: text }, 0, tools, services.validator);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, faultsText(faults, language));
    if (faults.length > 0) return failed(faultsText(faults, language), language);
    return turns.add(() => dispatch(tool, asObject(parseJson(text)), { signal, language }));
  }

  return () => {
    const made = new McpServer({ name: identity, version });
    // Below the SDK's own registry, which would check the arguments in other words than the variant was tuned with.
    const { server } = made;
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler("tools/list", () => ({
      tools: tools.map(({ name, description, parameters, runner, confirm }) => ({
        name,
        description,
        inputSchema: { ...JSON.parse(jsonText(parameters)), type: "object" },
        annotations: {
          readOnlyHint: !confirm && runner.kind !== "script",
          destructiveHint: confirm,
          openWorldHint: false,
        },
      })),
    }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
      const { ok, text, logs = [] } = await call(params.name, JSON.stringify(params.arguments ?? {}), mcpReq.signal);
      logs.forEach(tell);
      return { content: [{ type: "text", text: ok ? text : reasonIn(text) }], isError: !ok };
    });
    return made;
  };
}

export function mcpCommand(path: string, flags: McpFlags): Promise<void> {
  return withLab(path, async (disk) => {
    const { lab, variant } = await oneVariant(disk, flags.variant);
    const tools = realTools(variant).filter(isServable);
    const only = "Only a tool with `run`, `builtin` or `result` can be served.";
    if (tools.length === 0)
      throw new ExitError(EXIT.usage, `The variant "${variant.name}" has no tool to serve. ${only}`);
    const others = realTools(variant)
      .filter((tool) => !isServable(tool))
      .map(({ name }) => name);
    if (others.length > 0) tell(`warning: left out: ${others.join(", ")}. ${only}`);
    await serveMcp("tools", serverMaker(slug(lab.manifest!.title) || "lab", { ...variant, tools }), flags.http);
  });
}
