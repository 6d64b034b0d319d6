import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { filesUnder, labsIn } from "../scripts/shipped-files.ts";
import { listFiles } from "../src/node/host/folder";
import { ROOT, scratchFolder } from "./support/command.js";

test.each([
  ["18.20.0", 1],
  ["20.18.3", 1],
  ["20.19.0", 0],
  ["21.7.3", 1],
  ["22.11.0", 1],
  ["22.12.0", 0],
  ["24.0.0", 0],
])("on Node %s the check before installing exits with %i", (node, status) => {
  const code = `Object.defineProperty(process, "versions", { value: { node: "${node}" } }); await import("./scripts/check-node.js");`;
  const run = spawnSync(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT, encoding: "utf8" });
  expect([run.status, run.stderr.includes(`this is ${node}`)]).toEqual([status, status === 1]);
});

test("what macOS and Windows leave in a folder is no lab, and no file of one", () => {
  const litter = [".DS_Store", "Thumbs.db", "a/.DS_Store", "a/._x.txt", "a/desktop.ini"];
  const { path, remove } = scratchFolder(Object.fromEntries([...litter, "a/x.txt"].map((name) => [name, ""])));
  onTestFinished(remove);
  expect([labsIn(path), filesUnder(path), listFiles(path, "")]).toEqual([["a"], ["a/x.txt"], ["a/x.txt"]]);
});
