import { expect, test } from "vitest";
import { sharedChecks, withSharedCheck } from "./edit-checks";

test.each(["", "checks:\n", "checks: {}\n"])("a manifest with %j takes its first check", (line) => {
  const manifest = "lab.lab.yaml";
  const lab = { manifest, files: new Map([[manifest, `version: 1\n${line}variants: [{ name: a }]\n`]]) };
  expect(sharedChecks(withSharedCheck(lab, { key: "noNewNumbers", value: true }))).toEqual({ noNewNumbers: true });
});
