// The smallest PDFs that have text, a picture over a whole page, or a filled form.

const stream = (content, keys = "") => `<< ${keys} /Length ${content.length} >>\nstream\n${content}\nendstream`;

function contentOf({ text = "", isPicture }) {
  const lines = text.split("\n").map((line) => `(${line.replace(/[\\()]/g, "\\$&")}) Tj T*`);
  return `${isPicture ? "q 595 0 0 842 0 0 cm /Picture Do Q " : ""}BT /Font 12 Tf 14 TL 20 800 Td ${lines.join(" ")} ET`;
}

/** A page is its text, in Latin-1, or `{text, isPicture}`. `filled` is the value of a field named `name`. */
export function pdfOf(pages, { filled } = {}) {
  const first = 6;
  const resources = "/Resources << /Font << /Font 3 0 R >> /XObject << /Picture 4 0 R >> >>";
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${filled ? "/AcroForm << /Fields [5 0 R] >>" : ""} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${first + 2 * at} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    stream("a", "/Type /XObject /Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"),
    `<< /Type /Annot /Subtype /Widget /FT /Tx /T (name) /V (${filled}) /Rect [0 0 9 9] /P ${first} 0 R >>`,
    ...pages.flatMap((page, at) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] ${resources} /Contents ${first + 2 * at + 1} 0 R >>`,
      stream(contentOf(typeof page === "string" ? { text: page } : page)),
    ]),
  ];
  let [body, offsets] = ["%PDF-1.4\n", ""];
  for (const [index, object] of objects.entries()) {
    offsets += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const size = objects.length + 1;
  const end = `xref\n0 ${size}\n0000000000 65535 f \n${offsets}trailer\n<< /Size ${size} /Root 1 0 R >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + end, "latin1");
}
