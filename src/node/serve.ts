import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { constants } from "node:os";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import { ISOLATION } from "../core/base/isolation";
import { parseAddress } from "../core/engines/address";
import { BRIDGE_PATH, TOKEN_HEADER, type Served } from "../core/lab/share/served";
import { acceptSocket } from "./bridge";
import { systemCode } from "./folder";
import { answerFolder } from "./folder-api";
import { FolderLabs } from "./folder-labs";
import { isOwnHost, isOwnPage } from "./guard";
import { OWN_COMMAND } from "./own-command";
import { EXIT, ExitError, STOP_SIGNALS, tell } from "./terminal";
import sirv from "sirv";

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

interface Serving {
  engine?: string;
  labs?: FolderLabs;
  /** Where the servers of a lab that the page was handed are to run. */
  labFolder?: string;
}

function handler({ engine, labs }: Serving, token: string): RequestListener {
  const pageFolder = fileURLToPath(new URL(PAGE_FOLDER, import.meta.url));
  // `dev` looks files up on each request, so a rebuild needs no restart.
  const files = sirv(pageFolder, { dev: true, etag: true });
  const served: Served = {
    token,
    engine: engine ?? null,
    command: OWN_COMMAND,
    folder: labs ? { path: labs.root, prefix: labs.prefix } : null,
  };
  const meta = `<meta name="etabli" content="${encodeURIComponent(JSON.stringify(served))}">`;
  return (request, response) => {
    if (!isOwnHost(request)) return void response.writeHead(403).end("Unknown host");
    const path = request.url?.split("?", 1)[0] ?? "/";
    response.setHeader(
      "content-security-policy",
      path.startsWith("/assets/validator.worker") ? VALIDATOR_POLICY : PAGE_POLICY,
    );
    response.setHeaders(new Map(Object.entries(ISOLATION)));
    response.setHeader("x-content-type-options", "nosniff");
    if (path.startsWith("/api/")) {
      if (!isOwnPage(request, request.headers[TOKEN_HEADER], token))
        return void response.writeHead(403).end("Unknown caller");
      if (!labs) return void response.writeHead(404).end("No folder is served");
      return void answerFolder(labs, request, response, new URL(request.url ?? "", "http://localhost"));
    }
    if (path !== "/" && path !== "/index.html") return files(request, response);
    const html = readFileSync(`${pageFolder}index.html`, "utf8").replace("</head>", () => `${meta}</head>`);
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" }).end(html);
  };
}

function openBrowser(url: string): void {
  const opener = process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer.exe" : "xdg-open";
  // With no desktop, the printed address is enough.
  spawn(opener, [url], { stdio: "ignore", detached: true })
    .on("error", () => undefined)
    .unref();
}

export async function servePage(port: number, serving: Serving = {}): Promise<{ url: string; close: () => void }> {
  const token = randomBytes(32).toString("hex");
  const server = createServer(handler(serving, token)).listen(port, "127.0.0.1");
  const bridged = new Set<Duplex>();
  server.on("upgrade", (request, stream, head) => {
    stream.on("error", () => stream.destroy());
    // A browser can put nothing in a socket's headers but its protocol.
    if (request.url !== BRIDGE_PATH || !isOwnPage(request, request.headers["sec-websocket-protocol"], token))
      return void stream.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    bridged.add(stream.on("close", () => bridged.delete(stream)));
    acceptSocket(request, stream, head, (id) => (id === null ? serving.labFolder : serving.labs?.folderOf(id)));
  });
  function close(): void {
    server.close().closeAllConnections();
    for (const stream of bridged) stream.destroy();
  }
  await once(server, "listening").catch((error: unknown) => {
    // Moving to another port unasked would look like lost work, since the browser stores labs per address.
    const advice = `If Établi is already running, open http://127.0.0.1:${port}/. Otherwise choose another with --port; the browser keeps labs per port.`;
    throw new ExitError(EXIT.usage, `Port ${port} cannot be used (${systemCode(error)}). ${advice}`);
  });
  const address = server.address();
  const url = `http://127.0.0.1:${typeof address === "object" && address ? address.port : port}/`;
  return { url, close };
}

export async function serveCommand(folder: string | undefined, { engine, port, open }: ServeFlags): Promise<number> {
  if (engine !== undefined) parseAddress(engine);
  if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new ExitError(EXIT.usage, `${folder} is neither a folder nor a command. See etabli --help.`);
  const labs = folder === undefined ? undefined : new FolderLabs(folder);
  const titles = labs?.labs().map(({ title }) => title);
  // Handled, a signal waits for a save that has begun. A server's launcher then leaves the exit to us.
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
  const { url } = await servePage(port, { engine, labs });
  process.stdout.write(`Établi is at ${url}\n`);
  if (titles) tell(`Editing ${folder} in place: ${titles.join(", ") || "it has no lab yet"}.`);
  if (open) openBrowser(url);
  return EXIT.ok;
}
