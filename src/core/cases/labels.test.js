import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { mentioning } from "../report/filters";
import { labelsOf } from "./labels";

const casesOf = (tasks) => tasks.map((task, id) => ({ id: `c${id}`, input: "", history: [], ...task }));
const labels = (...tasks) => [...labelsOf(casesOf(tasks)).values()];
const inputs = (...texts) => labels(...texts.map((input) => ({ input })));
const OPENING = "Hello,\n\nI am writing to you about my order of last month, because";

test("short inputs stay, and a letter is put on one line, from where it differs", () => {
  const short = ["What is the capital of France?", "What is the capital of Spain?"];
  expect(inputs(...short)).toEqual(short);
  expect(inputs("Hello,\n\nMy kettle broke.", `${OPENING} it is late.`, `${OPENING} it is broken.\nSam`)).toEqual([
    "Hello, My kettle broke.",
    "…late.",
    "…broken. Sam",
  ]);
});

test("letters from a template show each blank that tells them apart", () => {
  const letters = ["Paris", "Lyon"].flatMap((city) =>
    ["refund", "voucher"].map((wish) => `${OPENING} your shop in ${city} has promised that I would get a ${wish}.`),
  );
  expect(inputs(...letters)).toEqual([
    "…Paris has… refund.",
    "…Paris has… voucher.",
    "…Lyon has… refund.",
    "…Lyon has… voucher.",
  ]);
});

test("cases with one input show the variable, the history or the turn that differs, in order, and are found by it", () => {
  const vars = (city) => ({ vars: { plan: "free", city } });
  const tasks = [
    { input: "Weather?", ...vars("Paris") },
    { input: "Weather?", ...vars("Lyon") },
    { input: "Who am I?", ...vars("Nice"), history: [{ role: "user", content: "I am Ana" }] },
    { input: "Who am I?", ...vars("Nice") },
    { input: "2 + 2?", ...vars("Nice"), turns: [{ input: "Doubled?" }] },
    { input: "2 + 2?", ...vars("Nice"), turns: [{ input: "Halved?" }] },
    vars("Lille"),
  ];
  expect(labels(...tasks)).toEqual([
    "Paris · Weather?",
    "Lyon · Weather?",
    "I am Ana · Who am I?",
    "Who am I?",
    "2 + 2? → Doubled?",
    "2 + 2? → Halved?",
    "free · Lille",
  ]);
  const found = (text) => mentioning(casesOf(tasks), text).map(({ id }) => id);
  expect(["lyon", "ana", "halved"].map(found)).toEqual([["c1"], ["c2"], ["c5"]]);
});

test("two texts with any opening differ within what a list shows, and no character is split", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\n", "😀"), maxLength: 120, size: "max" });
  fc.assert(
    fc.property(text, text, (opening, end) => {
      const [one, other] = inputs(`${OPENING}${opening}😀${end}`, `${OPENING}${opening}😁${end}`);
      expect(one.slice(0, 28)).not.toBe(other.slice(0, 28));
      expect(one + other).not.toMatch(/[\n\p{Cs}]/u);
    }),
    SEEDED,
  );
});
