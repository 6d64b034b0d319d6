import { expect, test, vi } from "vitest";
import { openTab, undoOffered } from "../support/session.js";
import { PROMPT, sorter, SORTING } from "../support/sorting.js";
import { addVariant } from "../../src/core/edits/edit";
import { removeVariant } from "../../src/core/edits/references";
import { shownAmong } from "../../src/app/state/session/screen";

test("what Restore replaces can be had back after further edits and a reload", async () => {
  const tab = await openTab(SORTING, { reply: sorter });
  await tab.session.startBench();
  tab.type("p.txt", "An hour of work that was never benched.");
  tab.session.lab.restore(tab.entries()[0], "Restored");
  expect(tab.text("p.txt")).toBe(PROMPT);
  tab.type("notes.txt", "Something else.");
  await tab.reload();
  tab.session.lab.backTo(tab.session.lab.history.getState().find(({ label }) => label === "Restored").time);
  expect([tab.text("p.txt"), tab.text("notes.txt")]).toEqual(["An hour of work that was never benched.", undefined]);
  undoOffered();
  expect(tab.text("notes.txt")).toBe("Something else.");
});

test("a streak of typing is one step, and each undo goes one step further back", async () => {
  const tab = await openTab(SORTING);
  tab.type("p.txt", "Pasted.");
  for (const letter of " And typed.") tab.type("p.txt", tab.text("p.txt") + letter);
  const texts = [1, 2, 3].map(() => (tab.session.lab.undo(), tab.text("p.txt")));
  expect(texts).toEqual(["Pasted.", PROMPT, PROMPT]);
});

test("Present's Reset keeps the scores, and what another editor wrote", async () => {
  const tab = await openTab({ ...SORTING, "notes.txt": "Before." }, { reply: sorter });
  tab.session.present.toggle();
  await tab.session.startBench();
  tab.type("p.txt", "A flood is urgent. Answer in one word.");
  await tab.session.startBench();
  await tab.writeElsewhere("notes.txt", "From another editor.");
  tab.session.present.reset();
  expect([tab.text("p.txt"), tab.text("notes.txt")]).toEqual([PROMPT, "From another editor."]);
  expect((await tab.standings()).a).toMatchObject({ isStale: false, summary: { counts: { pass: 18, wrong: 9 } } });
});

test("Present hides a variant by its name, through a rename, and forgets one that is deleted", async () => {
  const { session } = await openTab(SORTING);
  const { lab, screen } = session;
  const add = (name) => lab.edit((files) => addVariant(files, "a", name, true).lab);
  const shown = () => shownAmong(lab.view().variants, screen.getState().hiddenVariants).map(({ spec }) => spec.name);
  ["b", "c"].forEach(add);
  screen.setState({ hiddenVariants: ["b"] });
  session.renameVariant("b", "z");
  expect(shown()).toEqual(["a", "c"]);
  lab.edit((files) => removeVariant(files, "z"));
  add("z");
  expect(shown()).toEqual(["a", "c", "z"]);
});

test("a closed session stops its work, and takes no more edits", async () => {
  const tab = await openTab(SORTING, { reply: (body) => ({ ...sorter(body), until: new Promise(() => {}) }) });
  const { session } = tab;
  const work = [session.startBench(), session.runs.start()];
  await vi.waitUntil(() => tab.engine.requests.length === 2, 10_000);
  await tab.reload();
  await Promise.all(work);
  await vi.waitUntil(() => tab.engine.aborted === 2, 10_000);
  expect(session.lab.edit((lab) => ({ ...lab, files: new Map() }))).toBe(false);
  expect([tab.stageRuns(), tab.entries()]).toEqual([[], []]);
});
