// Relays between the page and MCP servers that a browser cannot reach. It knows nothing of MCP, and decides nothing.
import { randomUUID } from "node:crypto";
import { realpathSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer, type RawData, type WebSocket } from "ws";
import { LIMITS } from "../../core/base/limits";
import { fail, toProblem } from "../../core/base/problem";
import type { BridgeLab, BridgeOpening, RelayEvent } from "../../core/exchange/served";
import type { Command } from "../../core/lab/server-config";
import { networkCause, type Copy, type Launch, type ProcessEvent } from "../../core/mcp/platform";
import { gatherServer } from "../host/gather-server";
import { copyOfFiles, platformIn } from "../host/platform";
import type { Watch } from "./watch";

/** The folder of a lab on disk, by its id. */
export type FolderOf = (id: string | null) => string | undefined;

const copies = new Map<string, Copy>();
const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 * LIMITS.labBytes });

const textOf = (data: RawData): string => (Buffer.isBuffer(data) ? data.toString() : "");

/** Resolves once the process has ended. `early` is what the page sent before it could start. */
function relayProcess(socket: WebSocket, launch: Launch, command: Command, early: RawData[]): Promise<void> {
  return new Promise((ended) => {
    const child = launch(command, (event) => {
      socket.send(JSON.stringify(event));
      if (!("text" in event)) ended();
    });
    const pass = (data: RawData) => (textOf(data) === "null" ? void child.stop() : child.send(textOf(data)));
    early.forEach(pass);
    socket.removeAllListeners("message").on("message", pass);
    socket.on("close", () => void child.stop());
    if (socket.readyState !== socket.OPEN) void child.stop();
  });
}

async function relayLab(
  socket: WebSocket,
  opening: Extract<BridgeOpening, { lab: unknown }>,
  folderOf: FolderOf,
): Promise<void> {
  const early: RawData[] = [];
  socket.on("message", (data) => early.push(data));
  const released = new Promise((resolve) => socket.once("message", resolve).once("close", resolve));
  const answer = (value: unknown) => socket.send(JSON.stringify({ value }));
  let copy: Copy | undefined;
  async function open(lab: BridgeLab) {
    const folder = folderOf("id" in lab ? lab.id : null);
    if (folder) return { ...platformIn(folder), folder };
    const made = (copy = await copyOfFiles("files" in lab ? lab.files : []));
    return { ...platformIn(made.path), launch: made.launch, copy: async () => made, folder: made.path };
  }
  const id = randomUUID();
  try {
    if ("launch" in opening) {
      const { lab } = opening;
      const place =
        "copy" in lab ? (copies.get(lab.copy) ?? fail({ code: "copy-failed", detail: "ENOENT" })) : await open(lab);
      return await relayProcess(socket, place.launch, opening.launch, early);
    }
    const lab = await open(opening.lab);
    if ("survey" in opening) return answer(await lab.survey(opening.survey));
    if ("gather" in opening) return answer(gatherServer(realpathSync.native(lab.folder), opening.gather, opening.into));
    copies.set(id, (copy = await lab.copy()));
    answer(id);
    await released;
  } catch (error) {
    socket.send(JSON.stringify({ type: "failed", problem: toProblem(error) } satisfies ProcessEvent));
  } finally {
    copies.delete(id);
    await copy?.remove();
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

interface Reach {
  folderOf: FolderOf;
  watch?: Watch;
}

async function relay(socket: WebSocket, first: RawData, { folderOf, watch }: Reach): Promise<void> {
  const opening: BridgeOpening = JSON.parse(textOf(first));
  if ("watch" in opening) {
    if (!watch) return socket.close();
    const leave = watch.follow((event) => socket.send(JSON.stringify(event)));
    return void socket.on("close", leave);
  }
  await ("lab" in opening ? relayLab(socket, opening, folderOf) : relayRequest(socket, opening));
  socket.close();
}

/** One socket for each process or request: streams over HTTP would use up the browser's six connections. */
export function acceptSocket(request: IncomingMessage, stream: Duplex, head: Buffer, reach: Reach): void {
  sockets.handleUpgrade(request, stream, head, (socket) => {
    socket.on("error", () => socket.terminate());
    socket.once(
      "message",
      (first) =>
        void relay(socket, first, reach).catch((error: unknown) =>
          socket.close(1011, networkCause(error).slice(0, 100)),
        ),
    );
  });
}
