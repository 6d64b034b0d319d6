import {
  isJSONRPCRequest,
  parseJSONRPCMessage,
  type JSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { jsonText } from "../base/json";
import { attempt } from "../base/problem";
import type { Command } from "../lab/server-config";
import { withDigitsKept } from "./long-integers";
import type { Frame, Platform, Process, ProcessEvent } from "./platform";

const TAIL = 1500;

interface Listener {
  onFrame: (frame: Frame) => void;
  onEnd: () => void;
  redact: (text: string) => string;
}

/** The SDK's transport over a process, wherever that runs. It keeps what is needed to say why the process failed. */
export class ProcessTransport implements Transport {
  // The SDK knows stdio by these two, and only then falls back when its probe gets no answer.
  readonly pid = null;
  readonly stderr = null;
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;

  end: Extract<ProcessEvent, { type: "failed" | "exit" }> | null = null;
  stderrTail = "";
  noise = "";
  /** Noise that swallowed a message, having been printed with no line break before it. */
  isGarbled = false;
  /** `initialize` went out before the question about the newer protocol had its answer. */
  hasOvertaken = false;
  private awaitedProbe: string | number | undefined;
  private process: Process | undefined;
  private readonly redact: (text: string) => string;
  private readonly launch: () => Process;
  private readonly onFrame: (frame: Frame) => void;
  private readonly onEnd: () => void;

  constructor(platform: Platform, command: Command, { onFrame, onEnd, redact }: Listener) {
    this.redact = redact;
    this.launch = () => platform.launch(command, (event) => this.receive(event));
    this.onFrame = onFrame;
    this.onEnd = onEnd;
  }

  private receive(event: ProcessEvent): void {
    if (!("text" in event)) {
      this.end = event;
      this.onEnd();
      return this.onclose?.();
    }
    const { type, text } = event;
    if (type === "stderr") {
      this.stderrTail = this.redact(this.stderrTail + text).slice(-TAIL);
      return this.onFrame({ kind: "stderr", text });
    }
    const message = attempt(() => parseJSONRPCMessage(JSON.parse(withDigitsKept(text)))).value;
    if (message && "id" in message && message.id === this.awaitedProbe) this.awaitedProbe = undefined;
    if (message) return this.onmessage?.(message);
    if (text.trim() === "") return;
    this.noise = this.redact(text).slice(0, 200);
    this.onFrame({ kind: "noise", text });
    // The reply that it hid would be awaited until the timeout.
    this.isGarbled ||= /^[^{]+\{.*"jsonrpc".*"(result|error)"|^[^{]+\{"(result|error)".*"jsonrpc"/s.test(text);
    if (this.isGarbled) void this.stop();
  }

  async start(): Promise<void> {
    this.process ??= this.launch();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.end) throw new Error("Connection closed");
    if (isJSONRPCRequest(message) && message.method === "server/discover") this.awaitedProbe = message.id;
    if (isJSONRPCRequest(message) && message.method === "initialize")
      this.hasOvertaken = this.awaitedProbe !== undefined;
    this.process?.send(jsonText(message));
  }

  /** The client lets go, and the process stays, so that another client may greet it. */
  async close(): Promise<void> {
    const { onclose } = this;
    this.onclose = this.onmessage = undefined;
    onclose?.();
  }

  async stop(): Promise<void> {
    await this.process?.stop();
  }
}
