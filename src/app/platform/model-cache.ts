// Downloaded models, in the browser's private file system.
import { attempt, fail, ProblemError } from "../../core/base/problem";
import { hash } from "../../core/base/text";

const FOLDER = "models";
const HASH_LENGTH = 16;

const folder = async () => (await navigator.storage.getDirectory()).getDirectoryHandle(FOLDER, { create: true });

export const cacheName = (url: string): string =>
  hash(url) + (url.split(/[?#]/, 1)[0]!.split("/").at(-1) ?? "").replace(/[^\w.-]/g, "_").slice(-100);

export const cachedModelName = (cached: string): string => cached.slice(HASH_LENGTH);

/** A download that a closed tab cut short leaves an empty file. */
export async function cachedModels(): Promise<File[]> {
  const files: File[] = [];
  try {
    for await (const entry of (await folder()).values())
      if (entry.kind === "file" && !entry.name.endsWith(".crswap")) files.push(await entry.getFile());
  } catch {
    // A private window may have no such storage, and then nothing is cached.
  }
  return files.filter(({ size }) => size > 0);
}

export const emptyCache = async (): Promise<void> =>
  (await navigator.storage.getDirectory()).removeEntry(FOLDER, { recursive: true });

export async function checkGguf(file: Blob, name: string): Promise<void> {
  if ((await file.slice(0, 4).text()) !== "GGUF") fail({ code: "not-gguf", name });
}

export async function downloadModel(
  url: string,
  signal: AbortSignal,
  onProgress: (loaded: number, total: number | null) => void,
): Promise<File> {
  if (!attempt(() => new URL(url)).value?.protocol.startsWith("http")) fail({ code: "bad-address", address: url });
  const unreachable = { code: "download-failed", address: url, status: null } as const;
  const response = await fetch(url, { signal, credentials: "omit", referrerPolicy: "no-referrer" }).catch(() =>
    fail(unreachable),
  );
  if (!response.ok || !response.body) return fail({ ...unreachable, status: response.status });
  const total = Number(response.headers.get("content-length")) || null;
  let loaded = 0;
  const counted = response.body.pipeThrough(
    new TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>({
      transform(chunk, controller) {
        onProgress((loaded += chunk.length), total);
        controller.enqueue(chunk);
      },
    }),
  );
  const name = cacheName(url);
  const models = await folder().catch(() => null);
  try {
    const handle = await models?.getFileHandle(name, { create: true });
    await (handle && counted.pipeTo(await handle.createWritable()));
    const file = handle ? await handle.getFile() : new File([await new Response(counted).blob()], name);
    await checkGguf(file, url);
    return file;
  } catch (error) {
    await models?.removeEntry(name).catch(() => undefined);
    if (error instanceof ProblemError) throw error;
    return fail(
      error instanceof DOMException && error.name === "QuotaExceededError"
        ? { code: "storage-full" }
        : { code: "download-cut", address: url },
    );
  }
}
