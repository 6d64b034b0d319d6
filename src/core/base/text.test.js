import { expect, test } from "vitest";
import { closest } from "./text";

test.each([
  ["tolos", "tools"],
  ["otols", "tools"],
  ["Promt", "prompt"],
  ["tmeperatrue", "temperature"],
  ["otlos", null],
  ["", null],
])("%j is taken for %j", (word, meant) => expect(closest(word, ["prompt", "temperature", "tools"])).toBe(meant));
