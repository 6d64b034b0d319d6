import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { converse, never, script, SEEDED, services, tool, variant } from "../../../tests/support/core.js";
import { calls, inTurn, says } from "../../../tests/support/mock-engine.js";
import { words } from "../../messages/english";
import { causeRemarks } from "../../messages/remarks";
import { checkValue } from "../checks/expect";
import { madeWithDefaults } from "../checks/parameters";
import { failureGroups } from "../report/causes";
import { commonCause } from "./common-cause";
import { scoreRun } from "./score";
import { summarise } from "./summary";

const BOOK = { book: { type: "integer" } };
const LEND = tool(
  "checkout",
  BOOK,
  script('export default ({ book }) => { if (book === 2) throw "already lent"; return "lent"; }'),
);
const lend = (book, name = "checkout") => calls(name, { book });

async function scored(checks, replies, tools = [LEND], settings) {
  const { events } = await converse(variant({ tools, settings }), inTurn(...replies, says("Done.")));
  return scoreRun(events, { input: "Hello", history: [], expect: checks }, { ...services, signal: never, tools });
}
const outcome = async (...given) => (await scored(...given)).outcome;

describe("calls", () => {
  const [SUCCEEDS, FAILS] = [{ calls: [{ tool: "checkout" }] }, { calls: [{ tool: "checkout", fails: true }] }];

  test.each([
    ["succeeded", [lend(1)], "pass", "wrong"],
    ["failed", [lend(2)], "wrong", "pass"],
    ["was invalid", [lend("one")], "wrong", "pass"],
    ["failed, and then succeeded", [lend(2), lend(1)], "pass", "pass"],
    ["was not made", [], "wrong", "wrong"],
  ])("a call that %s", async (_, replies, ...outcomes) =>
    expect([await outcome(SUCCEEDS, replies), await outcome(FAILS, replies)]).toEqual(outcomes),
  );

  test("each call of one reply has its own result", async () => {
    const both = { calls: [...lend(2).calls, ...lend(1).calls] };
    const expecting = (book) => outcome({ calls: [{ tool: "checkout", args: { book } }] }, [both]);
    expect([await expecting(1), await expecting(2)]).toEqual(["pass", "wrong"]);
  });

  test("the mismatch says that the call failed, and why", async () => {
    const [{ actual, reason }] = (await scored(SUCCEEDS, [lend(2)])).checks;
    expect(checkValue("calls", actual, words.checks)).toBe('a failed call to checkout({"book":2})');
    expect(reason).toBe("checkout → error: already lent");
  });

  test("a valid call to a tool with no result is a success", async () =>
    expect(await outcome(SUCCEEDS, [lend(1)], [tool("checkout", BOOK, { kind: "manual" })])).toBe("pass"));

  test("a script sees each call's result", async () => {
    const source = "export default ({ calls }) => ({ pass: true, reason: JSON.stringify(calls) })";
    const { checks } = await scored({ script: { file: "check.js", source } }, [lend(2), lend(1)]);
    expect(JSON.parse(checks[0].reason)).toEqual([
      { tool: "checkout", args: { book: 2 }, ok: false, result: "error: already lent" },
      { tool: "checkout", args: { book: 1 }, ok: true, result: "lent" },
    ]);
  });
});

describe("a renamed tool", () => {
  const tools = [{ ...LEND, name: "lend_book", original: "checkout" }];
  const checks = { tool: "checkout", calls: [{ tool: "checkout" }], never: ["checkout"] };
  const passes = (score) => score.checks.map(({ pass }) => pass);

  test("keeps its earlier name in checks and results", async () => {
    const score = await scored(checks, [lend(1, "lend_book")], tools);
    expect(passes(score)).toEqual([true, true, false]);
    expect([score.checks[0].actual, score.calls[0].tool]).toEqual(["checkout", "checkout"]);
  });

  test("is only attempted by a call to its earlier name", async () => {
    expect(passes(await scored(checks, [lend(1)], tools))).toEqual([false, false, false]);
    expect(await outcome({ calls: [{ tool: "checkout", fails: true }] }, [lend(1)], tools)).toBe("wrong");
  });
});

