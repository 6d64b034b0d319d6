import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { constants } from "node:os";
import type { Duplex } from "node:stream";
import { fileURLToPath } from "node:url";
import { ISOLATION } from "../../core/base/isolation";
import { parseAddress, type Address } from "../../core/engines/address";
import { SLOW_MS } from "../../core/engines/probe";
import { BRIDGE_PATH, PROOF_HEADER, TOKEN_FRAGMENT, type Served } from "../../core/exchange/served";
import { systemCode } from "../host/folder";
import { explainFailure, httpFetch } from "../host/http-fetch";
import { checkWritable } from "../host/output";
import { OWN_COMMAND } from "../host/own-command";
import { warnOnce } from "../host/progress";
import { EXIT, ExitError, STOP_SIGNALS, tell } from "../host/terminal";
import { acceptSocket, type FolderOf } from "./bridge";
import { answerFolder } from "./folder-api";
import { FolderLabs } from "./folder-labs";
import { isOwnHost, isOwnPage, isSameSecret } from "./guard";
import { openBrowser } from "./open-browser";
import { refuse, RELAY_PATH, relayCall, tokenIn } from "./relay";
import { randomText, sign, userSecret } from "./token";
import { openWatch, type Watch } from "./watch";
import sirv from "sirv";

export interface ServeFlags {
  engine?: string;
  port: number;
  open: boolean;
  isWatching?: boolean;
  log?: string;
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

const WRONG_ADDRESS =
  "This is not the address of Établi's relay. Use the whole of the one that `etabli watch` printed.";
const NOT_WATCHING =
  "This is Établi's page. To watch a program, start `etabli watch --engine URL`, and use the address that it prints.";

interface Serving {
  engine?: string;
  labs?: FolderLabs;
  /** Where the servers of a lab that the page was handed are to run. */
  labFolder?: string;
  /** What the token is made from. Without one, it is new at each start. */
  secret?: string;
  watch?: Watch;
}

/** Short enough to copy from a projector, where it will be seen. */
const RELAY_TOKEN_LENGTH = 20;

function handler({ engine, labs, watch }: Serving, challenge: string, proof: string, relay: string): RequestListener {
  const pageFolder = fileURLToPath(new URL(PAGE_FOLDER, import.meta.url));
  // `dev` looks files up on each request, so a rebuild needs no restart.
  const files = sirv(pageFolder, { dev: true, etag: true });
  const served: Served = {
    engine: engine ?? null,
    command: OWN_COMMAND,
    folder: labs ? { path: labs.root, prefix: labs.prefix } : null,
    relay: watch ? relay : null,
  };
  const meta = `<meta name="etabli" content="${challenge}">`;
  return (request, response) => {
    if (!isOwnHost(request)) return void response.writeHead(403).end("Unknown host");
    const path = request.url?.split("?", 1)[0] ?? "/";
    if (watch && path.startsWith(RELAY_PATH) && isSameSecret(tokenIn(request), relay.slice(-RELAY_TOKEN_LENGTH)))
      return relayCall(request, response, watch);
    if (path.startsWith(RELAY_PATH) || /^\/(v1\/|api\/chat$|chat\/completions$)/.test(path))
      return refuse(response, 403, watch ? WRONG_ADDRESS : NOT_WATCHING);
    response.setHeader(
      "content-security-policy",
      path.startsWith("/assets/validator.worker") ? VALIDATOR_POLICY : PAGE_POLICY,
    );
    response.setHeaders(new Map(Object.entries(ISOLATION)));
    response.setHeader("x-content-type-options", "nosniff");
    if (path.startsWith("/api/")) {
      if (!isOwnPage(request, request.headers[PROOF_HEADER], proof))
        return void response.writeHead(403).end("Unknown caller");
      if (path === "/api/served")
        return void response
          .writeHead(200, { "content-type": "application/json", "cache-control": "no-store" })
          .end(JSON.stringify(served));
      if (!labs) return void response.writeHead(404).end("No folder is served");
      return void answerFolder(labs, request, response, new URL(request.url ?? "", "http://localhost"));
    }
    if (path !== "/" && path !== "/index.html") return files(request, response);
    const html = readFileSync(`${pageFolder}index.html`, "utf8").replace("</head>", () => `${meta}</head>`);
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" }).end(html);
  };
}

/** `url` has the token, in the part that a browser sends to no server. */
export async function servePage(
  port: number,
  serving: Serving = {},
): Promise<{ url: string; root: string; relay: string; close: () => void }> {
  // Longer than a client keeps a connection, so that it never sends a call into one that is being closed.
  const server = createServer({ keepAliveTimeout: 600_000 }).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: unknown) => {
    // Moving to another port unasked would look like lost work, since the browser stores labs per address.
    const advice = `If Établi is already running, open the address that it printed. Otherwise choose another with --port; the browser keeps labs per port.`;
    throw new ExitError(EXIT.usage, `Port ${port} cannot be used (${systemCode(error)}). ${advice}`);
  });
  const address = server.address();
  const root = `http://127.0.0.1:${typeof address === "object" && address ? address.port : port}/`;
  const token = sign(serving.secret ?? randomText(), root);
  const challenge = randomText();
  const proof = sign(token, challenge);
  // The same at each start, since it is written into a program. It tells nothing of the page's, and serves one engine.
  const relay =
    new URL(RELAY_PATH, root).href + sign(token, `relay ${serving.watch?.address.openai}`).slice(0, RELAY_TOKEN_LENGTH);
  server.on("request", handler(serving, challenge, proof, relay));
  const bridged = new Set<Duplex>();
  server.on("upgrade", (request, stream, head) => {
    stream.on("error", () => stream.destroy());
    // A browser can put nothing in a socket's headers but its protocol.
    if (request.url !== BRIDGE_PATH || !isOwnPage(request, request.headers["sec-websocket-protocol"], proof))
      return void stream.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    bridged.add(stream.on("close", () => bridged.delete(stream)));
    const folderOf: FolderOf = (id) => (id === null ? serving.labFolder : serving.labs?.folderOf(id));
    acceptSocket(request, stream, head, { folderOf, watch: serving.watch });
  });
  function close(): void {
    server.close().closeAllConnections();
    for (const stream of bridged) stream.destroy();
  }
  return { url: root + TOKEN_FRAGMENT + token, root, relay, close };
}

