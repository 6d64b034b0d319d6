import type { Message, ToolCall } from "../base/chat";
import type { JsonObject } from "../base/json";
import type { ToolResult } from "../base/tool-result";
import type { Look } from "../checks/afterwards";
import type { Target } from "../engines/engine";
import type { Tool } from "../lab/tools-file";
import type { Variant } from "../lab/variant";
import type { CallWatcher } from "../mcp/platform";
import type { Servers } from "../mcp/pool";
import { World } from "../mcp/world";
import type { Validator } from "../schema/validator";
import type { Sandbox } from "../tools/sandbox";
import type { RunWatcher, ServedCall } from "./events";

/** What differs between the page and Node. */
export interface Services {
  validator: Validator;
  sandbox: Sandbox;
  servers?: Servers;
}

/** Awaited before each model call and each valid tool call: that is stepping and consent. */
export interface Hooks {
  beforeModel?: () => Promise<void>;
  /** `"run"` approves the call; a result stands in for the tool's. */
  beforeTool?: (tool: Tool, call: ToolCall) => Promise<"run" | ToolResult>;
  /** Without it, as in a bench, a server's question is declined. */
  onQuestion?: CallWatcher["onQuestion"];
}

export interface LoopOptions extends Services, Hooks, RunWatcher {
  variant: Variant;
  target: Target;
  messages: readonly Message[];
  /** Messages of the user, each sent once the model has answered the one before. */
  turns?: readonly { input: string }[];
  signal: AbortSignal;
  /** Stop after one reply, and run no tool. */
  firstReplyOnly?: boolean;
  /** Asked as a reply streams. If it says so, the rest is not waited for. */
  isLost?: (start: string) => boolean;
  /** For a fork: the scripts' state after each tool result in `messages`. */
  states?: JsonObject[];
  /** For a fork: the calls in `messages` that reached a server. */
  made?: ServedCall[];
  /** That of its conversation, which is then left open. By default, a fresh one that ends with the run. */
  world?: World;
  /** For each turn, the calls to make at its end, unseen by the model. */
  looks?: readonly Look[][];
  /** They are also made before the run, to show what it changes. */
  looksBefore?: boolean;
  limitMinutes?: number;
}
