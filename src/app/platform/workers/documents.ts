// A file that is to be a case's input, as text.
import { LIMITS } from "../../../core/base/limits";
import { fail } from "../../../core/base/problem";
import { TIMED_OUT, timedWorker, type Spawn } from "../../../core/base/timed-worker";
import { fileText } from "../../../core/exchange/file-text";
import type { PdfText } from "../../../core/exchange/pdf-text";
import type { PackedFile } from "../../../core/exchange/unpack";
import { checkFileSize, extensionOf, isTextFile, nameOf } from "../../../core/files/files";
import type { Document } from "../../../core/start/draft";
import type { PdfAnswer, PdfJob } from "./pdf.worker";
import PdfWorker from "./pdf.worker?worker";
import { spawner } from "./services";

/** Finding itself in a worker, PDF.js greets the page too, and that is no answer. */
const spawn: Spawn<PdfJob, PdfAnswer> = ({ onMessage, onError }) =>
  spawner<PdfJob, PdfAnswer>(PdfWorker)({
    onMessage: (message) => Object.hasOwn(message, "sourceName") || onMessage(message),
    onError,
  });

const pdfWorker = timedWorker(spawn, LIMITS.documentMs);

async function contentOf({ path, size, read }: PackedFile, signal: AbortSignal): Promise<PdfText> {
  const isPdf = extensionOf(path) === "pdf";
  if (!isPdf && !isTextFile(path)) fail({ code: "bad-document", path, why: "kind" });
  checkFileSize(path, size);
  if (!isPdf) return { text: (await fileText(path, await read())).replace(/\r\n?/g, "\n").trim(), unread: [] };
  const answer = await pdfWorker({ path, bytes: await read() }, signal);
  if (answer === TIMED_OUT) return fail({ code: "bad-document", path, why: "slow" });
  return answer.problem ? fail(answer.problem) : answer.value;
}

export async function readDocument(file: PackedFile, signal: AbortSignal): Promise<Document> {
  const { path } = file;
  const { text, unread } = await contentOf(file, signal);
  if (text === "") fail({ code: "bad-document", path, why: "empty" });
  if (text.includes("\0")) fail({ code: "bad-document", path, why: "kind" });
  if (text.length > LIMITS.documentCharacters) fail({ code: "text-too-long", path, limit: LIMITS.documentCharacters });
  return { name: nameOf(path), text, unread };
}
