// The text of a PDF. This module is large, so only a worker of its own loads it.
// PDF.js is written for the newest browsers, and fails in those of last year without these.
import "core-js/stable";
import { extractFormFields, extractText, getDocumentProxy, inspectPages } from "unpdf";
import { LIMITS } from "../base/limits";
import { fail, ProblemError } from "../base/problem";

export interface PdfText {
  text: string;
  /** The pages that gave no text, or only a stamp on a picture. A damaged page looks like a blank one. */
  unread: number[];
}

/** A scanner's stamp or a page's number has fewer characters. */
const SPARSE_PAGE = 80;
const MOST_OF_A_PAGE = 0.5;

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

export async function pdfText(path: string, bytes: Uint8Array): Promise<PdfText> {
  let pdf: Pdf | undefined;
  try {
    // By default it passes over what it cannot read, and gives the rest as if that were all.
    pdf = await getDocumentProxy(bytes, { stopAtErrors: true, verbosity: 0 });
    return await textOf(path, pdf);
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const isLocked = error instanceof Error && error.name === "PasswordException";
    return fail({ code: "bad-document", path, why: isLocked ? "password" : "damaged" });
  } finally {
    await pdf?.loadingTask.destroy();
  }
}
