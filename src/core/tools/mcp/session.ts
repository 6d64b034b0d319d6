// One connection to an MCP server. This is the only way into the SDK, which loads with it.
import "./no-eval";
import {
  Client,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  StreamableHTTPClientTransport,
  UriTemplate,
  type Tool as SdkTool,
  type Transport,
} from "@modelcontextprotocol/client";
import { version } from "../../../../package.json";
import type { Message } from "../../base/chat";
import { asObject, own, parseJson, plain, type JsonObject } from "../../base/json";
import { attempt, fail } from "../../base/problem";
import { errorText, shorten } from "../../base/text";
import { redactor, resolved, valuesDigest, type ServerConfig, type Values } from "../../lab/server-config";
import type { Listing, ServerTool } from "../../lab/server-listing";
import { failed, type ToolResult } from "../dispatch";
import { blockText, resourceText, toolResultOf } from "./content";
import { failureOf, type Evidence } from "./failure";
import { networkCause, type CallWatcher, type Frame, type Platform } from "./platform";
import { ProcessTransport } from "./process-transport";

export interface SessionOptions {
  name: string;
  config: ServerConfig;
  values: Values;
  platform: Platform;
  /** The silence allowed in one request. */
  timeoutSeconds: number;
  onFrame?: (frame: Frame) => void;
  onListChanged?: (session: Session) => void;
}

const PROBE_MS = 5000;
const LONGEST_FRAME = 20_000;

function tap(transport: Transport, onFrame: (frame: Frame) => void): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    onFrame({ kind: "sent", text: JSON.stringify(message) });
    return send(message, options);
  };
  // The SDK chains one handler onto another, so a message may pass here twice.
  const seen = new WeakSet<object>();
  let handler: Transport["onmessage"];
  Object.defineProperty(transport, "onmessage", {
    get: () => handler,
    set(next: Transport["onmessage"]) {
      handler =
        next &&
        ((message, extra) => {
          if (!seen.has(message)) onFrame({ kind: "received", text: JSON.stringify(message) });
          seen.add(message);
          next(message, extra);
        });
    },
  });
}

const toolOf = ({ name, description = "", inputSchema, annotations = {} }: SdkTool): ServerTool => ({
  name,
  description,
  parameters: asObject(parseJson(JSON.stringify(inputSchema))),
  readOnly: annotations.readOnlyHint === true,
  destructive: annotations.readOnlyHint !== true && annotations.destructiveHint !== false,
  openWorld: annotations.openWorldHint !== false,
});

/** In a browser the SDK leaves out the headers that mirror a tool's arguments. */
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

export class Session {
  listing!: Listing;
  isClosed = false;
  private readonly options: SessionOptions;
  private readonly client: Client;
  private readonly transport: ProcessTransport | StreamableHTTPClientTransport;
  private readonly evidence: Evidence;
  private readonly via: Listing["via"];
  /** Some request was not let through, which on the way in makes the SDK settle for the older protocol. */
  private wasBlocked = false;
  private onCallFrame: CallWatcher["onFrame"];

