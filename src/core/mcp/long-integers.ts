// The SDK reads and writes messages with the language's own JSON, which would round a long id.
import { unwrapLongIntegers, wrapLongIntegers } from "../base/json";
import type { Platform } from "./platform";

/** Only results and lists of tools: elsewhere, as in a question's bounds, the SDK insists on plain numbers. */
export const withDigitsKept = (message: string): string =>
  /"(structuredContent|inputSchema)"/.test(message) ? wrapLongIntegers(message) : message;

/** A body is one message, or a stream of events of which each ends in a blank line. */
function keepingDigits(isStream: boolean): TransformStream<string, string> {
  let held = "";
  return new TransformStream({
    transform(text, output) {
      held += text;
      if (!isStream || !/[\r\n]/.test(text)) return;
      const events = /^.*(?:\n\n|\r\r|\n\r\n)/s.exec(held)?.[0] ?? "";
      held = held.slice(events.length);
      output.enqueue(events.replace(/(?:^data:[^\r\n]*\r?\n?)+/gm, withDigitsKept));
    },
    flush: (output) => output.enqueue(withDigitsKept(held)),
  });
}

export async function exactFetch({ fetch }: Platform["routes"][number], url: string | URL, init?: RequestInit) {
  const response = await fetch(
    url,
    typeof init?.body === "string" ? { ...init, body: unwrapLongIntegers(init.body) } : init,
  );
  if (response.status !== 200 || !response.body) return response;
  const body = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(keepingDigits(/event-stream/i.test(response.headers.get("content-type") ?? "")))
    .pipeThrough(new TextEncoderStream());
  return new Response(body, response);
}
