// The part of `fetch` that talking to an engine needs, so that Node can give something lighter.

export interface BodyReader {
  read(): Promise<{ done: true } | { done?: false; value: Uint8Array }>;
}

export interface HttpResponse {
  status: number;
  ok: boolean;
  headers: { get(name: string): string | null };
  body: { getReader(): BodyReader } | null;
  text(): Promise<string>;
}

export interface HttpRequest {
  method?: "POST";
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

export type Fetch = (url: string, request: HttpRequest) => Promise<HttpResponse>;
