import { expect, test } from "vitest";
import { load, problemOf } from "../../../tests/support/core.js";
import { inputHashOf } from "../bench/identity";
import { changesBetween, checksFor } from "../explain/changes";
import { evaluateChecks } from "./expect";

async function caseWith(afterwards, manifest) {
  const { cases } = await load({
    "x.lab.yaml": { version: 1, cases: "c.json", variants: [{ name: "a", tools: "t.json" }], ...manifest },
    "t.json": [{ name: "read", result: "", parameters: { type: "object", properties: { id: {} } } }],
    "c.json": [{ input: "Go", expect: { afterwards } }],
  });
  return cases[0];
}

async function passes(checks, result, manifest) {
  const each = await caseWith([{ tool: "read", ...checks }], manifest);
  const seen = [{ tool: "read", args: {}, result: { ok: true, ...result } }];
  return (await evaluateChecks(each.expect, { seen }, each, {}))[0].pass;
}

const PYTHON_LIST = {
  text: '{"title": "Dune"}\n{"title": "Emma"}',
  json: { result: [{ title: "Dune" }, { title: "Emma" }] },
};

test.each([
  [{ equals: "on the shelf" }, { text: "On the shelf" }, true],
  [{ number: 3 }, { text: "Loans: 4" }, false],
  [{ contains: "Dune", excludes: "Nora" }, { text: "Dune, lent to Nora" }, false],
  [{ fields: { "loan.member": null } }, { text: '{"loan": {"member": null}}' }, true],
  [{ fields: { member: null } }, { text: "{}" }, false],
  [{ fields: { "[1].title": "Emma" } }, PYTHON_LIST, true],
  [{ fields: { "result[1].title": "Emma" } }, PYTHON_LIST, true],
  [{ excludes: "Dune" }, { text: "Found 1 loan.", json: { loans: ["Dune"] } }, false],
  [{ excludes: "205" }, { text: "2 loans", json: { ids: [101, 205] } }, false],
  [{ contains: "205" }, { text: "2 loans", json: { ids: [101, 205] } }, true],
  [{ equals: "Python 3.10" }, { text: "Python 3.1" }, false],
  [{ excludes: "result" }, PYTHON_LIST, true],
  [{ fields: { fee: "12.50", due: 3 } }, { text: '{"fee": "12.5", "due": "3.00"}' }, true],
  [{ fields: { code: "007" } }, { text: '{"code": 7}' }, false],
  [{ excludes: "Zoé" }, { text: String.raw`["Zo\u00e9"]` }, false],
  [{ excludes: "Dune" }, { ok: false, text: "error: key expired" }, false],
  [{ contains: "Dune" }, { ok: false, text: "error: no book named Dune" }, false],
])("%j on %j", async (checks, result, pass) => expect(await passes(checks, result)).toBe(pass));

test("its fields follow the lab's rules", async () =>
  expect(
    await passes({ fields: { fee: 2 } }, { text: '{"fee": 2.004}' }, { compare: { fee: { tolerance: 0.01 } } }),
  ).toBe(true));

test("a call with nothing to check is refused", async () =>
  expect(await problemOf(caseWith([{ tool: "read", contains: [] }]))).toMatchObject({ code: "checks-no-result" }));

test("a stored run serves another expected value, and not another call", async () => {
  const hashOf = async (id, contains) => inputHashOf(await caseWith([{ tool: "read", args: { id }, contains }]));
  expect(await hashOf(1, "a")).toBe(await hashOf(1, "b"));
  expect(await hashOf(1, "a")).not.toBe(await hashOf(2, "a"));
});

test.each([
  ['[{"book":"Dune"},{"book":"Emma"}]', '[{"book":"Emma"}]', { excludes: ["Dune"] }],
  ['{"book":"Dune","by":"Sam"}', '{"book":"Dune","by":null}', { fields: { by: null } }],
  ["Dune: out\nEmma: in", "Dune: in\nEmma: in", { contains: ["Dune: in"], excludes: ["Dune: out"] }],
  ['{"ids":[14,142],"n":2}', '{"ids":[142],"n":1}', { fields: { n: 1 } }],
  ['{"loans":["Dune"]}', '{"loans":[]}', { fields: { loans: [] }, excludes: ["Dune"] }],
])("pointing at what changed from %s to %s makes a check that tells them apart", async (before, after, checks) => {
  const [was, now] = [before, after].map((text) => ({ ok: true, text }));
  expect(checksFor(changesBetween(was, now).filter(({ isChanged }) => isChanged))).toEqual(checks);
  expect([await passes(checks, was), await passes(checks, now)]).toEqual([false, true]);
});
