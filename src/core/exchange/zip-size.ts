import { Uint8ArrayReader, ZipReader } from "@zip.js/zip.js/lib/zip-core-custom.js";

/** What a zip says that it holds, without unpacking any of it. */
export async function unpackedSize(bytes: Uint8Array): Promise<number> {
  const entries = await new ZipReader(new Uint8ArrayReader(bytes)).getEntries();
  return entries.reduce((size, { uncompressedSize }) => size + uncompressedSize, 0);
}