describe("defaults and paths", () => {
  const $defs = {
    Page: { type: "object", properties: { size: { type: "integer", default: 10 }, from: { type: "integer" } } },
    Cat: { properties: { kind: { const: "cat" }, lives: { default: 9 } } },
    Dog: { properties: { kind: { const: "dog" }, lives: { default: 1 } } },
    Search: {
      type: "object",
      properties: {
        limit: { type: "integer", default: 5 },
        page: { anyOf: [{ $ref: "#/$defs/Page" }, { type: "null" }], default: null },
        pages: { type: "array", items: { $ref: "#/$defs/Page" } },
        first: { allOf: [{ $ref: "#/$defs/Page" }], default: {} },
        pet: { oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }] },
        again: { $ref: "#/$defs/Search", default: {} },
      },
    },
  };
  const parameters = { $ref: "#/$defs/Search", $defs };
  const tools = [{ ...tool("search", {}, { kind: "result", text: "found" }), parameters }];

  test.each([
    [{ limit: 5 }, {}, { limit: 6 }],
    [{ page: null }, {}, { page: {} }],
    [{ "page.size": 10 }, { page: { from: 1 } }, {}],
    [{ page: { from: 1, size: 10 } }, { page: { from: 1 } }, { page: { from: 2 } }],
    [{ page: { from: 1 } }, { page: { from: 1, size: 10 } }, { page: { from: 1, size: 11 } }],
    [{ "pages[1].size": 10 }, { pages: [{ size: 1 }, {}] }, { pages: [{}] }],
    [{ "pages[0]": {} }, { pages: [{ size: 10 }] }, { pages: [{ size: 1 }] }],
    [{ "first.size": 10 }, {}, { first: { size: 1 } }],
    [{ "pet.lives": 1 }, { pet: { kind: "dog" } }, { pet: { kind: "cat" } }],
    [{ "again.limit": 5 }, {}, { again: { limit: 1 } }],
  ])("%j is met by %j, and not by %j", async (args, right, wrong) => {
    for (const checks of [{ args }, { calls: [{ tool: "search", args }] }]) {
      expect(await outcome(checks, [calls("search", right)], tools)).toBe("pass");
      expect(await outcome(checks, [calls("search", wrong)], tools)).toBe("wrong");
    }
  });

  test("absent looks at what the model wrote", async () => {
    const checks = { calls: [{ tool: "search", args: { "page.size": 10 }, absent: ["page.size"] }] };
    const writing = (page) => outcome(checks, [calls("search", { page })], tools);
    expect([await writing({}), await writing({ size: 10 })]).toEqual(["pass", "wrong"]);
  });

  test("a default never replaces what the model wrote", () => {
    const names = ["limit", "page", "pages", "first", "pet", "size", "kind"];
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(null, 0, "cat"),
        fc.array(tie("value"), { maxLength: 2 }),
        tie("object"),
      ),
      object: fc.dictionary(fc.constantFrom(...names), tie("value"), { maxKeys: 3, noNullPrototype: true }),
    }));
    fc.assert(
      fc.property(object, (args) => {
        const once = madeWithDefaults(args, names, parameters);
        expect(once).toMatchObject(args);
      }),
      SEEDED,
    );
  });
});

describe("failed calls", () => {
  const ANSWER = { contains: ["lent"] };
  const results = (...runs) => Promise.all(runs.map((replies) => scored(ANSWER, replies, TOOLS)));
  const TOOLS = [
    tool(
      "checkout",
      BOOK,
      script(
        'export default ({ book }) => { if (book > 1) throw book > 2 ? "no such book" : "key expired"; return "ok"; }',
      ),
    ),
    tool("ask", {}, { kind: "manual" }),
  ];

  test("are counted by tool, with their commonest reason, and invalid or manual calls are not", async () => {
    const all = await results(
      [lend(3), lend(2)],
      [lend(2), lend(1)],
      [lend("one"), calls("ask", {}), calls("nope", {})],
    );
    expect(summarise(all).failedCalls).toEqual([{ tool: "checkout", count: 3, reason: "key expired" }]);
    expect(summarise(all.slice(2)).failedCalls).toEqual([]);
  });

  test("are the common cause when no call works, even beside a case that needs none", async () => {
    const all = [...(await results([lend(2)], [lend(2)], [lend(2)])), await scored({ contains: ["Done"] }, [])];
    expect(causeRemarks([{ name: "a", results: all }], words)).toEqual([
      expect.stringContaining("`checkout` fails with “key expired”"),
    ]);
    expect(failureGroups(all).map(({ cause }) => cause.kind)).toEqual(["failedCall"]);
  });

  test("are not the cause when other calls work", async () =>
    expect(commonCause(await results([lend(2)], [lend(2)], [lend(2)], [lend(1)]))).toHaveProperty(
      "check.key",
      "contains",
    ));
});

describe("a refused call", () => {
  const tools = [{ ...LEND, confirm: true }, tool("find", {}, { kind: "result", text: "found" })];

  test("leaves its run unscored, and is no failed call", async () => {
    const score = await scored({ contains: ["Done"] }, [lend(1)], tools);
    expect(score).toMatchObject({
      outcome: "error",
      isUnscored: true,
      error: { code: "call-refused", tool: "checkout" },
    });
    expect(score.failedCalls).toBeUndefined();
  });

  test.each([
    [{ never: ["checkout"], contains: ["lent"] }, "wrong"],
    [{ never: ["find"] }, "error"],
    [{ tool: "checkout" }, "pass"],
    [{ tool: "find", contains: ["lent"] }, "wrong"],
    [{ tool: "checkout", contains: ["lent"] }, "error"],
    [{ calls: [{ tool: "checkout", fails: true }] }, "error"],
  ])("under %j is %s", async (checks, expected) => expect(await outcome(checks, [lend(1)], tools)).toBe(expected));

  test("is not a tool's own error in the same words", async () => {
    const source = 'export default () => { throw "the user refused this call"; }';
    expect(await outcome({ contains: ["Done"] }, [lend(1)], [tool("checkout", BOOK, script(source))])).toBe("pass");
  });
});
