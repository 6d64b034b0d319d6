// Puts one of our MCP servers on stdio, or on a port of this machine that only this user can use.
import { once } from "node:events";
import { createServer } from "node:http";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { systemCode } from "../host/folder";
import { EXIT, ExitError, tell } from "../host/terminal";
import { isSameSecret } from "./guard";
import { isOwnAccount, showsOwners } from "./same-account";
import { sign, userSecret } from "./token";

export async function serveMcp(what: string, make: () => McpServer, port: number | undefined): Promise<void> {
  if (port === undefined) return void serveStdio(make);

  const handle = toNodeHandler(createMcpHandler(make));
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer().listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    throw new ExitError(EXIT.usage, `Port ${port} cannot be used (${systemCode(error)}).`);
  });
  const address = server.address();
  const listening = typeof address === "object" && address ? address.port : port;
  const url = `http://127.0.0.1:${listening}/mcp`;
  const token = sign(userSecret(), url);
  server.on("request", (request, response) => {
    if (!guards.every((allows) => allows(request, response))) return;
    const given = new URLSearchParams(request.url?.split("?")[1]).get("token");
    if (isSameSecret(given, token) || isOwnAccount(request.socket)) void handle(request, response);
    else response.writeHead(403).end("Use the address with the token, which this server printed when it started.");
  });
  const withToken = `${url}?token=${token}`;
  const isTokenNeeded = !showsOwners(listening);
  process.stdout.write(`The ${what} are at ${isTokenNeeded ? withToken : url}\n`);
  if (!isTokenNeeded) tell(`Another account, or a container, needs ${withToken}`);
}
