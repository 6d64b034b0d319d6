// How the page reaches servers: by itself where CORS allows, and otherwise through the bridge.
import { fail, ProblemError, type Attempt } from "../../core/base/problem";
import { movedCommand, type Brought, type Gathered } from "../../core/edits/bring-server";
import { BRIDGE_PATH, type BridgeLab, type BridgeOpening, type RelayEvent } from "../../core/exchange/served";
import { withVariableValues, type Command, type ServerConfig, type Values } from "../../core/lab/server-config";
import { broughtFolder } from "../../core/lab/server-files";
import type { Copy, Platform, Process, ProcessEvent, Survey } from "../../core/mcp/platform";
import type { WatchEvent } from "../../core/watch/call";
import type { OpenLab } from "./browser-labs";
import { served } from "./command";
import { explainFailure } from "./explain-failure";
import { isInFolder } from "./folder-labs";

const WITHOUT_BODY = [101, 204, 205, 304];

function openSocket(opening: BridgeOpening): {
  socket: WebSocket;
  send: (text: string) => void;
  gone: () => Promise<void>;
} {
  const socket = new WebSocket(`ws://${location.host}${BRIDGE_PATH}`, served?.proof);
  socket.binaryType = "arraybuffer";
  const waiting = [JSON.stringify(opening)];
  socket.addEventListener("open", () => waiting.splice(0).forEach((text) => socket.send(text)));
  const closed = new Promise<void>((resolve) => socket.addEventListener("close", () => resolve()));
  function send(text: string): void {
    if (socket.readyState === WebSocket.CONNECTING) waiting.push(text);
    if (socket.readyState === WebSocket.OPEN) socket.send(text);
  }
  return { socket, send, gone: () => closed };
}

/** Resolves once the command has gone. */
export function followRelay(onEvent: (event: WatchEvent) => void, onOpen: () => void): Promise<void> {
  const { socket, gone } = openSocket({ watch: true });
  socket.addEventListener("open", onOpen);
  socket.addEventListener("message", ({ data }: MessageEvent<string>) => onEvent(JSON.parse(data)));
  return gone();
}

/** A socket that fails does not say why. The server's own page does. */
const bridgeGone = async () =>
  ({
    code: "server-gone",
    restarted: await fetch("/").then(
      () => true,
      () => false,
    ),
  }) as const;

const bridgeLab = ({ id, files }: OpenLab): BridgeLab => (isInFolder(id) ? { id } : { files: [...files] });

async function ask<T>(opening: BridgeOpening) {
  const { socket, ...rest } = openSocket(opening);
  const answer = await new Promise<Attempt<T> | undefined>((resolve) => {
    socket.addEventListener("message", ({ data }: MessageEvent<string>) => resolve(JSON.parse(data)));
    socket.addEventListener("close", () => resolve(undefined));
  });
  if (!answer) return fail(await bridgeGone());
  return answer.problem ? fail(answer.problem) : { ...rest, value: answer.value };
}

async function copy(lab: OpenLab): Promise<Copy> {
  const { value, send, gone } = await ask<string>({ copy: true, lab: bridgeLab(lab) });
  return {
    launch: (command, onEvent) => launch({ copy: value }, command, onEvent),
    remove() {
      send("null");
      return gone();
    },
  };
}

/** What `withBroughtServer` needs to bring a server into the lab. It changes nothing, and throws why it cannot. */
export async function bringServer(lab: OpenLab, name: string, config: ServerConfig, values: Values): Promise<Brought> {
  const filled = withVariableValues(name, config, values);
  if ("url" in config || "url" in filled) return fail({ code: "cannot-bring", why: "nothing", what: name });
  const { value } = await ask<Gathered>({ gather: filled, into: broughtFolder(name), lab: bridgeLab(lab) });
  return { files: value.files, leftOut: value.leftOut, command: movedCommand(config, filled, values, value) };
}

function launch(lab: BridgeLab | { copy: string }, command: Command, onEvent: (event: ProcessEvent) => void): Process {
  const { socket, send, gone } = openSocket({ launch: command, lab });
  let hasEnded = false;
  socket.addEventListener("message", ({ data }: MessageEvent<string>) => {
    const event: ProcessEvent = JSON.parse(data);
    hasEnded = !("text" in event);
    onEvent(event);
  });
  void gone().then(async () => hasEnded || onEvent({ type: "failed", problem: await bridgeGone() }));
  return {
    send,
    stop() {
      send("null");
      return gone();
    },
  };
}

function relayedFetch(
  url: string | URL,
  { method = "GET", headers, body, redirect = "follow", signal }: RequestInit = {},
): Promise<Response> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const opening = {
      url: String(url),
      method,
      headers: [...new Headers(headers)],
      body: typeof body === "string" ? body : null,
      redirect,
    };
    const { socket } = openSocket(opening);
    const leave = () => socket.close();
    let wasOpen = false;
    let isWhole = false;
    signal?.addEventListener("abort", leave);
    socket.addEventListener("open", () => (wasOpen = true));
    const stream = new ReadableStream<Uint8Array>({
      cancel() {
        isWhole = true;
        leave();
      },
      start(controller) {
        socket.addEventListener("message", ({ data }: MessageEvent<string | ArrayBuffer>) => {
          if (isWhole) return;
          if (typeof data !== "string") return controller.enqueue(new Uint8Array(data));
          const event: RelayEvent = JSON.parse(data);
          isWhole = event.type === "end";
          if (event.type === "end") controller.close();
          else resolve(new Response(WITHOUT_BODY.includes(event.status) ? null : stream, event));
        });
        async function failure(code: string): Promise<unknown> {
          if (signal?.aborted) return signal.reason;
          return wasOpen
            ? new TypeError("The connection was cut", { cause: { code } })
            : new ProblemError(await bridgeGone());
        }
        socket.addEventListener("close", ({ reason }) => {
          signal?.removeEventListener("abort", leave);
          if (!isWhole) void failure(reason).then((error) => [controller.error(error), reject(error)]);
        });
      },
    });
  });
}

export const platformFor = (lab: OpenLab): Platform => ({
  launch: (command, onEvent) => launch(bridgeLab(lab), command, onEvent),
  copy: () => copy(lab),
  survey: async (command) => (await ask<Survey>({ survey: command, lab: bridgeLab(lab) })).value,
  routes: [
    { via: "http", fetch: (url, init) => fetch(url, init) },
    ...(served ? [{ via: "bridge" as const, fetch: relayedFetch }] : []),
  ],
  refusesOrigin: async (url) => !served && (await explainFailure(url, "")).code === "origin-refused",
});
