import { checkLabSize } from "../files/files";

/** Reads a stream whole, and stops as soon as it is more than a lab can be. */
export async function cappedBlob(stream: ReadableStream<Uint8Array>): Promise<Blob> {
  const reader = stream.getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  try {
    for (let size = 0, next = await reader.read(); !next.done; next = await reader.read()) {
      checkLabSize((size += next.value.length));
      chunks.push(next.value.slice());
    }
  } finally {
    await reader.cancel().catch(() => undefined);
  }
  return new Blob(chunks);
}
