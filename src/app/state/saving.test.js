import "../../../tests/support/browser-globals.js";
import { expect, test } from "vitest";
import { filesOf } from "../../../tests/support/core.js";
import { browserLabs } from "../platform/browser-labs";
import { allSaved, save, savedLabs } from "./saving";
import { LESSONS } from "./shipped";

test("a lesson that two tabs begin at once keeps the edits of both, with no conflict", async () => {
  const manifest = "lab.lab.yaml";
  const lesson = (more) => filesOf({ [manifest]: "title: Lesson", "a.txt": "A", "b.txt": "B", ...more });
  LESSONS.push({ id: "lesson", lab: { manifest, files: lesson() } });
  const entry = { id: "lesson", manifest, title: "Lesson", revision: 0, created: 1 };
  await browserLabs.write(entry, new Map(), lesson({ "a.txt": "Theirs" }));

  save({ id: "lesson", manifest, files: lesson({ "b.txt": "Ours" }) });
  await allSaved();
  expect(savedLabs.getState().conflicts).toEqual([]);
  expect((await browserLabs.read("lesson")).files).toEqual(lesson({ "a.txt": "Theirs", "b.txt": "Ours" }));
});
