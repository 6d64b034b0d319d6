// One connection to an MCP server. This is the only way into the SDK, which loads with it.
import "./no-eval";
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  UriTemplate,
  type ElicitResult,
} from "@modelcontextprotocol/client";
import { version } from "../../../package.json";
import type { Message } from "../base/chat";
import {
  asObject,
  canonical,
  isObject,
  jsonText,
  own,
  parseJson,
  plain,
  type Json,
  type JsonObject,
} from "../base/json";
import { attempt, fail, type Problem } from "../base/problem";
import { errorText, shorten } from "../base/text";
import { failed, type ToolResult } from "../base/tool-result";
import { redactor, valuesDigest, withVariableValues, type ServerConfig, type Values } from "../lab/server-config";
import type { Listing, ServerTool } from "../lab/server-listing";
import type { Validator } from "../schema/validator";
import { blockText, resourceText, toolResultOf } from "./content";
import { failureOf, type Evidence } from "./failure";
import { exactFetch } from "./long-integers";
import { readOffers, toolSieve } from "./offers";
import { pendingCall } from "./pending-call";
import { DECLINED, networkCause, type CallWatcher, type Frame, type Platform } from "./platform";
import { ProcessTransport } from "./process-transport";
import { tap } from "./tap";

export interface SessionOptions {
  name: string;
  config: ServerConfig;
  values: Values;
  platform: Platform;
  validator: Validator;
  /** The silence allowed in one request. */
  timeoutSeconds: number;
  onFrame?: (frame: Frame) => void;
  onListChanged?: (session: McpSession) => void;
  /** Once, for a session that had opened. With no problem, it was we who closed it. */
  onEnd?: (problem?: Problem) => void;
}

const PROBE_MS = 5000;
const LONGEST_FRAME = 20_000;
/** The longest that a timer takes. */
const NO_TIMEOUT = 2 ** 31 - 1;
/** The SDK reports each round of a server's questions as if it were the server's own progress. */
const SDK_ROUND = "Fulfilling input required by";

/** The SDK leaves out the headers that mirror a tool's arguments in a browser, and those of long integers anywhere. */
function mirroredHeaders(tool: ServerTool | undefined, args: JsonObject): Record<string, string> {
  const encoded = (text: string) =>
    /^[!-~]([ -~]*[!-~])?$/.test(text)
      ? text
      : `=?base64?${btoa(String.fromCharCode(...new TextEncoder().encode(text)))}?=`;
  return Object.fromEntries(
    Object.entries(args).flatMap(([key, value]) => {
      const header = own(own(tool?.parameters.properties, key), "x-mcp-header");
      return typeof header === "string" && value !== null ? [[`Mcp-Param-${header}`, encoded(plain(value))]] : [];
    }),
  );
}

export class McpSession {
  listing!: Listing;
  isClosed = false;
  private readonly options: SessionOptions;
  private client!: Client;
  private readonly transport: ProcessTransport | StreamableHTTPClientTransport;
  private readonly evidence: Evidence;
  private readonly via: Listing["via"];
  /** Some request was not let through, which on the way in makes the SDK settle for the older protocol. */
  private wasBlocked = false;
  private readonly sieve = toolSieve();
  private pending: ReturnType<typeof pendingCall> | undefined;
  private listed: Promise<unknown> = Promise.resolve();
  private isListingDue = false;
  private isOpen = false;
  private closed: Promise<void> | undefined;

  private constructor(options: SessionOptions, route: Platform["routes"][number]) {
    const { name, values, platform, timeoutSeconds: seconds } = options;
    const config = withVariableValues(name, options.config, values);
    const redact = redactor(options.config, values);
    this.options = options;
    this.evidence = { server: name, seconds, redact };
    const onFrame = ({ kind, text }: Frame) => {
      const frame = { kind, text: shorten(redact(text), LONGEST_FRAME) };
      options.onFrame?.(frame);
      this.pending?.onFrame?.(frame);
    };
    const onEnd = () =>
      void failureOf(null, this.evidence).then((problem) => (this.isOpen ? this.close(problem) : undefined));
    this.via = "url" in config ? route.via : "stdio";
    this.transport =
      "url" in config
        ? this.httpTransport(config, route)
        : (this.evidence.process = new ProcessTransport(platform, config, { onFrame, onEnd, redact }));
    tap(this.transport, (kind, message) => {
      onFrame({ kind, text: jsonText(message) });
      this.sieve.sift(message);
      // The SDK would not listen to a server that never said that its tools may change, as Python's do not.
      if ("method" in message && message.method === "notifications/tools/list_changed") this.listAgain();
    });
  }

