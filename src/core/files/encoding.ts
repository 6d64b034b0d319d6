// Text files as editors save them. On Windows that may be UTF-16, or Windows-1252 under the name "ANSI".
import { attempt } from "../base/problem";

type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

const MARK = "\ufeff";

function utf16Of([first, second]: Uint8Array): Encoding | null {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  if (first === 0xfe && second === 0xff) return "utf-16be";
  // With no mark, the first letter's empty half tells.
  if (first && second === 0) return "utf-16le";
  return first === 0 && second ? "utf-16be" : null;
}

const STRICT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** Streaming, because Node 20's one-shot path decodes this encoding as Latin-1. */
const fromWindows = (bytes: Uint8Array): string => new TextDecoder("windows-1252").decode(bytes, { stream: true });

function linesOf(bytes: Uint8Array): Uint8Array[] {
  const lines: Uint8Array[] = [];
  for (let start = 0; start < bytes.length; start += lines.at(-1)!.length)
    lines.push(bytes.subarray(start, bytes.indexOf(0x0a, start) + 1 || bytes.length));
  return lines;
}

function decode(bytes: Uint8Array): { encoding: Encoding; text: string } {
  const encoding = utf16Of(bytes) ?? "utf-8";
  try {
    return {
      encoding,
      text: new TextDecoder(encoding, { fatal: encoding === "utf-8", ignoreBOM: true }).decode(bytes),
    };
  } catch {
    const lines = linesOf(bytes).map((line) => ({ line, text: attempt(() => STRICT.decode(line)).value }));
    // A row added in another editor must not garble the accents of all the others.
    const isMixed = lines.some(({ line, text }) => text !== undefined && text.length < line.length);
    if (!isMixed) return { encoding: "windows-1252", text: fromWindows(bytes) };
    return { encoding: "utf-8", text: lines.map(({ line, text }) => text ?? fromWindows(line)).join("") };
  }
}

/** A byte-order mark is not part of the text. */
export const decodeText = (bytes: Uint8Array): string => decode(bytes).text.replace(/^\ufeff/, "");

function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  if (encoding === "windows-1252") {
    const characters = fromWindows(Uint8Array.from({ length: 256 }, (_, byte) => byte + 0x80));
    return Uint8Array.from(text, (character) => characters.indexOf(character) + 0x80);
  }
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(view.buffer);
}

/** Encodes as the file was `before`. Where that would not read back the same, it is UTF-8 with a mark. */
export function encodeText(text: string, before: Uint8Array = new Uint8Array()): Uint8Array {
  const { encoding, text: old } = decode(before);
  const bytes = encode(old.startsWith(MARK) ? MARK + text : text, encoding);
  return decodeText(bytes) === text ? bytes : encode(MARK + text, "utf-8");
}
