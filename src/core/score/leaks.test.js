import { expect, test } from "vitest";
import { exchangedIn, leaksAmong } from "./leaks";
import { compare } from "./summary";

function run(outcome, ...calls) {
  const events = calls.map(([tool, text, more]) => ({
    type: "tool-returned",
    result: { text, served: { server: "s", setup: "", tool, args: {}, writes: tool === "add", ...more } },
  }));
  return { case: "c", outcome, checks: [], exchanged: exchangedIn(events) };
}
const leaked = (...runs) => [...leaksAmong(runs.map((each) => [each])).values()].map(({ error }) => error.tool);

test.each([
  ["added", "error: already there"],
  ['{"count": 3}', '{"count": 4}'],
  ["[]", '[{"id": 7}]'],
  ["2 loans at 10:30", "3 loans at 10:31"],
  ["due 2027-01-16", "due 2027-01-30"],
  ["paid 12.50", "paid 25.00"],
  ["status: valid ok", "status: valid no"],
])("%s against %s is a leak", (one, other) => {
  const runs = [run("pass", ["add", one]), run("wrong", ["add", other], ["list", ""])];
  expect(leaked(...runs)).toEqual(["add", "add"]);
  expect(compare([runs[0]], [[runs[1]]])[0].broke).toEqual([]);
});

test.each([
  ['{"id": 41, "at": "2027-01-02T10:00:01.123Z"}', '{"id": 42, "at": "2027-01-02T10:00:09.004Z"}'],
  ['{"loan_id":"a","orderId":7}', '{"loan_id":"b","orderId":8}'],
  ["3f2b8c1e-0d4a-4b6f-9a1c-abcdefabcdef", "aaaaaaaa-bbbb-4ccc-8ddd-eeeeeeeeeeee"],
  ["Ticket #41 (L-0041), receipt 483920", "Ticket #42 (L-0042), receipt 102937"],
  ["took 12 ms at 1798900000.25", "took 9 ms at 1798900007.5"],
  ["Sat, 02 Jan 2027 9:59:58 AM, code x7K2pQ", "Sat, 02 Jan 2027 10:00:03 AM, code 9fLm3z"],
])("%s against %s is only times and ids", (one, other) =>
  expect(leaked(run("pass", ["add", one]), run("wrong", ["add", other]))).toEqual([]),
);

test.each([
  ["the outcomes agree", run("pass", ["add", "a"]), run("pass", ["add", "b"])],
  ["nothing wrote", run("pass", ["list", "a"]), run("wrong", ["list", "b"])],
  ["the calls had parted", run("pass", ["add", "a"], ["list", "a"]), run("wrong", ["list", "b"])],
  ["the arguments differ", run("pass", ["add", "a"]), run("wrong", ["add", "b", { args: { n: 1 } }])],
  ["the server was edited", run("pass", ["add", "a"]), run("wrong", ["add", "b", { setup: "new" }])],
])("there is no leak where %s", (_, ...runs) => expect(leaked(...runs)).toEqual([]));

test("the same calls that leave another time behind are a leak, if that is what the case checks", () => {
  const renewed = (outcome, due) => ({
    ...run(outcome, ["add", "ok"], ["get", due]),
    checks: [{ key: "afterwards", pass: outcome === "pass" }],
  });
  expect(leaked(renewed("pass", "2027-01-16T10:00"), renewed("wrong", "2027-01-30T10:00"))).toEqual(["get", "get"]);
});
