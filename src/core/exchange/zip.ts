import {
  BlobWriter,
  configure,
  Uint8ArrayReader,
  ZipReader,
  ZipWriter,
  type FileEntry,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { LIMITS } from "../base/limits";
import { fail, ProblemError } from "../base/problem";
import { errorText } from "../base/text";
import { checkLabSize, encodeText, type Files } from "../files/files";
import type { LabFiles } from "../lab/lab-files";
import { unpackLabs, type PackedFile } from "./unpack";

configure({ useWebWorkers: false });

export async function zipOf(files: Files): Promise<Blob> {
  const writer = new ZipWriter(new BlobWriter("application/zip"));
  for (const [path, text] of files) await writer.add(path, new Uint8ArrayReader(encodeText(path, text)));
  return writer.close();
}

/** Fills a buffer of the size that the zip declares, so that one which lies about it is stopped there. */
async function bytesOf(entry: FileEntry): Promise<Uint8Array> {
  const bytes = new Uint8Array(entry.uncompressedSize);
  let filled = 0;
  const sink = new WritableStream<Uint8Array>({
    write(chunk) {
      bytes.set(chunk, filled);
      filled += chunk.length;
    },
  });
  await entry.getData(sink, { checkCrc32: true });
  return bytes;
}

export async function labsFromZip(zip: Blob): Promise<LabFiles[]> {
  // It is read whole, since each read of a Blob is a slow round trip, and a zip of many files makes thousands.
  checkLabSize(zip.size / 2);
  try {
    const files: PackedFile[] = [];
    // The names are checked when they are unpacked, with a message that says which.
    for await (const entry of new ZipReader(
      new Uint8ArrayReader(new Uint8Array(await zip.arrayBuffer())),
    ).getEntriesGenerator({
      filenameValidation: "tolerant",
    })) {
      if (files.length === LIMITS.files) fail({ code: "too-many-files", limit: LIMITS.files });
      if (!entry.directory)
        files.push({ path: entry.filename, size: entry.uncompressedSize, read: () => bytesOf(entry) });
    }
    return await unpackLabs(files, true);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    return fail({ code: "bad-zip", detail: errorText(error) });
  }
}