  /** One listing at a time, and one that has yet to begin serves every announcement until then. */
  private listAgain(): void {
    if (this.isListingDue) return;
    this.isListingDue = true;
    this.listed = this.listed
      .then(async () => {
        this.isListingDue = false;
        if (canonical(this.listing) !== canonical(await this.list())) this.options.onListChanged?.(this);
      })
      .catch(() => undefined);
  }

  private async greet(legacy: boolean): Promise<void> {
    const { options } = this;
    const changed = { autoRefresh: false, onChanged: () => this.listAgain() };
    const subscribed = { autoRefresh: false, debounceMs: 0, onChanged: () => undefined };
    this.client = new Client(
      { name: "etabli", version },
      {
        capabilities: { elicitation: { form: {} } },
        versionNegotiation: legacy
          ? undefined
          : { mode: "auto", probe: { timeoutMs: Math.min(PROBE_MS, this.patience.timeout) } },
        listChanged: { tools: subscribed, ...(options.onListChanged && { prompts: changed, resources: changed }) },
      },
    );
    this.client.setRequestHandler("elicitation/create", async ({ params }, { mcpReq }) => {
      const schema = asObject(parseJson(JSON.stringify("requestedSchema" in params ? params.requestedSchema : {})));
      const question = { server: options.name, message: this.evidence.redact(params.message), schema };
      // The SDK checks that the answer is flat.
      return ((await this.pending?.ask(question, mcpReq.signal)) ?? DECLINED) as ElicitResult;
    });
    await this.client.connect(this.transport, this.patience);
  }

  /**
   * Silence at the probe may be an old server that ignores it, so `initialize` follows. If it was a new one that is slow
   * to start, that now refuses the old greeting, and is greeted again.
   */
  private async connect(legacy: boolean): Promise<void> {
    await this.greet(legacy).catch((error: unknown) => {
      if (error instanceof ProtocolError && this.evidence.process?.hasOvertaken) return this.greet(false);
      throw error;
    });
    await this.list();
  }

  private httpTransport({ url, headers }: Extract<ServerConfig, { url: string }>, route: Platform["routes"][number]) {
    const { config, platform } = this.options;
    const written = "url" in config ? config.url : "";
    const address = attempt(() => new URL(url)).value;
    if (!address?.protocol.startsWith("http")) fail({ code: "bad-address", address: written });
    if (attempt(() => new Headers(headers)).problem) fail({ code: "bad-key" });
    const http: Evidence["http"] = {
      url,
      written,
      lastStatus: 0,
      cause: "",
      refusesOrigin: platform.refusesOrigin?.bind(platform),
    };
    this.evidence.http = http;
    return new StreamableHTTPClientTransport(address, {
      requestInit: { headers },
      fetch: async (target, init) => {
        // The stream of notifications is optional, and its fate says nothing of a call's.
        const counts = init?.method === "POST";
        const response = await exactFetch(route, target, init).catch((error: unknown) => {
          if (counts && !init.signal?.aborted)
            [http.lastStatus, http.cause, this.wasBlocked] = [null, networkCause(error), true];
          throw error;
        });
        if (counts) http.lastStatus = response.status;
        return response;
      },
    });
  }

  /** An HTTP server is tried by each route in turn. A process that dies at the probe gets a second try without it. */
  static async open(options: SessionOptions, signal?: AbortSignal): Promise<McpSession> {
    const { config, platform } = options;
    const tries =
      "url" in config
        ? platform.routes.map((route) => ({ route, legacy: config.legacy }))
        : [...new Set([config.legacy, true])].map((legacy) => ({ route: platform.routes[0]!, legacy }));
    for (const [index, { route, legacy }] of tries.entries()) {
      const session = new McpSession(options, route);
      const isLast = index === tries.length - 1;
      const stop = () => void session.close();
      signal?.addEventListener("abort", stop);
      try {
        await (session.listed = session.connect(legacy));
        // A server may add tools as soon as it is greeted.
        await session.listed;
        signal?.throwIfAborted();
        session.isOpen = isLast || !session.wasBlocked;
        if (session.isOpen) return session;
        await session.close();
      } catch (error) {
        const problem = await failureOf(error, session.evidence);
        await session.close();
        signal?.throwIfAborted();
        if (isLast || (session.via === "stdio" && problem.code !== "server-exited")) fail(problem);
      } finally {
        signal?.removeEventListener("abort", stop);
      }
    }
    return fail({ code: "no-bridge" });
  }

  private get patience() {
    return { timeout: this.options.timeoutSeconds * 1000 };
  }

  private async explained<T>(work: Promise<T>): Promise<T> {
    return work.catch(async (error: unknown) => fail(await failureOf(error, this.evidence)));
  }

