import { expect, test } from "vitest";
import { closest, fileStem } from "./text";

test.each([
  ["tolos", "tools"],
  ["otols", "tools"],
  ["Promt", "prompt"],
  ["tmeperatrue", "temperature"],
  ["otlos", null],
  ["", null],
])("%j is taken for %j", (word, meant) => expect(closest(word, ["prompt", "temperature", "tools"])).toBe(meant));

test.each([
  ["Zoë Müller: Tri / 1", "zoe-muller-tri-1"],
  ["Андрей Ёлкин", "андрей-ёлкин"],
  ["أحمد علي", "أحمد-علي"],
  ["王小明 김민준", "王小明-김민준"],
  ["प्रिया ❤️", "प्रिया"],
  ["AUX", "aux-1"],
  ["明".repeat(100), "明".repeat(60)],
  ["../..", ""],
])("%j is %j in a file's name", (name, stem) => expect(fileStem(name)).toBe(stem));
