// Relays between the page and MCP servers that a browser cannot reach. It knows nothing of MCP, and decides nothing.
import { mkdtempSync, rmSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { WebSocketServer, type RawData, type WebSocket } from "ws";
import { LIMITS } from "../../core/base/limits";
import { toProblem } from "../../core/base/problem";
import type { BridgeOpening, RelayEvent } from "../../core/exchange/served";
import { labPath } from "../../core/files/files";
import { networkCause, type ProcessEvent } from "../../core/mcp/platform";
import { saveFile } from "../host/folder";
import { launch } from "../host/launch";

/** The folder of a lab on disk, by its id. */
export type FolderOf = (id: string | null) => string | undefined;

const scratchFolders = new Set<string>();
const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 * LIMITS.labBytes });

function removeScratch(folder: string): void {
  if (scratchFolders.delete(folder)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
process.on("exit", () => scratchFolders.forEach(removeScratch));

const textOf = (data: RawData): string => (Buffer.isBuffer(data) ? data.toString() : "");

function relayProcess(
  socket: WebSocket,
  { launch: command, lab }: Extract<BridgeOpening, { launch: unknown }>,
  folderOf: FolderOf,
): void {
  let folder = folderOf("id" in lab ? lab.id : null) ?? "";
  function onEvent(event: ProcessEvent): void {
    socket.send(JSON.stringify(event));
    if ("text" in event) return;
    removeScratch(folder);
    socket.close();
  }
  try {
    if (folder === "") {
      scratchFolders.add((folder = mkdtempSync(join(tmpdir(), "etabli-lab-"))));
      for (const [path, text] of "files" in lab ? lab.files : []) saveFile(folder, labPath(path), text);
    }
    const child = launch(folder, command, onEvent);
    socket.on("message", (data) => (textOf(data) === "null" ? void child.stop() : child.send(textOf(data))));
    socket.on("close", () => void child.stop());
  } catch (error) {
    onEvent({ type: "failed", problem: toProblem(error) });
  }
}

async function relayRequest(
  socket: WebSocket,
  { url, ...init }: Extract<BridgeOpening, { url: string }>,
): Promise<void> {
  const send = (event: RelayEvent) => socket.send(JSON.stringify(event));
  const left = new AbortController();
  socket.on("close", () => left.abort());
  const response = await fetch(url, { ...init, signal: left.signal });
  send({ type: "head", status: response.status, headers: [...response.headers] });
  // Waiting for each chunk to leave keeps a fast server from filling our memory.
  const write = (chunk: Uint8Array) => new Promise<void>((sent) => socket.send(chunk, () => sent()));
  await response.body?.pipeTo(new WritableStream({ write }));
  send({ type: "end" });
}

async function relay(socket: WebSocket, first: RawData, folderOf: FolderOf): Promise<void> {
  const opening: BridgeOpening = JSON.parse(textOf(first));
  if ("launch" in opening) return relayProcess(socket, opening, folderOf);
  await relayRequest(socket, opening);
  socket.close();
}

/** One socket for each process or request: streams over HTTP would use up the browser's six connections. */
export function acceptSocket(request: IncomingMessage, stream: Duplex, head: Buffer, folderOf: FolderOf): void {
  sockets.handleUpgrade(request, stream, head, (socket) => {
    socket.on("error", () => socket.terminate());
    socket.once(
      "message",
      (first) =>
        void relay(socket, first, folderOf).catch((error: unknown) =>
          socket.close(1011, networkCause(error).slice(0, 100)),
        ),
    );
  });
}
