// A server's trust sheet, and a variant's rewording of its tools, as Markdown to keep or to send to its authors.
import { asObject, asText, jsonText, own } from "../../core/base/json";
import { sourceLine, type ServerConfig } from "../../core/lab/server-config";
import { hiddenCharacters, revealed, type ServerTool } from "../../core/lab/server-listing";
import type { Tool } from "../../core/lab/tools-file";
import { changedSinceAccepted, decisionOn, isAlways, type ServerRecord } from "../../core/mcp/trust";
import type { Words } from "../languages";
import { fenced, text } from "./markdown";

export function claimsOf({ readOnly, destructive, openWorld }: ServerTool, { servers: { claims } }: Words): string {
  return `${readOnly ? claims.reads : destructive ? claims.destroys : claims.adds}, ${openWorld ? claims.open : claims.closed}`;
}

export function decisionText(record: ServerRecord, config: ServerConfig, t: Words): string {
  const decision = decisionOn(record, config);
  return decision ? t.servers.decided(decision.isApproved, t.date(decision.time)) : t.servers.undecided;
}

export function trustSheet(name: string, config: ServerConfig, record: ServerRecord, t: Words): string {
  const { listing } = record;
  const changed = changedSinceAccepted(record);
  const { sheet } = t.servers;
  const tools = (listing?.tools ?? []).flatMap((tool) => [
    `### ${text(revealed(tool.name))}`,
    [
      `- ${sheet.claims}${t.colon}${claimsOf(tool, t)}`,
      `- ${sheet.calls}${t.colon}${tool.readOnly ? sheet.unasked : isAlways(record, tool) ? t.servers.always : sheet.asked}`,
      ...(changed.includes(tool) ? [`- **${sheet.changed}**`] : []),
      ...hiddenCharacters(tool).map((problem) => `- **${text(t.problem(problem))}**`),
    ].join("\n"),
    fenced(revealed(tool.description)),
    fenced(revealed(jsonText(tool.parameters))),
  ]);
  const facts = [
    `- ${sheet.version}${t.colon}${listing ? text(`${listing.identity} · MCP ${listing.revision}`) : "?"}`,
    `- ${sheet.decision}${t.colon}${decisionText(record, config, t)}`,
  ];
  const blocks = [
    `# ${text(sheet.title(name))}`,
    fenced(revealed(sourceLine(config))),
    facts.join("\n"),
    ...(listing?.instructions ? [`## ${t.servers.tabs.instructions}`, fenced(revealed(listing.instructions))] : []),
    `## ${t.parts.tools}`,
    sheet.caveat,
    ...tools,
  ];
  return `${blocks.join("\n\n")}\n`;
}

export const parameterText = (tool: Tool, name: string): string =>
  asText(own(own(tool.parameters.properties, name), "description"));

/** Empty if the variant offers the tools as they come. */
export function rewording(provided: readonly Tool[], offered: readonly Tool[], t: Words): string {
  const marked = (sign: string, lines: string) => lines.split("\n").map((line) => `${sign} ${line}`);
  const difference = (title: string, before: string, after: string) =>
    before === after ? [] : [title, fenced([...marked("-", before), ...marked("+", after)].join("\n"), "diff")];
  const blocks = provided.flatMap((tool) => {
    const { runner, name, description, parameters } = tool;
    const title = `## ${text(runner.kind === "mcp" ? `${runner.server} · ${runner.tool}` : name)}`;
    const ours = offered.find((other) => other.name === name);
    if (!ours) return [title, t.servers.isHidden];
    return [
      ...difference(title, description, ours.description),
      ...Object.keys(asObject(parameters.properties)).flatMap((key) =>
        difference(`${title} · ${text(key)}`, parameterText(tool, key), parameterText(ours, key)),
      ),
    ];
  });
  return blocks.map((block) => `${block}\n`).join("\n");
}

export function toolText(tool: ServerTool | undefined): string {
  if (!tool) return "";
  const { description, ...rest } = tool;
  return revealed(`${description}\n${jsonText(rest, 2)}\n`);
}
