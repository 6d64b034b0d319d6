// Puts one of our MCP servers on stdio, or on a port of this machine.
import { once } from "node:events";
import { createServer } from "node:http";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { systemCode } from "./folder";
import { EXIT, ExitError } from "./terminal";

export async function serveMcp(what: string, make: () => McpServer, port: number | undefined): Promise<void> {
  if (port === undefined) return void serveStdio(make);

  const handle = toNodeHandler(createMcpHandler(make));
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (guards.every((allows) => allows(request, response))) void handle(request, response);
  }).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    throw new ExitError(EXIT.usage, `Port ${port} cannot be used (${systemCode(error)}).`);
  });
  const address = server.address();
  process.stdout.write(
    `The ${what} are at http://127.0.0.1:${typeof address === "object" ? address?.port : port}/mcp\n`,
  );
}
