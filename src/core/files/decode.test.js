import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { decodeText } from "./decode";
import { encodeText } from "./files";

const WINDOWS = { "€": "\x80", "’": "\x92", œ: "\x9c" };
const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "UTF-16LE with no mark": (text) => Buffer.from(text, "utf16le"),
  "UTF-16BE with no mark": (text) => Buffer.from(text, "utf16le").swap16(),
  "Windows-1252": (text) =>
    Buffer.from(
      text.replace(/[€’œ]/g, (letter) => WINDOWS[letter]),
      "latin1",
    ),
};

test.each(Object.keys(ENCODINGS))("a file in %s is read", (name) => {
  for (const text of [
    "",
    "café\r\n",
    "Trié, rangé",
    "BMI;âge\r\n",
    "ID3,été",
    "L’œuf coûte 3 €.",
    `${"input,answer\n".repeat(40_000)}été`,
  ])
    expect(decodeText(ENCODINGS[name](text)) === text, text.slice(-20)).toBe(true);
});

test.each(["Le modèle a écrit \ufffd.", "BMW, modèle 3", '<meta charset="windows-1252">été', "\x1b[1mété"])(
  "UTF-8 is not taken for something else: %j",
  (text) => expect(decodeText(Buffer.from(text))).toBe(text),
);

test("any bytes give a text", () =>
  fc.assert(
    fc.property(fc.uint8Array({ size: "medium" }), (bytes) => typeof decodeText(bytes) === "string"),
    SEEDED,
  ));

test("text → file → text", () =>
  fc.assert(
    fc.property(
      fc.constantFrom("a.txt", "a.csv"),
      fc.string({
        unit: fc.oneof(
          fc.constantFrom("a", " ", "é", "’", "\r\n", "\ufffd"),
          fc.string({ unit: "binary", maxLength: 1 }),
        ),
        size: "medium",
      }),
      (path, text) => decodeText(encodeText(path, text)) === text,
    ),
    { ...SEEDED, numRuns: 1000 },
  ));

test("only a table is saved with a byte-order mark", () =>
  expect(
    ["a.csv", "a.TSV", "a.jsonl", "a.txt"].map((path) => Buffer.from(encodeText(path, "é")).toString("hex")),
  ).toEqual(["efbbbfc3a9", "efbbbfc3a9", "c3a9", "c3a9"]));
