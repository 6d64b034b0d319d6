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

/** A byte-order mark is not part of the text. The detector's `utf-16-le` is the decoder's `utf-16le`. */
export const decodeText = (bytes: Uint8Array): string =>
  legacyHookDecode(bytes, chardet.detect(bytes, DETECTION).encoding?.replace("16-", "16"));
