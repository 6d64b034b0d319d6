// The table of cases: pasting into it, its form, and how its problems are worded.
import { columnsToFill } from "../../src/core/sheets/pasted-cells";
import { openTab, undoOffered } from "../support/session.js";
import { expect, test } from "vitest";
import { pasteCells } from "../../src/app/panels/cases/paste-cells";
import { notices } from "../../src/app/state/notices";
import { withoutCase } from "../../src/core/edits/edit-cases";
import { words } from "../../src/messages/english";
import { words as french } from "../../src/messages/french";
import { fileOnScreen, problemOnScreen, wordsOnScreen } from "../../src/messages/on-screen";

const labOf = (text, file = "c.csv") => ({
  "lab.lab.yaml": `version: 1\ncases: ${file}\nmarks: m.jsonl\nvariants: [{ name: a, prompt: p.txt }]\n`,
  "p.txt": "Sort it.",
  "m.jsonl": "",
  [file]: text,
});
const INPUTS = "input\none\ntwo\nthree\n";
const ANSWER = [["answer"]];

/** Gives whether the table took the paste, which otherwise goes into the cell as a text. */
function paste({ session }, text, row, paths, html = "") {
  let isTaken = false;
  const event = {
    clipboardData: { getData: (type) => (type === "text/html" ? html : text) },
    currentTarget: { value: "", selectionStart: 0, selectionEnd: 0, blur() {}, focus() {} },
    preventDefault: () => (isTaken = true),
  };
  pasteCells(event, session, row, paths);
  return isTaken;
}

test.each([
  ["good\r\nbad\r\ngood\r\n", 0, "one,good\ntwo,bad\nthree,good\n", "Pasted 3 rows."],
  ["good\n\nbad", 0, "one,good\ntwo,\nthree,bad\n", "Pasted 3 rows."],
  ["bad\ngood", 1, "one,\ntwo,bad\nthree,good\n", "Pasted 2 rows."],
  ["question\nbad\nbad", 0, "one,question\ntwo,bad\nthree,bad\n", "Pasted 3 rows."],
  ["Mood\ngood\nbad\ngood", 0, "one,good\ntwo,bad\nthree,good\n", "Pasted 3 rows, without the header “Mood”."],
  ["good\nbad\ngood\nbad", 0, "one,good\ntwo,bad\nthree,good\n,bad\n", "Pasted 4 rows, which adds 1 case."],
])("%j at row %i fills a column that the lab lacked, and one undo takes it back", async (text, row, rows, said) => {
  const tab = await openTab(labOf(INPUTS));
  paste(tab, text, row, columnsToFill(tab.session.lab.view().cases, [["input"]]));
  expect([tab.text("c.csv"), notices.getState().text]).toEqual([`input,answer\n${rows}`, said]);
  undoOffered();
  expect(tab.text("c.csv")).toBe(INPUTS);
});

test("a block fills to the right, one too wide is refused, and a letter or JSON stays one text", async () => {
  const tab = await openTab(labOf(INPUTS));
  const both = [["input"], ...ANSWER];
  expect([paste(tab, "Hello,\nIt broke.", 0, both), paste(tab, '{\n"a": 1\n}', 0, ANSWER)]).toEqual([false, false]);
  paste(tab, "a\tb\nc\td", 0, ANSWER);
  expect([tab.text("c.csv"), notices.getState().text]).toEqual([
    INPUTS,
    expect.stringMatching(/2 columns.*room for 1/),
  ]);
  paste(tab, '"two\nlines"\tb\nc\td', 1, both, "<table>");
  expect(tab.text("c.csv")).toBe('input,answer\none,\n"two\nlines",b\nc,d\n');
});

test("the form stays with its case when another is deleted or brought back, and closes with its own", async () => {
  const { lab, screen } = (await openTab(labOf(INPUTS))).session;
  const after = (change) => (change(), screen.getState().editedCase);
  const remove = (row) => () => lab.remove("", (files, view) => withoutCase(files, view, row));
  screen.setState({ editedCase: 1 });
  expect([remove(0), undoOffered, remove(2), remove(1)].map(after)).toEqual([0, 1, 1, null]);
});

test.each([
  ["c.csv", "input,answer\none,1\n,2\n", "c.csv:3: ", /^Row 2: This case has nothing/],
  ["c.csv", "input,answer\none,1\none,1\n", "c.csv:3: Line 3", /^Row 2 is a copy of row 1\./],
  ["c.csv", "input,check.maxWords\none,few\n", "c.csv:2: ", /^Row 1: “Words, at most” must/],
  ["c.jsonl", '\n{"input":"one","expect":{"containsAny":{"a":1}}}\n', "c.jsonl:2: ", /^Row 1: “Contains one of” must/],
  ["c.jsonl", '{"input":"one","contains":"1","mood":"x"}\n', "c.jsonl:1: ", /^The column `mood`/],
  ["c.jsonl", '{"input":"one"}\n{"input\n', "c.jsonl:2: ", /^c\.jsonl:2: /],
])("a problem in %s with %j is at %s in a file, and by its row on screen", async (file, text, place, shown) => {
  const view = (await openTab(labOf(text, file))).session.lab.view();
  const [problem] = [...view.cases.problems, ...view.cases.warnings];
  expect(words.problem(problem).slice(0, place.length)).toBe(place);
  expect(problemOnScreen(problem, view, words)).toMatch(shown);
});

test("checks and files have names in words on screen", async () => {
  const { view } = (await openTab(labOf(INPUTS))).session.lab;
  expect(["containsAny", "turn2.fields.total", "rubric.2"].map(wordsOnScreen(words, view).checks.name)).toEqual([
    "contains one of",
    "total (turn 2)",
    "criterion 2",
  ]);
  const namesIn = (t) => ["m.jsonl", "p.txt", "x.md"].map((path) => fileOnScreen(path, view(), "lab.lab.yaml", t));
  expect(namesIn(words)).toEqual(["Marks on replies", "System prompt of a", "`x.md`"]);
  expect([namesIn(french)[0], french.checks.name("fields.answer")]).toEqual(["Notes des réponses", "réponse"]);
});
