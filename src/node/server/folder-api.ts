import type { IncomingMessage, ServerResponse } from "node:http";
import { asList, asText, own, parseJson } from "../../core/base/json";
import { toProblem } from "../../core/base/problem";
import { checkLabSize } from "../../core/files/files";
import type { Change } from "../../core/files/merge";
import type { FolderLabs } from "./folder-labs";

async function changesIn(request: IncomingMessage): Promise<Change[]> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    // JSON's escapes can double a text.
    checkLabSize((size += chunk.length) / 2);
    chunks.push(chunk);
  }
  return asList(parseJson(Buffer.concat(chunks).toString())).map((change) => ({
    path: asText(own(change, "path")),
    text: own(change, "text") === null ? null : asText(own(change, "text")),
    over: asList(own(change, "over")).map(asText),
  }));
}

async function answerOf(labs: FolderLabs, request: IncomingMessage, url: URL): Promise<unknown> {
  const id = url.searchParams.get("id");
  if (url.pathname === "/api/labs") return labs.list(id);
  return request.method === "POST" ? labs.write(id ?? "", await changesIn(request)) : labs.read(id ?? "");
}

/** Answers `{value}` or `{problem}`. */
export async function answerFolder(
  labs: FolderLabs,
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
): Promise<void> {
  const answer = await answerOf(labs, request, url).then(
    (value) => ({ value }),
    (error: unknown) => ({ problem: toProblem(error) }),
  );
  response
    .writeHead(200, { "content-type": "application/json", "cache-control": "no-store" })
    .end(JSON.stringify(answer));
}
