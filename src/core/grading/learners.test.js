import { expect, test } from "vitest";
import { latestOfEach } from "./learners";

const given = (file, cover = {}, name = "Ана Ли") => ({ file, name, value: { notebook: [], ...cover } });
const [MAY, JUNE] = ["2026-05-01T10:00:00Z", "2026-06-01T10:00:00Z"];
const counted = (all, isOne) =>
  latestOfEach(all, () => isOne).map(({ file, replaces = [] }) => [file, ...replaces].join(" over "));

test.each([
  ["the later time", [given("a", { time: JUNE }), given("b", { time: MAY }, "ана  ли")], ["a over b"]],
  [
    "the later notebook",
    [given("a", { notebook: [{ time: JUNE }] }), given("b", { notebook: [{ time: MAY }] })],
    ["a over b"],
  ],
  ["the last given", [given("a"), given("b")], ["b over a"]],
  ["each name in one browser", [given("a", { browser: "1" }), given("b", { browser: "1" }, "Bo")], ["a", "b"]],
  [
    "each browser of one name",
    [given("a"), given("b", { browser: "1" }), given("c", { browser: "2" })],
    ["b over a", "c"],
  ],
  [
    "one that cannot be read, beside the one that can",
    [given("a"), { file: "b", name: "Ана Ли", problem: {} }],
    ["a", "b"],
  ],
])("what counts is %s", (_, all, files) => expect(counted(all)).toEqual(files));

test("the instructor has the last word", () => {
  expect(counted([given("a"), given("b")], false)).toEqual(["a", "b"]);
  expect(counted([given("a", { browser: "1" }), given("b", { browser: "2" })], true)).toEqual(["b over a"]);
});
