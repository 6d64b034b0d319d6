import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readGuide } from "./guide";
import { editedText, editsIn, everyEditOf, isMade } from "./guide-edits";

const GUIDE = `# Title

Start.

## Predict

Which?

- This
- That

<!-- done: choice -->

## Edit

\`\`\`text edit=p.txt
## Not a step
\`\`\`

<!-- done: edit -->

See.

## Read
`;

describe("a guide", () => {
  test("is read as steps, each with what to do and what to see", () =>
    expect(readGuide(GUIDE)).toEqual({
      intro: "# Title\n\nStart.",
      steps: [
        { title: "Predict", task: "Which?", outcome: "", deed: "choice", choices: ["This", "That"] },
        { title: "Edit", task: "```text edit=p.txt\n## Not a step\n```", outcome: "See.", deed: "edit", choices: [] },
        { title: "Read", task: "", outcome: "", deed: null, choices: [] },
      ],
    }));

  test("reads the same as Windows saves it, or as it is loosely typed", () => {
    const typed = GUIDE.replace("<!-- done: choice -->", " <!--Done : Choice-->  ").replace("- That", "* That ");
    expect(readGuide(typed.replaceAll("\n", "\r\n"))).toEqual(readGuide(GUIDE));
  });

  test("with no step to tick is shown whole, as it is written", () =>
    fc.assert(
      fc.property(fc.array(fc.constantFrom("# A", "## B", "- c", "```", "<!-- note -->", "", "é\r")), (lines) => {
        expect(readGuide(lines.join("\n"))).toEqual({ intro: lines.join("\n"), steps: [] });
      }),
      { seed: 21 },
    ));
});

describe("a guide's edit", () => {
  const after = (text, diff) => editedText(new Map([["p", text]]), editsIn(`\`\`\`diff edit=p\n${diff}\`\`\``)[0]);

  test.each([
    ["replaces whole lines", "xa\na\nb\n", "-a\n+$&\n", "xa\n$&\nb\n"],
    ["adds at the end", "a", "+b\n", "a\nb\n"],
    ["adds after a line", "a\nc\n", " a\n+b\n", "a\nb\nc\n"],
    ["takes a line out", "a\nb\n", " a\n-b\n", "a\n"],
    ["is not made twice", "a\nb\nc\n", " a\n+b\n", "a\nb\nc\n"],
    ["finds its lines in a file from Windows", "a\r\nb\r\n", "-a\n+c\n", "c\nb\n"],
    ["cannot be made once its lines are gone", "mine\n", "-a\n+b\n", null],
  ])("%s", (_, text, diff, wanted) => expect(after(text, diff)).toBe(wanted));

  test("makes no new file, and a fence that names none is no edit", () => {
    expect(editedText(new Map(), editsIn(GUIDE)[0])).toBeNull();
    expect(editsIn("```diff\n+a\n```")).toEqual([]);
  });

  test("counts as made once it is, and not before", () =>
    fc.assert(
      fc.property(
        fc.shuffledSubarray(["a", "b", "c", "d", "e", "f"], { minLength: 1 }),
        fc.nat(),
        fc.boolean(),
        (lines, at, removes) => {
          const files = new Map([["p", lines.map((line) => `${line}\n`).join("")]]);
          const line = lines[at % lines.length];
          const [edit] = editsIn(`\`\`\`diff edit=p\n${removes ? `-${line}\n` : ` ${line}\n+z\n`}\`\`\``);
          expect(everyEditOf(files, [edit]).map((state) => isMade(state, edit))).toEqual([false, true]);
        },
      ),
      { seed: 21 },
    ));
});