  private constructor(options: SessionOptions, route: Platform["routes"][number], legacy: boolean) {
    const { name, values, platform, timeoutSeconds: seconds } = options;
    const config = resolved(name, options.config, values);
    const redact = redactor(options.config, values);
    this.options = options;
    this.evidence = { server: name, seconds, redact };
    const onFrame = ({ kind, text }: Frame) => {
      const frame = { kind, text: shorten(redact(text), LONGEST_FRAME) };
      options.onFrame?.(frame);
      this.onCallFrame?.(frame);
    };
    this.via = "url" in config ? route.via : "stdio";
    this.transport =
      "url" in config
        ? this.httpTransport(config, route)
        : (this.evidence.process = new ProcessTransport(platform, config, onFrame, redact));
    tap(this.transport, onFrame);
    const changed = {
      autoRefresh: false,
      onChanged: () =>
        void this.list().then(
          () => options.onListChanged?.(this),
          () => undefined,
        ),
    };
    this.client = new Client(
      { name: "etabli", version },
      {
        versionNegotiation: legacy
          ? undefined
          : { mode: "auto", probe: { timeoutMs: Math.min(PROBE_MS, seconds * 1000) } },
        listChanged: options.onListChanged && { tools: changed, prompts: changed, resources: changed },
      },
    );
    this.client.onclose = () => (this.isClosed = true);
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
        const response = await route.fetch(target, init).catch((error: unknown) => {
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
  static async open(options: SessionOptions, signal?: AbortSignal): Promise<Session> {
    const { config, platform } = options;
    const tries =
      "url" in config
        ? platform.routes.map((route) => ({ route, legacy: config.legacy }))
        : [...new Set([config.legacy, true])].map((legacy) => ({ route: platform.routes[0]!, legacy }));
    for (const [index, { route, legacy }] of tries.entries()) {
      const session = new Session(options, route, legacy);
      const isLast = index === tries.length - 1;
      const stop = () => void session.close();
      signal?.addEventListener("abort", stop);
      try {
        await session.client.connect(session.transport, session.patience);
        await session.list();
        if (isLast || !session.wasBlocked) return session;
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
    const offers = client.getServerCapabilities() ?? {};
    const options = { ...this.patience, cacheMode: "refresh" as const };
    // A server may claim resources and have no templates. Only its tools are needed.
    const optional = () => undefined;
    const tools = offers.tools && (await this.explained(client.listTools(undefined, options))).tools;
    const [resources, templates, prompts] = await Promise.all([
      offers.resources && client.listResources(undefined, options).catch(optional),
      offers.resources && client.listResourceTemplates(undefined, options).catch(optional),
      offers.prompts && client.listPrompts(undefined, options).catch(optional),
    ]);
    const info = client.getServerVersion();
    const listing: Listing = {
      identity: `${info?.name ?? "?"} ${info?.version ?? ""}`.trim(),
      revision: client.getNegotiatedProtocolVersion() ?? "?",
      digest: valuesDigest(this.options.config, this.options.values),
      via,
      tools: (tools ?? []).map(toolOf),
      resources: [
        ...(templates?.resourceTemplates ?? []).map(({ uriTemplate: uri, name, description = "" }) => ({
          uri,
          name,
          description,
          variables: attempt(() => new UriTemplate(uri).variableNames).value ?? [],
        })),
        ...(resources?.resources ?? []).map(({ uri, name, description = "" }) => ({
          uri,
          name,
          description,
          variables: [],
        })),
      ],
      prompts: (prompts?.prompts ?? []).map(({ name, description = "", arguments: given = [] }) => ({
        name,
        description,
        arguments: given.map((each) => ({
          name: each.name,
          description: each.description ?? "",
          required: each.required ?? false,
        })),
      })),
    };
    // Names and addresses must stay as they are, to be called by.
    const { redact } = this.evidence;
    this.listing = JSON.parse(
      JSON.stringify(listing, (key, value: unknown) =>
        key === "description" && typeof value === "string" ? redact(value) : value,
      ),
    );
    return this.listing;
  }

  /** A refusal or a faulty result is a result, for the model to read. A server that fails is a problem. */
  async call(name: string, args: JsonObject, { signal, onProgress, onFrame }: CallWatcher): Promise<ToolResult> {
    const { redact } = this.evidence;
    const mirrors = this.options.platform.refusesOrigin && this.client.getProtocolEra() === "modern";
    this.onCallFrame = onFrame;
    try {
      const result = await this.client.callTool(
        { name, arguments: args },
        {
          ...this.patience,
          signal,
          resetTimeoutOnProgress: true,
          onprogress: ({ progress, total = null, message = "" }) =>
            onProgress?.({ progress, total, message: redact(message) }),
          headers: mirrors
            ? mirroredHeaders(
                this.listing.tools.find((tool) => tool.name === name),
                args,
              )
            : undefined,
        },
      );
      return toolResultOf(result, redact);
    } catch (error) {
      signal.throwIfAborted();
      const isAnswer =
        error instanceof ProtocolError || (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult);
      if (isAnswer) return failed(redact(errorText(error)));
      const problem = await failureOf(error, this.evidence);
      await this.close();
      return fail(problem);
    } finally {
      this.onCallFrame = undefined;
    }
  }

  async read(template: string, variables: Record<string, string>): Promise<string> {
    const uri = Object.keys(variables).length > 0 ? new UriTemplate(template).expand(variables) : template;
    const { contents } = await this.explained(
      this.client.readResource({ uri }, { ...this.patience, cacheMode: "refresh" }),
    );
    return this.evidence.redact(contents.map(resourceText).join("\n"));
  }

  async prompt(name: string, args: Record<string, string>): Promise<Message[]> {
    const { messages } = await this.explained(this.client.getPrompt({ name, arguments: args }, this.patience));
    return messages.map(({ role, content: block }) => {
      const content = this.evidence.redact(blockText(block));
      return role === "user" ? { role, content } : { role, content, calls: [] };
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const { transport } = this;
    // Not awaited for long: a server that hangs must not hold up the next run.
    if (transport instanceof StreamableHTTPClientTransport)
      await Promise.race([
        transport.terminateSession().catch(() => undefined),
        new Promise((resolve) => setTimeout(resolve, 500)),
      ]);
    await Promise.allSettled([this.client.close(), transport.close()]);
  }
}
