import fc from "fast-check";
import { expect, test } from "vitest";
import { pdfOf } from "../../../tests/support/pdf.js";
import { pdfText } from "./pdf-text";

const read = (bytes) => pdfText("a.pdf", new Uint8Array(bytes)).catch(({ problem }) => problem);
const refused = (why) => ({ code: "bad-document", path: "a.pdf", why });

test("every line of every page comes out, in order", async () => {
  const word = fc.stringMatching(/^[a-zéàç0-9()\\]{1,6}$/);
  const joined = (part, by) => fc.array(part, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(by));
  const pages = fc.array(joined(joined(word, " "), "\n"), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(pages, async (texts) => {
      expect(await read(pdfOf(texts))).toEqual({ text: texts.join("\n\n"), unread: [] });
    }),
    { seed: 32, numRuns: 20 },
  );
});

test("what was typed into a form is kept, and a page that gave nothing is named", async () => {
  expect(await read(pdfOf(["Name:", { isPicture: true }, ""], { filled: "Ada" }))).toEqual({
    text: "Name:\n\nname: Ada",
    unread: [2, 3],
  });
});

test.each([
  ["a scan", pdfOf([{ isPicture: true }]), refused("scan")],
  ["a scan with a stamp", pdfOf([{ isPicture: true, text: "Scanned by my phone" }]), refused("scan")],
  ["half a file", pdfOf(["Hello"]).subarray(0, 300), refused("damaged")],
  [
    "a file with one page that cannot be unpacked",
    Buffer.from(
      pdfOf(["Lost", "Kept"]).toString("latin1").replace("<<  /Length", "<< /Filter /FlateDecode /Length"),
      "latin1",
    ),
    refused("damaged"),
  ],
  [
    "a file with a page that is garbled halfway",
    Buffer.from(pdfOf(["Kept\nLost"]).toString("latin1").replace("(Lost) Tj", "zq Lost k"), "latin1"),
    refused("damaged"),
  ],
  ["a web page", Buffer.from("<html>"), refused("damaged")],
  ["a book", pdfOf(Array(201).fill("A")), { code: "too-many-pages", path: "a.pdf", limit: 200 }],
])("%s is refused by name", async (_, bytes, problem) => expect(await read(bytes)).toEqual(problem));

test("a scan whose words were recognised is read", async () => {
  const text = "These words lie over the picture of the page.\n".repeat(3).trim();
  expect(await read(pdfOf([{ isPicture: true, text }]))).toEqual({ text, unread: [] });
});
