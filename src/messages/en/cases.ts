// The table of cases, and the files.
import { columnHeadings } from "../format/columns";
import { counter } from "../format/numbers";

const count = counter("en");
const and = (names: readonly string[]) => new Intl.ListFormat("en-GB").format(names);

export const caseWords = {
  cases: {
    heading: columnHeadings("en"),
    convert: "Convert to edit here",
    converted: "Converted the cases. Their first file is kept.",
    columnName: "Any name",
    variableHint: "a variable, which prompts can use",
    newVariable: (name: string) => `Variable {{${name}}}`,
    answer: "Answer",
    field: (name: string) => `Expected field: ${name}`,
    record: "Kept, and not scored",
    answerRule: "Each reply is read for the answer that it gives, which is then compared with this one.",
    number: (row: number) => `Case ${row}`,
    row: (row: number) => `Row ${row}`,
    quoted: (name: string) => `“${name}”`,
    marks: "Marks on replies",
    newCase: "New case",
    everyCase: "Every case",
    toConfirm: "to confirm",
    labelledBy: (model: string) => `Model-labelled by ${model}, and not scored. Correct what it expects, then:`,
    confirm: "Confirm this case",
    addFile: "Add from a file",
    locked: "These cases are locked against edits by accident.",
    unlock: "Unlock",
    whichColumn: "Which column is which?",
    roleOf: (column: string) => `Meaning of column ${column}`,
    asItIs: "(as it is)",
    leftOut: "(leave out)",
    hasHeader: "The first row is a header",
    needsInput: "Choose the column that is sent to the model.",
    renames: "A column that gets a new meaning is renamed in the file.",
    addRows: (rows: number) => `Add ${count(rows, "case")}`,
    added: (rows: number) => `Added ${count(rows, "case")}.`,
    pasted: (rows: number, added: number, header?: string) =>
      `Pasted ${count(rows, "row")}${header ? `, without the header “${header}”` : ""}${added > 0 ? `, which adds ${count(added, "case")}` : ""}.`,
    tooWide: (width: number, room: number) =>
      `Nothing was pasted: there are ${width} columns to paste, and room for ${room} from this cell. Add a column, or start further left.`,

    column: "Column",
    more: "More…",
    addColumn: "Add a column",
    fieldHint: "a field of the reply",
    columnHints: {
      answer: "what the reply must state, in its own words",
      id: "a name for the case",
      history: "earlier messages, or a file of them",
      note: "a remark, which is not scored",
    },
    cell: (column: string, row: number) => `${column}, case ${row}`,
    addHint: "Type a case here, or paste rows from a spreadsheet",
    remove: (row: number) => `Delete case ${row}`,
    mendInFiles: "Mend it under Files.",
  },
  files: {
    notes: {
      title: "Notes",
      add: "Add a note",
      newName: "note.md",
      none: "No notes",
      noneHint: "A tool can list, read and search the notes that you write here.",
    },
    all: { title: "Files", add: "Add a file", newName: "prompts/examples.json", none: "No files", noneHint: "" },
    rename: "Rename",
    remove: (name: string) => `Delete ${name}`,
    usedBy: (names: string[]) => `Edits change ${and(names)}`,
  },
};
