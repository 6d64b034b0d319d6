// The text of a PDF. This module is large, so only a worker of its own loads it.
// PDF.js is written for the newest browsers, and fails in those of last year without these.
import "core-js/stable";
import { extractFormFields, extractText, getDocumentProxy, inspectPages } from "unpdf";
import { LIMITS } from "../base/limits";
import { fail, ProblemError } from "../base/problem";

export interface PdfText {
  text: string;
  /** The pages that gave no text, or only a stamp on a picture. */
  unread: number[];
}

/** A scanner's stamp or a page's number has fewer characters. */
const SPARSE_PAGE = 80;
const MOST_OF_A_PAGE = 0.5;
/** Its other warnings also come from sound files, such as those about fonts. */
const DAMAGE = /Invalid stream|Unknown command|ignoring invalid character/;

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;

/** Looking at a page decodes its pictures, so one look settles a document in which no page has more than a stamp. */
async function unreadPages(pdf: Pdf, texts: readonly string[]): Promise<number[]> {
  const sparse = texts.flatMap((text, index) => (text.length < SPARSE_PAGE ? index + 1 : []));
  const isAllSparse = sparse.length === texts.length;
  const { pages } = await inspectPages(pdf, { pages: isAllSparse ? [1] : sparse });
  return sparse.filter(
    (page, index) => texts[page - 1] === "" || pages[isAllSparse ? 0 : index]!.imageCoverage > MOST_OF_A_PAGE,
  );
}

async function textOf(path: string, pdf: Pdf): Promise<PdfText> {
  if (pdf.numPages > LIMITS.documentPages) fail({ code: "too-many-pages", path, limit: LIMITS.documentPages });
  const texts = (await extractText(pdf)).text.map((page) => page.trim());
  const unread = texts.some(Boolean) ? await unreadPages(pdf, texts) : texts.map((_, index) => index + 1);
  // What was typed into a form is no part of its pages.
  const filled = (await extractFormFields(pdf)).flatMap(({ name, value }) =>
    value && value !== "Off" ? `${name}: ${value}` : [],
  );
  if (unread.length === texts.length) fail({ code: "bad-document", path, why: "scan" });
  return { text: [...texts, filled.join("\n")].filter(Boolean).join("\n\n"), unread };
}

/** One at a time, since it listens to the console meanwhile. */
export async function pdfText(path: string, bytes: Uint8Array): Promise<PdfText> {
  const { warn } = console;
  let pdf: Pdf | undefined;
  let isDamaged = false;
  // PDF.js gives what it could read of a garbled page, and tells only the console.
  console.warn = (message: unknown) => void (isDamaged ||= DAMAGE.test(String(message)));
  try {
    // By default it passes over what it cannot read, and gives the rest as if that were all.
    pdf = await getDocumentProxy(bytes, { stopAtErrors: true });
    const read = await textOf(path, pdf);
    if (!isDamaged) return read;
  } catch (error) {
    if (error instanceof ProblemError && !isDamaged) throw error;
    if (error instanceof Error && error.name === "PasswordException")
      fail({ code: "bad-document", path, why: "password" });
  } finally {
    console.warn = warn;
    await pdf?.loadingTask.destroy();
  }
  return fail({ code: "bad-document", path, why: "damaged" });
}
