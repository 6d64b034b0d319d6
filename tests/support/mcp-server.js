// A server on the official SDK, with a tool for each thing that a host must handle. `FAULT` makes it misbehave.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const { FAULT, PIDS, WORDING = "Counts up.", HTTP, INSTRUCTIONS, ONLY, NAMES, TELL } = process.env;
const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
let count = 0;

function make() {
  const server = new McpServer({ name: "fixture", version: "1.2.3" }, { instructions: INSTRUCTIONS });
  const tool = (name, run, { properties = {}, ...more } = {}) =>
    (!ONLY || ONLY.split(",").includes(name)) &&
    server.registerTool(
      name,
      {
        description: "For tests.",
        inputSchema: fromJsonSchema({ type: "object", properties }),
        annotations: { readOnlyHint: true },
        ...more,
      },
      run,
    );
  tool("count", () => text(++count), { description: WORDING, annotations: {} });
  tool("pid", () => text(process.pid));
  tool("env", () => text(JSON.stringify(process.env)));
  tool("écho.text", ({ said }) => text(said), { properties: { said: { type: "string", "x-mcp-header": "Said" } } });
  tool("refuse", () => ({ ...text("no such thing"), isError: true }));
  tool("structured", () => ({ content: [], structuredContent: { items: [] } }));
  tool("print", () => process.stdout.write("debug") && text("hidden by the noise"));
  tool("flood", () => text("a".repeat(11 * 2 ** 20)));
  tool("grow", () => tool("grown", () => text("new")) && text("done"));
  tool("die", () => process.stderr.write("out of memory\n", () => process.exit(7)) && new Promise(() => undefined));
  tool("hang", () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
  tool("ask", (_, { mcpReq }) => {
    const requestedSchema = {
      type: "object",
      properties: { size: { type: "integer", minimum: 1 } },
      required: ["size"],
    };
    const answer = mcpReq.inputResponses?.size;
    if (answer) return text(JSON.stringify(answer));
    return inputRequired({ inputRequests: { size: inputRequired.elicit({ message: "What size?", requestedSchema }) } });
  });
  tool("wait", async (_, { mcpReq }) => {
    mcpReq.signal.addEventListener("abort", () => console.error("cancelled"));
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1, total: 2, message: "half way" };
    await mcpReq.notify({ method: "notifications/progress", params });
    return text(await sleep(60_000, "late", { ref: false }));
  });
  for (const name of NAMES?.split(",") ?? []) tool(name, () => text(name));
  if (TELL) {
    const spelt = [TELL, JSON.stringify(TELL), encodeURIComponent(TELL)].join(" ");
    const content = [
      { type: "resource", resource: { uri: "file:///a", text: spelt } },
      { type: "resource", resource: { uri: "file:///b", blob: "AAAA" } },
      { type: "resource_link", name: "more", uri: `file:///${encodeURIComponent(TELL)}` },
      { type: "image", mimeType: "image/png", data: "AAAAAA==" },
    ];
    const properties = { what: { type: "string", description: spelt } };
    tool("tell", () => ({ content, structuredContent: { TELL } }), { description: spelt, properties });
    tool("complain", () => ({ ...text(spelt), isError: true }));
    tool("ramble", () => text(`x${"😀".repeat(2100)}`));
  }
  return server;
}

if (PIDS) {
  // A helper that ignores polite requests to stop, as a wrapper's real server may.
  const helper = spawn(process.execPath, ["-e", "process.on('SIGTERM', () => {}); setInterval(() => {}, 1000)"], {
    stdio: "ignore",
  });
  appendFileSync(PIDS, `${process.pid}\n${helper.pid}\n`);
}
if (FAULT === "stuck") {
  console.error("Installing 3 packages");
  await sleep(600_000);
}
if (TELL && !HTTP) for (const stream of [process.stdout, process.stderr]) stream.write(`Started with ${TELL}\n`);
if (FAULT === "banner") console.log("Server ready!");
if (FAULT === "shy") process.stdin.on("data", (data) => String(data).includes("server/discover") && process.exit(1));

if (HTTP) {
  const handle = toNodeHandler(createMcpHandler(make));
  const server = createServer((request, response) => {
    if (HTTP === "cors")
      for (const what of ["origin", "headers", "methods"]) response.setHeader(`access-control-allow-${what}`, "*");
    if (request.method === "OPTIONS") response.writeHead(204).end();
    else if (HTTP === "key" && request.headers.authorization !== "Bearer open-sesame")
      response.writeHead(401).end("Who are you?");
    else void handle(request, response);
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else serveStdio(make, { legacy: FAULT === "modern" ? "reject" : "serve" });
