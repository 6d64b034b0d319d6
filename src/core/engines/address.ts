import { fail } from "../base/problem";

/** Where engines listen unless told otherwise, in the order in which they are preferred. llama-server has moved to 9931. */
export const LOCAL_ENGINES = [
  { name: "llama-server", address: "http://127.0.0.1:8080" },
  { name: "ollama", address: "http://127.0.0.1:11434" },
  { name: "llama-server-9931", address: "http://127.0.0.1:9931" },
] as const;

export interface Address {
  /** Where llama-server's and Ollama's own routes are. */
  root: string;
  /** Where `/chat/completions` and `/models` are. */
  openai: string;
  /** The text ended in `/chat/completions`, so it needs no model list to be believed. */
  isEndpoint: boolean;
}

const ENDPOINT = /\/(chat\/completions|completions?|models|api(\/(chat|generate|tags|version))?|props|health)$/;

export const isLoopback = (url: string): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$|\.localhost$/.test(new URL(url).hostname);

function withScheme(text: string): string {
  if (/^:?\d+$/.test(text)) return `http://127.0.0.1:${text.replace(":", "")}`;
  if (text.includes("://")) return text;
  const host = text.split("/", 1).join();
  const isPublicName = /^[^:]+\.[a-z]{2,}(:443)?$/i.test(host) && !/\.(local|lan|internal|localhost)$/i.test(host);
  return `${isPublicName ? "https" : "http"}://${text}`;
}

/** Takes an address as people type it: with or without a scheme, a trailing slash, `/v1` or a whole endpoint. */
export function parseAddress(typed: string): Address {
  const text = withScheme(typed.trim());
  if (!URL.canParse(text) || !/^https?:/i.test(text)) fail({ code: "bad-address", address: typed });
  const url = new URL(text);
  if (url.username || url.password) fail({ code: "address-has-secret" });
  // Servers print the address that they listen on, which a browser refuses to call.
  if (url.hostname === "0.0.0.0") url.hostname = "127.0.0.1";
  const path = url.pathname.replace(/\/+$/, "");
  const base = url.origin + path.replace(ENDPOINT, "");
  const isEndpoint = path.endsWith("/chat/completions");
  const isVersioned = /\/v\d[^/]*(\/|$)/.test(base.slice(url.origin.length));
  // A gateway's `/api` is a prefix of its routes, while Ollama's is one of its own.
  const prefix = path.endsWith("/api") ? url.origin + path : base;
  return { root: base.replace(/\/v1$/, ""), openai: isEndpoint || isVersioned ? base : `${prefix}/v1`, isEndpoint };
}
