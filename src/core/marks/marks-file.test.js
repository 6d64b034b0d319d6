import fc from "fast-check";
import { expect, test } from "vitest";
import { attempt } from "../base/problem";
import { withFaults, withMark, withPreference } from "../edits/edit-marks";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { readMarks } from "./marks-file";
import { choiceBetween, namedFaults } from "./opinions";

const START = {
  manifest: "l.lab.yaml",
  files: new Map([
    ["l.lab.yaml", "version: 1\ncases: c.csv\nvariants: [{ name: a }]\n"],
    ["c.csv", "id,input\none,x\n"],
  ]),
};
const viewOf = ({ files, manifest }) => readLab(sourceOf(files), manifest);
const [only] = viewOf(START).cases.cases;
const text = fc.string({ unit: "binary" });

test("a choice, a mark and faults on any text are read back, and none disturbs another", () => {
  const replies = fc.uniqueArray(text, { minLength: 2, maxLength: 2 });
  const fault = fc.oneof(text, fc.constantFrom("__proto__", "constructor"));
  fc.assert(
    fc.property(
      replies,
      fault,
      text,
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      (texts, name, passage, order) => {
        const [first, second] = texts.map((reply) => ({ reply }));
        const named = { faults: [name], passages: Object.fromEntries([[name, passage]]) };
        const edits = [
          (lab) =>
            withPreference(withPreference(lab, only, [second, first], "both-bad"), only, [first, second], "first"),
          (lab) => withMark(lab, [only], first, false),
          (lab) => withFaults(lab, only, first, named),
        ];
        const lab = order.reduce((next, at) => edits[at](next), START);
        const { cases, opinions } = viewOf(lab);
        const { faults, passages } = namedFaults(opinions, only.askedHash, first);
        expect([faults, Object.entries(passages)]).toEqual([[name], [[name, passage]]]);
        expect(choiceBetween(opinions, only.askedHash, second, first)).toBe("second");
        expect(cases.cases[0].marks).toEqual([{ ...first, right: false }]);
        expect(lab.files.get("marks.jsonl").match(/\n/g)).toHaveLength(2);
      },
    ),
    { seed: 29 },
  );
});

test.each([
  ['{"case": "one", "reply": "a"}', "missing-key"],
  ['{"case": "one", "prefer": "first", "replies": [{"reply": "a"}]}', "two-replies"],
  ['{"case": "one", "prefers": "first", "replies": [{"reply": "a"}, {"reply": "b"}]}', "unknown-key"],
])("%s is refused at its line", (line, code) => {
  expect(attempt(() => readMarks("m.jsonl", `\n${line}\n`)).problem).toMatchObject({ code, at: { line: 2 } });
});
