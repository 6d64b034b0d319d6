import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED, variant } from "../../../tests/support/core.js";
import { lossTest } from "./lost";
import { casesStillNeeded, decisionOf, drawOrder, evidence, watchPairs } from "./stopping";
import { compare } from "./summary";

test.each([
  [8, 0, 28.4444],
  [9, 0, 51.2],
  [12, 1, 45.011],
  [13, 1, 78.019],
  [15, 2, 53.5425],
  [4, 20, 63.1553],
])("the evidence of %i fixed and %i broken is %f", (fixed, broke, expected) =>
  expect(evidence(fixed, broke)).toBeCloseTo(expected, 3),
);

const OUTCOMES = { "+": ["wrong", "pass"], "-": ["pass", "wrong"], "=": ["pass", "pass"], "!": ["wrong", "error"] };

/** A letter for each case, in the order of the draw. A space is one that the variant has not run. */
function decided(changes, variants = 1) {
  const cases = Array.from(changes, (_, n) => ({ id: `c${n}` }));
  const side = (at) =>
    drawOrder(cases).flatMap(({ id }, place) =>
      changes[place] === " " && at === 1
        ? []
        : { case: id, repeat: 1, checks: [{}], outcome: OUTCOMES[changes[place]]?.[at] ?? "pass" },
    );
  const [before, after] = [side(0), side(1)];
  return decisionOf({ results: before }, { results: after }, compare(before, [after])[0], {
    cases,
    mayStop: true,
    variants,
  });
}

test.each([
  ["+++++++++ ", 1, "better", true],
  ["--=-----!-- ", 1, "worse", true],
  ["++++++++  ", 1, "unclear", false],
  // The last case could make it eight to one at worst: p = 0.039.
  ["++++++++ ", 1, "better", true],
  ["+++++++++ ", 2, "unclear", false],
  // Cases that were run out of their turn may have been chosen for their outcome.
  ["    ++++++++++", 1, "unclear", false],
  // Unless the rest could not undo them.
  [" ++++++++++++", 1, "better", true],
  ["++++++==", 1, "better", false],
  ["++++++==", 2, "unclear", false],
  // p = 0.049, which a bench that could not stop would accept.
  ["----+++++++++++++", 1, "unclear", false],
])("%j among %i is %s", (changes, variants, verdict, stoppedEarly) =>
  expect(decided(changes, variants)).toMatchObject({ verdict, stoppedEarly }),
);

test("the watch stops exactly where the evidence first reaches fifty", () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom("+", "+", "+", "-", "="), { maxLength: 60, size: "max" }), (changes) => {
      const count = (sign, end) => changes.slice(0, end).filter((each) => each === sign).length;
      const first = changes.findIndex((_, at) => evidence(count("+", at + 1), count("-", at + 1)) >= 50);
      let known = 0;
      const pairAt = (place) => (place < known ? OUTCOMES[changes[place]].map((outcome) => [{ outcome }]) : undefined);
      const watch = watchPairs(pairAt, 1);
      expect(changes.findIndex(() => ++known && watch() !== null)).toBe(first);
    }),
    SEEDED,
  ));

test("a smaller difference needs more cases, and none has no answer", () =>
  expect([casesStillNeeded(5, 1, 20, 1), casesStillNeeded(3, 0, 12, 1), casesStillNeeded(4, 4, 20, 1)]).toEqual([
    75,
    25,
    null,
  ]));

const TASK = { input: "", history: [], expect: { fields: { kind: "a,b", "size.n": 12 } } };

test("no start of a reply that would pass is given up", () => {
  const isLost = lossTest(variant(), TASK);
  const members = fc.shuffledSubarray(
    Object.entries({ kind: "a,b", size: { m: [1, 2], n: 12 }, why: '", "kind": 1,' }),
    {
      minLength: 3,
    },
  );
  fc.assert(
    fc.property(members, fc.nat(2), fc.nat(90), (entries, indent, length) => {
      expect(isLost(`\n${JSON.stringify(Object.fromEntries(entries), null, indent)}`.slice(0, length))).toBe(false);
    }),
    SEEDED,
  );
});

test("a reply is lost at its first wrong field, or when it cannot be JSON, unless something could save it", () => {
  const isLost = lossTest(variant(), TASK);
  expect(['{"kind": "a",', '{"size": {"n": 1},', "Sure", "```", '{"kind": "a'].map(isLost)).toEqual([
    ...Array(4).fill(true),
    false,
  ]);
  expect(lossTest(variant(), { ...TASK, answerField: "kind" })("Sure")).toBe(false);
  expect(lossTest(variant({ settings: { repairs: 1 } }), TASK)).toBeUndefined();
  expect(lossTest(variant(), { ...TASK, marks: [{ reply: "x", right: true }] })).toBeUndefined();
});
