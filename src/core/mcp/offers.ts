// What a server has, read so that one odd item costs only itself.
import {
  isJSONRPCRequest,
  isJSONRPCResultResponse,
  specTypeSchemas,
  UriTemplate,
  type Client,
  type JSONRPCMessage,
  type Tool as SdkTool,
} from "@modelcontextprotocol/client";
import { asObject, asText, own, parseJson, type Json } from "../base/json";
import { attempt, type Problem } from "../base/problem";
import type { Listing, ServerTool } from "../lab/server-listing";
import type { Validator } from "../schema/validator";

const toolOf = ({ name, description = "", inputSchema, annotations = {} }: SdkTool): ServerTool => ({
  name,
  description,
  parameters: asObject(parseJson(JSON.stringify(inputSchema))),
  readOnly: annotations.readOnlyHint === true,
  destructive: annotations.readOnlyHint !== true && annotations.destructiveHint !== false,
  openWorld: annotations.openWorldHint !== false,
});

function protocolFault(tool: Json): Problem | undefined {
  const [issue] = specTypeSchemas.Tool["~standard"].validate(tool).issues ?? [];
  if (!issue) return undefined;
  const path = (issue.path ?? []).map((part) => String(typeof part === "object" ? part.key : part));
  return { code: "schema-invalid", detail: `${path.join(".")}: ${issue.message}` };
}

/**
 * The SDK refuses a whole list for one tool that breaks the protocol, so such tools are taken out on their way to it.
 * So are the schemas of results: it would refuse a result that breaks one, although the tool has run.
 */
export function toolSieve() {
  const asked = new Set<string | number>();
  const odd = new Map<string, Problem>();
  const outputSchemas = new Map<string, Json | undefined>();
  function sift(message: JSONRPCMessage): void {
    if (isJSONRPCRequest(message) && message.method === "tools/list") {
      if (message.params?.cursor === undefined) odd.clear();
      asked.add(message.id);
    }
    if (!isJSONRPCResultResponse(message) || !asked.delete(message.id) || !Array.isArray(message.result.tools)) return;
    message.result.tools = message.result.tools.filter((tool: Json) => {
      const name = asText(own(tool, "name")) || "?";
      outputSchemas.set(name, own(tool, "outputSchema"));
      delete asObject(tool).outputSchema;
      const fault = protocolFault(tool);
      if (fault) odd.set(name, fault);
      return !fault;
    });
  }
  return { sift, odd, outputSchemas };
}

export async function readOffers(
  client: Client,
  timeout: number,
  odd: ReadonlyMap<string, Problem>,
  validator: Validator,
): Promise<Pick<Listing, "tools" | "leftOut" | "resources" | "prompts">> {
  const offers = client.getServerCapabilities() ?? {};
  const options = { timeout, cacheMode: "refresh" as const };
  // A server may claim resources and have no templates. Only its tools are needed.
  const optional = () => undefined;
  const listed = offers.tools ? (await client.listTools(undefined, options)).tools.map(toolOf) : [];
  const [resources, templates, prompts] = await Promise.all([
    offers.resources && client.listResources(undefined, options).catch(optional),
    offers.resources && client.listResourceTemplates(undefined, options).catch(optional),
    offers.prompts && client.listPrompts(undefined, options).catch(optional),
  ]);
  const tools: ServerTool[] = [];
  const leftOut = [...odd].map(([tool, cause]) => ({ tool, cause }));
  for (const tool of listed) {
    const fault = await validator.check(tool.parameters);
    if (fault) leftOut.push({ tool: tool.name, cause: fault.problem });
    else tools.push(tool);
  }
  return {
    tools,
    leftOut,
    resources: [
      ...(templates?.resourceTemplates ?? []).map(({ uriTemplate: uri, name, description = "" }) => ({
        uri,
        name,
        description,
        variables: attempt(() => new UriTemplate(uri).variableNames).value ?? [],
      })),
      ...(resources?.resources ?? []).map(({ uri, name, description = "" }) => ({
        uri,
        name,
        description,
        variables: [],
      })),
    ],
    prompts: (prompts?.prompts ?? []).map(({ name, description = "", arguments: given = [] }) => ({
      name,
      description,
      arguments: given.map((each) => ({
        name: each.name,
        description: each.description ?? "",
        required: each.required ?? false,
      })),
    })),
  };
}