function tellHowToWatch(relay: string, engine: string): void {
  process.stdout.write(`OPENAI_BASE_URL=${relay}/v1\n`);
  tell("Start your program with that variable. If it gives a base_url of its own, change that line to:");
  tell(`  OpenAI(base_url="${relay}/v1", api_key="none")`);
  tell(`For Ollama's own client, set OLLAMA_HOST=${relay}`);
  tell(`The calls go on to ${engine}. Ctrl+C stops the relay.`);
}

/** Any answer will do, even a refusal for lack of a key. */
async function warnIfAway({ root, openai }: Address): Promise<void> {
  const signal = AbortSignal.timeout(SLOW_MS);
  await httpFetch(`${openai}/models`, { headers: {}, signal })
    .then((response) => response.text())
    .catch(async (error: unknown) => signal.aborted || warnOnce(await explainFailure(root, error)));
}

export async function serveCommand(folder: string | undefined, flags: ServeFlags): Promise<number> {
  const { engine, port, open, isWatching, log } = flags;
  const address = engine === undefined ? undefined : parseAddress(engine);
  if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new ExitError(EXIT.usage, `${folder} is neither a folder nor a command. See etabli --help.`);
  if (log !== undefined) checkWritable(log);
  const labs = folder === undefined ? undefined : new FolderLabs(folder);
  const titles = labs?.labs().map(({ title }) => title);
  // Handled, a signal waits for a save that has begun. A server's launcher then leaves the exit to us.
  for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(128 + constants.signals[signal]));
  const watch = isWatching ? openWatch(address!, log) : undefined;
  const { url, root, relay } = await servePage(port, { engine, labs, secret: userSecret(), watch });
  // This terminal may be on a projector, and the page's token opens more than the relay does.
  const isShown = !watch || !open;
  process.stdout.write(`Établi is at ${isShown ? url : root}\n`);
  if (watch) tellHowToWatch(relay, address!.root);
  if (!isShown) tell("If no browser opens, add --no-open, which prints a link to the page.");
  if (titles) tell(`Editing ${folder} in place: ${titles.join(", ") || "it has no lab yet"}.`);
  if (open) openBrowser(url);
  if (watch) await warnIfAway(watch.address);
  return EXIT.ok;
}
