// A server's trust sheet, as Markdown to keep or to send to its authors.
import { jsonText } from "../../core/base/json";
import { withoutHomes } from "../../core/edits/for-sharing";
import { withoutSecrets } from "../../core/edits/typed-secrets";
import { sourceLine, type ServerConfig } from "../../core/lab/server-config";
import { hiddenCharacters, revealed, type ServerTool } from "../../core/lab/server-listing";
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
    fenced(revealed(sourceLine(withoutSecrets(name, config)))),
    facts.join("\n"),
    ...(listing?.instructions ? [`## ${t.servers.tabs.instructions}`, fenced(revealed(listing.instructions))] : []),
    `## ${t.parts.tools}`,
    sheet.caveat,
    ...tools,
  ];
  return withoutHomes(`${blocks.join("\n\n")}\n`);
}

export function toolText(tool: ServerTool | undefined): string {
  if (!tool) return "";
  const { description, ...rest } = tool;
  return revealed(`${description}\n${jsonText(rest, 2)}\n`);
}
