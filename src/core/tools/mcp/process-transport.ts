import { parseJSONRPCMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { attempt } from "../../base/problem";
import type { Command } from "../../lab/server-config";
import type { Frame, Platform, Process, ProcessEvent } from "./platform";

const TAIL = 1500;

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
  private process: Process | undefined;
  private readonly redact: (text: string) => string;
  private readonly launch: () => Process;
  private readonly onFrame: (frame: Frame) => void;

  constructor(platform: Platform, command: Command, onFrame: (frame: Frame) => void, redact: (text: string) => string) {
    this.redact = redact;
    this.launch = () => platform.launch(command, (event) => this.receive(event));
    this.onFrame = onFrame;
  }

  private receive(event: ProcessEvent): void {
    if (!("text" in event)) {
      this.end = event;
      return this.onclose?.();
    }
    const { type, text } = event;
    if (type === "stderr") {
      this.stderrTail = this.redact(this.stderrTail + text).slice(-TAIL);
      return this.onFrame({ kind: "stderr", text });
    }
    const message = attempt(() => parseJSONRPCMessage(JSON.parse(text))).value;
    if (message) return this.onmessage?.(message);
    if (text.trim() === "") return;
    this.noise = this.redact(text).slice(0, 200);
    this.onFrame({ kind: "noise", text });
    // The reply that it hid would be awaited until the timeout.
    this.isGarbled ||= /^[^{]+\{.*"jsonrpc".*"(result|error)"|^[^{]+\{"(result|error)".*"jsonrpc"/s.test(text);
    if (this.isGarbled) void this.close();
  }

  async start(): Promise<void> {
    this.process = this.launch();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.end) throw new Error("Connection closed");
    this.process?.send(JSON.stringify(message));
  }

  async close(): Promise<void> {
    await this.process?.stop();
  }
}
