// The detector is large, so the page loads this module only when it has a file to read.
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { chardet } from "jschardet";
import { LIMITS } from "../base/limits";

const DETECTION = {
  // What editors and spreadsheets save. Windows calls the last one "ANSI".
  includeEncodings: ["ascii", "utf-8", "utf-16", "utf-16-le", "utf-16-be", "windows-1252"],
  // A file's first accent may be on its last line.
  maxBytes: LIMITS.labBytes,
};

/** The detector would take a sheet that begins with "BMI" for a picture. Two lines keep UTF-16 in step. */
function afterBlankLines(bytes: Uint8Array): Uint8Array {
  const longer = new Uint8Array(bytes.length + 2).fill(0x0a, 0, 2);
  longer.set(bytes, 2);
  return longer;
}

/** A byte-order mark is not part of the text. The detector's `utf-16-le` is the decoder's `utf-16le`. */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, chardet.detect(afterBlankLines(bytes), DETECTION).encoding?.replace("16-", "16"));
