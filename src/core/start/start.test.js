import fc from "fast-check";
import { expect, test } from "vitest";
import { importServers } from "../edits/import-servers";
import { openingMessages } from "../run/conversation";
import { EMPTY_DRAFT, labOf, viewOf, withDocument, withSetup, withSheet } from "./draft";
import { firstPrompt } from "./first-prompt";
import { kindOfText, likelySplit, piecesOf } from "./pasted";

const NAMING = { untitled: "My lab", variant: "first", language: "en" };
const made = (draft, naming = NAMING) =>
  viewOf(labOf(draft, draft.prompt ?? firstPrompt(draft, naming.language), naming));
const sheet = (text, file = "") => withSheet(EMPTY_DRAFT, file, text);
const MOODS = "Review\tMood\nIt came late\tsad\nWhat a find\tglad\nNever again\tsad\nThank you all\tglad\n";

test.each([
  ["prompt", "Sort each message into billing, delivery or other."],
  ["prompt", "You are a clerk.\n\nBe brief, and polite.\nNever guess."],
  ["prompt", "Résume le texte.\nSois bref."],
  ["messages", "Where is my parcel?\nI want a refund, now\nHello"],
  ["messages", "Translate this for me?\nHow are you?\nHi"],
  ["messages", "Sorting out my account took a week\nReading the bill is hard"],
  ["messages", `Dear Sir, ${"the tap leaks. ".repeat(60)}`],
  ["messages", "Classify these as billing or delivery:\n- It is late\n- I paid twice"],
  ["prompt", "Answer by these rules:\n- Be brief\n- Never guess"],
  ["sheet", MOODS],
  ["sheet", "question,answer\nTwo and two?,4"],
  ["sheet", '{"input": "a", "answer": "b"}\n{"input": "c", "answer": "d"}'],
  ["servers", "npx -y some-server ."],
  ["servers", '{"mcpServers": {"a": {"command": "node", "args": ["a.js"]}}}'],
  ["servers", "http://127.0.0.1:3001/mcp"],
  [
    "servers",
    '{"mcpServers": {"a": {"type": "sse", "url": "https://example.org/a", "headers": {"Authorization": "Bearer abc"}}}}',
  ],
  ["servers", "mcpServers:\n  a:\n   command: node\n      env: {API_KEY: abc"],
  ["servers", "API_KEY=abc npx some-server | tee log"],
  ["prompt", "You are a shell helper. Example:\n```\npython main.py\n```"],
  ["messages", "It fails when I type\n```\nnpm run dev\n```\n\nWhere is my invoice?"],
  ["address", "https://example.org/mcp-course/lab.zip"],
  ["address", "https://example.org/mcp/lab.zip"],
  ["log", '[{"role": "user", "content": "Hi"}]'],
  ["part", '{"type": "object", "properties": {"a": {"type": "string"}}}'],
  ["promptfoo", "prompts:\n  - Hi {{name}}\ntests:\n  - vars: {name: Ada}\n"],
])("%s: %j", (kind, text) => expect(kindOfText("", text)).toBe(kind));

test("messages are cut at blank lines if there are any, and lose a list's marks", () => {
  const cut = (text) => piecesOf(text, likelySplit(text));
  expect(cut("Hello,\nit broke.\n\nThanks\n")).toEqual(["Hello,\nit broke.", "Thanks"]);
  expect(cut("1. One\n2. Two")).toEqual(["One", "Two"]);
  expect(cut("- 5 degrees\nTwo")).toEqual(["- 5 degrees", "Two"]);
});

test.each([
  [MOODS, "Read the message, and give its “Mood”.\nReply with one of these labels, and nothing else: glad, sad."],
  ["question\tanswer\nTwo and two?\t4\nOne and one?\t2", "Answer the question briefly, and end with your answer."],
  [
    "text\tcity\nI live in Oslo\tOslo\nFrom Rome\tRome",
    "Read the message, and give its “city”. Reply with that alone.",
  ],
  [
    "text\tcity\tsize\nOslo, big\tOslo\tbig",
    "Read the message, and reply with a JSON object that has these fields: city, size.",
  ],
  ["ticket\tmessage\nT-17\tIt broke\nT-25\tIt is late", "Reply to the message in a few sentences."],
])("the first prompt suits the sheet %j", (text, prompt) => {
  const view = made(sheet(text));
  expect(view.variants[0].read.variant.prompt).toBe(prompt);
  expect(view.cases.problems).toEqual([]);
});

test("the user's own words are the prompt, and a French lab says its language", () => {
  const view = made({ ...sheet(MOODS, "avis.tsv"), prompt: "Trie." }, { ...NAMING, language: "fr" });
  expect(view.manifest).toMatchObject({ title: "avis", language: "fr" });
  expect(view.variants[0].read.variant.prompt).toBe("Trie.");
  expect(view.cases.cases).toHaveLength(4);
});

test("a column that is a variable reaches the model", () => {
  const { variants, cases } = made(sheet("context\tquestion\tanswer\nIt takes 50 minutes.\tHow long?\t50"));
  expect(openingMessages(variants[0].read.variant, cases.cases[0]).at(-1).content).toBe(
    "context: It takes 50 minutes.\n\nHow long?",
  );
});

test("only the chosen server is offered, and its key stays out of the lab", () => {
  const config = { a: { command: "a" }, b: { command: "b", env: { API_KEY: "hunter2hunter2" } } };
  const draft = withSetup(EMPTY_DRAFT, { servers: importServers(JSON.stringify(config)), offered: "b" });
  expect(made(draft).manifest.variants[0].servers.map(({ name }) => name)).toEqual(["b"]);
  expect([...labOf(draft, "", NAMING).files.values()].join()).not.toContain("hunter2");
});

test("each document is one case whose input is its text, whatever that looks like", () => {
  const text = fc.oneof(
    fc.constantFrom("007", "true", "[1]", '{"a": 1}', "=A1", "a\n\n{{b}}"),
    fc.string({ unit: "grapheme" }),
  );
  fc.assert(
    fc.property(
      fc.uniqueArray(text.map((each) => each.trim()).filter(Boolean), { minLength: 1, maxLength: 5 }),
      (texts) => {
        const draft = texts.reduce(
          (next, each) => withDocument(next, { name: "a.txt", text: each, unread: [] }, "whole"),
          EMPTY_DRAFT,
        );
        const { cases, problems } = made(draft).cases;
        expect(problems).toEqual([]);
        expect(cases.map(({ input }) => input)).toEqual(texts);
        expect(new Set(cases.map(({ id }) => id)).size).toBe(texts.length);
      },
    ),
    { seed: 32, numRuns: 60 },
  );
});

test("the prompt names the fields as they are scored", () => {
  const view = made(sheet("Message\tCatégorie\tPriorité\nEn panne\tréseau\thaute\nTrop cher\tprix\thaute"));
  const fields = Object.keys(view.cases.cases[0].expect.fields);
  expect(fields).toHaveLength(2);
  expect(view.variants[0].read.variant.prompt).toContain(fields.join(", "));
});

test("a second sheet is refused, and a file that comes again counts once", () => {
  expect(() => withSheet(sheet(MOODS, "a.tsv"), "b.tsv", MOODS)).toThrow("second-sheet");
  expect(withSheet(sheet(MOODS, "a.tsv"), "a.tsv", `${MOODS}Fine\tglad`).sheet.preview.rows).toHaveLength(5);
  const add = (draft) => withDocument(draft, { name: "a.txt", text: "A", unread: [] }, "whole");
  expect(add(add(EMPTY_DRAFT)).documents).toHaveLength(1);
});