  async list(): Promise<Listing> {
    const { client, via } = this;
    const { config, values, validator } = this.options;
    const info = client.getServerVersion();
    const listing: Listing = {
      identity: `${info?.name ?? "?"} ${info?.version ?? ""}`.trim(),
      revision: client.getNegotiatedProtocolVersion() ?? "?",
      digest: valuesDigest(config, values),
      via,
      ...(client.getServerCapabilities()?.tools?.listChanged && { announcesTools: true }),
      instructions: client.getInstructions() ?? "",
      ...(await this.explained(readOffers(client, this.patience.timeout, this.sieve.odd, validator))),
    };
    // Names and addresses must stay as they are, to be called by.
    const { redact } = this.evidence;
    this.listing = JSON.parse(
      JSON.stringify(listing, (key, value: unknown) =>
        ["description", "instructions"].includes(key) && typeof value === "string" ? redact(value) : value,
      ),
    );
    return this.listing;
  }

  private async outputWarning(tool: string, result: Json | undefined): Promise<Problem | undefined> {
    const schema = this.sieve.outputSchemas.get(tool);
    if (!isObject(schema)) return undefined;
    const warning = { code: "result-off-schema", server: this.options.name, tool } as const;
    if (result === undefined) return warning;
    const [error] = await this.options.validator.validate(schema, result).catch(() => []);
    // Without the value, which may be a secret, the same fault in many results is one warning.
    return error && { ...warning, error: { ...error, actual: undefined } };
  }

  /** A refusal or a faulty result is a result, for the model to read. A server that fails is a problem. */
  async call(name: string, args: JsonObject, watcher: CallWatcher): Promise<ToolResult> {
    const { redact } = this.evidence;
    const mirrors = this.client.getProtocolEra() === "modern";
    const pending = (this.pending = pendingCall(watcher, this.patience.timeout));
    try {
      const result = await this.client.callTool(
        { name, arguments: args },
        {
          timeout: NO_TIMEOUT,
          signal: pending.signal,
          onprogress: ({ progress, total = null, message = "" }) => {
            if (!message.startsWith(SDK_ROUND)) pending.onProgress({ progress, total, message: redact(message) });
          },
          headers: mirrors
            ? mirroredHeaders(
                this.listing.tools.find((tool) => tool.name === name),
                args,
              )
            : undefined,
        },
      );
      const warning = !result.isError && (await this.outputWarning(name, result.structuredContent as Json));
      return { ...toolResultOf(result, redact, watcher.isWhole, watcher.language), ...(warning && { warning }) };
    } catch (error) {
      watcher.signal.throwIfAborted();
      if (this.isClosed && !this.evidence.process?.end) fail({ code: "server-stopped", server: this.options.name });
      const isAnswer =
        error instanceof ProtocolError || (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult);
      if (isAnswer) return failed(redact(errorText(error)), watcher.language);
      const problem = await failureOf(error, this.evidence);
      await this.close(problem);
      return fail(problem);
    } finally {
      this.pending = undefined;
      // Over HTTP an announcement has a stream of its own, and the result may overtake it.
      if (this.via !== "stdio" && this.listing.announcesTools && !pending.signal.aborted) this.listAgain();
      // The tools that the call announced are in `listing` by the time that it returns.
      await pending.waitFor(this.listed);
      pending.end();
    }
  }

  async read(template: string, variables: Record<string, string>): Promise<string> {
    const uri = Object.keys(variables).length > 0 ? new UriTemplate(template).expand(variables) : template;
    const { contents } = await this.explained(
      this.client.readResource({ uri }, { ...this.patience, cacheMode: "refresh" }),
    );
    return this.evidence.redact(contents.map((part) => resourceText(part)).join("\n"));
  }

  async prompt(name: string, args: Record<string, string>): Promise<Message[]> {
    const { messages } = await this.explained(this.client.getPrompt({ name, arguments: args }, this.patience));
    return messages.map(({ role, content: block }) => {
      const content = this.evidence.redact(blockText(block));
      return role === "user" ? { role, content } : { role, content, calls: [] };
    });
  }

  close(problem?: Problem): Promise<void> {
    if (this.isClosed) return this.closed!;
    this.isClosed = true;
    this.closed = this.disconnect();
    if (this.isOpen) this.options.onEnd?.(problem);
    return this.closed;
  }

  private async disconnect(): Promise<void> {
    const { transport } = this;
    // Not awaited for long: a server that hangs must not hold up the next run.
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([
        transport.terminateSession().catch(() => undefined),
        new Promise((resolve) => setTimeout(resolve, 500)),
      ]);
    await Promise.allSettled([this.client.close(), transport.close(), this.evidence.process?.stop()]);
  }
}
