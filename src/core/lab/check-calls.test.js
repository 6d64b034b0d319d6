import { expect, test, vi } from "vitest";
import { filesOf, problemOf, services } from "../../../tests/support/core.js";
import { labFiles } from "../../../tests/support/own-task.js";
import { words } from "../../messages/english";
import { sourceOf } from "../files/files";
import { allCallProblems } from "./check-calls";
import { checkLab } from "./check-lab";
import { readLab } from "./read-lab";

const CHECKOUT = {
  $ref: "#/$defs/Loan",
  $defs: {
    Loan: {
      type: "object",
      properties: {
        days: { type: "integer", minimum: 1, maximum: 30 },
        member: { anyOf: [{ $ref: "#/$defs/Member" }, { type: "null" }] },
        shelves: { type: "array", items: { enum: ["new", "old"] } },
        note: { type: "string", default: null },
        extra: { type: "object", additionalProperties: { type: "string" } },
      },
    },
    Member: { type: "object", properties: { card: { type: "string", pattern: "^M\\d+$" } }, required: ["card"] },
  },
};
const listing = (tools, more) => ({
  tools: Object.entries(tools).map(([name, parameters]) => ({ name, description: "", parameters })),
  ...more,
});
const LISTINGS = { desk: listing({ checkout: CHECKOUT, delete: {} }), shop: listing({ delete: {}, buy: {} }) };
const mcpServers = { desk: { command: "desk" }, shop: { command: "shop" } };

function viewOf(checks, { listings = LISTINGS, files, ...manifest } = {}) {
  const rows = [checks].flat().map((each, index) => ({ input: `Case ${index}`, expect: each }));
  const lab = labFiles(rows, { mcpServers, variants: [{ name: "a", servers: ["desk", "shop"] }], ...manifest }, files);
  return readLab(sourceOf(filesOf(lab)), "x.lab.yaml", new Map(Object.entries(listings)));
}
const said = async (...given) => (await allCallProblems(viewOf(...given), services.validator)).map(words.problem);
const call = (args, more) => ({ calls: [{ tool: "checkout", args, ...more }] });

test.each([
  [
    { never: ["check_out"] },
    "c.jsonl:1: A check names the tool `check_out`, which no variant has. Did you mean `checkout`?",
  ],
  [{ tool: "delete" }, "Did you mean `desk_delete` or `shop_delete`?"],
  [{ calls: ["shop_buy"] }, "Did you mean `buy`?"],
  [{ calls: ["renew"] }, "There is: checkout, desk_delete, shop_delete, buy."],
  [{ tool: "checkout", args: { day: 1 } }, "`day`, which `checkout` does not have. Did you mean `days`?"],
  [call({ member: { cart: "M1" } }), "`member.cart`, which `checkout` does not have. Did you mean `card`?"],
  [call({}, { absent: ["member.cart"] }), "`member.cart`"],
  [call({ day: 1 }, { fails: true }), "`day`"],
  [call({ days: 31 }), "not allow 31 for `checkout.days`"],
  [call({ days: "3" }), 'not allow "3"'],
  [call({ days: [3] }), "not allow [3]"],
  [call({ "member.card": "7" }), "`checkout.member.card`"],
  [call({ shelves: ["new", "used"] }), "`checkout.shelves[1]`"],
  [call({ "extra.any": 1 }), "`checkout.extra.any`"],
])("%j is an error before any call", async (checks, text) => {
  expect(await said(checks)).toEqual([expect.stringContaining(text)]);
  expect(words.problem(await problemOf(checkLab(viewOf(checks), services.validator)))).toContain(text);
});

test("what can be is no error", async () =>
  expect(
    await said([
      { tool: null },
      { args: { days: 99 } },
      { tool: "buy", args: { "any.thing": [1] } },
      call(
        { days: 30, member: null, note: null, "shelves[0]": "old", extra: { any: "x" } },
        { absent: ["member.card"] },
      ),
      call({ days: 31 }, { fails: true }),
    ]),
  ).toEqual([]));

test("a rule of compare excuses a value, but not its type", async () => {
  const compare = { days: { tolerance: 1 }, shelves: { text: "loose" } };
  expect(await said([call({ days: 30.5, shelves: ["NEW"] }), call({ days: "3" })], { compare })).toEqual([
    expect.stringContaining("c.jsonl:2"),
  ]);
});

test("a hidden tool counts, and so does one of a variant that is not benched", async () => {
  const variants = [
    { name: "a", servers: ["desk"], describe: "d.json" },
    { name: "b", servers: ["shop"] },
  ];
  const view = viewOf(
    { never: ["checkout", "buy"] },
    { variants, files: { "d.json": { checkout: { hidden: true } } } },
  );
  expect(await problemOf(checkLab(view, services.validator, ["a"]))).toBeNull();
});

test("an unlisted server makes no false error, and lets no unknown name be forbidden", async () => {
  const variants = ["desk", "shop"].map((name) => ({ name, servers: [name] }));
  const codeOf = async (checks, benched) =>
    (
      await problemOf(
        checkLab(viewOf(checks, { variants, listings: { desk: LISTINGS.desk } }), services.validator, benched),
      )
    )?.code;
  expect(await codeOf({ never: ["buy"] })).toBeUndefined();
  expect(await codeOf({ calls: ["buy", { tool: "checkout", args: { days: 99, by: 1 } }] }, ["desk"])).toBeUndefined();
  expect(await codeOf({ never: ["check_out"] }, ["desk"])).toBe("name-unlisted");
  expect(await codeOf(call({}, { absent: ["day"] }), ["desk"])).toBe("name-unlisted");
});

test("a tool that may yet come is a warning, unless its name looks like a slip", async () => {
  const listings = { ...LISTINGS, shop: { ...LISTINGS.shop, announcesTools: true } };
  const codes = async (checks, more) =>
    (await allCallProblems(viewOf(checks, more), services.validator)).map(({ code }) => code);
  const checks = [{ calls: ["renew"] }, { calls: ["check_out"] }, { never: ["renew"] }];
  expect(await codes(checks, { listings })).toEqual(["name-to-come", "no-such-tool", "no-such-tool"]);
  expect(await codes(checks, { goal: { score: 1, edit: ["tools"] } })).toEqual([
    "name-to-come",
    "no-such-tool",
    "name-to-come",
  ]);
  expect((await checkLab(viewOf(checks[0], { listings }), services.validator)).warnings).toMatchObject([
    { name: "renew" },
  ]);
});

test("many values take few validations, and every forbidden one is found", async () => {
  const validator = { validate: vi.fn((schema, value) => services.validator.validate(schema, value)) };
  const checks = Array.from({ length: 3000 }, (_, index) =>
    call({ days: 1 + (index % 300), "member.card": `M${index}` }),
  );
  expect(await allCallProblems(viewOf(checks), validator)).toHaveLength(2700);
  expect(validator.validate.mock.calls.length).toBeLessThan(10);
});
