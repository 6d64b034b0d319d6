import { toProblem, type Attempt } from "../../../core/base/problem";
import { pdfText, type PdfText } from "../../../core/exchange/pdf-text";

export interface PdfJob {
  path: string;
  bytes: Uint8Array;
}
export type PdfAnswer = Attempt<PdfText>;

addEventListener("message", ({ data: { path, bytes } }: MessageEvent<PdfJob>) => {
  void pdfText(path, bytes).then(
    (value) => postMessage({ value } satisfies PdfAnswer),
    (error: unknown) => postMessage({ problem: toProblem(error) } satisfies PdfAnswer),
  );
});
postMessage("ready");
