import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { parseAddress } from "../core/engines/address";
import { systemCode } from "./folder";
import { EXIT, ExitError } from "./terminal";

export interface ServeFlags {
  engine?: string;
  port: number;
  open: boolean;
}

// The build puts this module in dist/node/.
const PAGE_FOLDER = "../";

const PAGE_POLICY = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  // An engine may be anywhere that the user says.
  "connect-src 'self' blob: http: https:",
  "frame-ancestors 'none'",
].join("; ");
// Ajv compiles schemas to code. A worker obeys its own header, so only this one may, and it can reach nothing.
const VALIDATOR_POLICY = "default-src 'none'; script-src 'self' 'unsafe-eval'";

function pageHandler(engine: string | undefined): (request: IncomingMessage, response: ServerResponse) => void {
  const folder = fileURLToPath(new URL(PAGE_FOLDER, import.meta.url));
  // `dev` looks files up on each request, so a rebuild needs no restart.
  const files = sirv(folder, { dev: true, etag: true });
  const hint = engine === undefined ? "" : `<meta name="etabli-engine" content="${encodeURIComponent(engine)}">`;
  return (request, response) => {
    const path = request.url?.split("?", 1)[0] ?? "/";
    // A site that points its own name at 127.0.0.1 would otherwise count as this origin.
    if (!/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(request.headers.host ?? ""))
      return void response.writeHead(403).end("Unknown host");
    response.setHeader(
      "content-security-policy",
      path.startsWith("/assets/validator.worker") ? VALIDATOR_POLICY : PAGE_POLICY,
    );
    response.setHeader("x-content-type-options", "nosniff");
    if (path !== "/" && path !== "/index.html") return files(request, response);
    const html = readFileSync(`${folder}index.html`, "utf8").replace("</head>", () => `${hint}</head>`);
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", "cache-control": "no-cache" }).end(html);
  };
}

function openBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer.exe" : "xdg-open";
  // With no desktop, the printed address is enough.
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}

export async function servePage(port: number, engine: string | undefined): Promise<{ url: string; close: () => void }> {
  const server = createServer(pageHandler(engine)).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    // Moving to another port unasked would look like lost work, since the browser stores labs per address.
    const advice = `If Établi is already running, open http://127.0.0.1:${port}/. Otherwise choose another with --port; the browser keeps labs per port.`;
    throw new ExitError(EXIT.usage, `Port ${port} cannot be used (${systemCode(error)}). ${advice}`);
  });
  const address = server.address();
  const url = `http://127.0.0.1:${typeof address === "object" && address ? address.port : port}/`;
  return { url, close: () => server.close().closeAllConnections() };
}

export async function serveCommand({ engine, port, open }: ServeFlags): Promise<number> {
  if (engine !== undefined) parseAddress(engine);
  const { url } = await servePage(port, engine);
  process.stdout.write(`Établi is at ${url}\n`);
  if (open) openBrowser(url);
  return EXIT.ok;
}
