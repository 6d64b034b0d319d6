// A workbook without its empty cells. A sheet formatted down to its last row has millions, which a reader would all keep.
import { BlobWriter, TextReader, Uint8ArrayReader, ZipReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { checkLabSize } from "../files/files";

/** How much larger than a lab a workbook's XML may be, with its empty cells and without them. */
const [WHOLE_RATIO, MARKUP_RATIO] = [10, 4];
const EMPTY = ["c", "row"].map((tag) => new RegExp(`<(?:\\w+:)?${tag} r="[^<>]*(?:/>|></(?:\\w+:)?${tag}>)`, "g"));
const withoutEmpty = (xml: string): string => EMPTY.reduce((rest, empty) => rest.replace(empty, ""), xml);

/** `isUncalculated`: a program wrote it, and left its formulas for a spreadsheet to work out. */
export async function filledPart(bytes: Uint8Array): Promise<{ zip: ArrayBuffer; isUncalculated: boolean }> {
  const entries = await new ZipReader(new Uint8ArrayReader(bytes), { useWebWorkers: false }).getEntries();
  checkLabSize(entries.reduce((size, { uncompressedSize }) => size + uncompressedSize, 0) / WHOLE_RATIO);
  const writer = new ZipWriter(new BlobWriter(), { useWebWorkers: false, level: 0 });
  let [size, isUncalculated] = [0, false];
  for (const entry of entries) {
    if (entry.directory || !/\.(xml|rels)$/i.test(entry.filename)) continue;
    const decoder = new TextDecoder();
    let [xml, open] = ["", ""];
    function write(chunk: Uint8Array): void {
      const text = open + decoder.decode(chunk, { stream: true });
      // The last row may go on in the next chunk.
      const end = text.lastIndexOf("<", text.lastIndexOf("row r=")) || text.length;
      const kept = withoutEmpty(text.slice(0, end));
      [xml, open] = [xml + kept, text.slice(end)];
      checkLabSize((size += kept.length) / MARKUP_RATIO);
    }
    await entry.getData(new WritableStream({ write }));
    xml += withoutEmpty(open);
    isUncalculated ||= /calcPr [^<>]*fullCalcOnLoad="1"/.test(xml);
    await writer.add(entry.filename, new TextReader(xml));
  }
  return { zip: await (await writer.close()).arrayBuffer(), isUncalculated };
}
