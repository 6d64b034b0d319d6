// A server with no SDK, which would round long integers. Its tool gives its arguments back, as they were written.
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { setImmediate as tick } from "node:timers/promises";

const { FORM } = process.env;
const ECHO = `{"name": "echo", "inputSchema": {"type": "object", "properties": {"id": {"enum": [1234567890123456789]}}},
"outputSchema": {"type": "object", "properties": {"id": {"type": "integer"}}}}`;

function answer(line) {
  const { id, method } = JSON.parse(line);
  const args = /"arguments":(\{[^}]+\})/.exec(line)?.[1];
  const result = {
    initialize: `{"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": {"name": "plain", "version": "1"}}`,
    "tools/list": `{"tools": [${ECHO}]}`,
    "tools/call": `{"content": [{"type": "text", "text": "Found 1 é."}]${args ? `, "structuredContent":\n${args}` : ""}}`,
  }[method];
  const outcome = result ? `"result": ${result}` : '"error": {"code": -32601, "message": "Method not found"}';
  return id === undefined ? undefined : `{"jsonrpc": "2.0", "id": ${JSON.stringify(id)}, ${outcome}}`;
}

async function respond(request, response) {
  const message = request.method === "POST" && answer(await readText(request));
  if (!message) return response.writeHead(request.method === "POST" ? 202 : 405).end();
  if (FORM === "json") return response.writeHead(200, { "content-type": "application/json" }).end(message);
  response.writeHead(200, { "content-type": "text/event-stream" });
  // In pieces that cut numbers and letters, with a message of several lines, on a stream that stays open.
  for (const byte of Buffer.from(`id: 1700000000000000001\r\ndata: ${message.replaceAll("\n", "\r\ndata: ")}\r\n\r\n`))
    await tick(response.write(Buffer.of(byte)));
  return undefined;
}

if (FORM === "stdio")
  for await (const line of createInterface(process.stdin)) console.log(answer(line)?.replaceAll("\n", " ") ?? "");
else {
  const server = createServer((request, response) => void respond(request, response));
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
}
