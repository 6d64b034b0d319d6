// Labs: the menu, and the ways to begin one.
import { counter } from "../format/numbers";

const count = counter("en");

export const labWords = {
  labs: {
    label: (title: string) => `Lab: ${title}`,
    untitled: "My lab",
    add: "New lab",
    duplicate: "Duplicate this lab",
    rename: "Rename this lab",
    remove: "Delete this lab",
    download: {
      title: (site: string) => `Download a lab from ${site}?`,
      hint: "The link that you followed names a lab on another site, which will see your request. It opens as a copy, and nothing in it runs until you ask.",
      going: "Downloading the lab…",
      agree: "Download and open",
    },
    lessons: "Lessons",
    fromExample: "Fresh copy of a lesson",
  },
  newLab: {
    ask: "Drop or paste what you have, or say what you want done",
    hint: "Rows from a spreadsheet, messages, PDFs or text files, an MCP server's configuration, a log, a shared lab, a promptfoo file…\n\nOr: “Classify each message as billing, delivery or other.”",
    what: "What should the model do? This is its first prompt",
    pickFiles: "Choose files",
    pickFolder: "Choose a folder",
    reading: (file: string) => `Reading ${file}…`,
    run: (cases: number) => `Run on ${count(cases, "case")}`,
    start: "Start",
    empty: "Start with an empty lab",
    addTo: (title: string) => `Add to “${title}”`,
    remove: (what: string) => `Remove: ${what}`,
    sheet: (file: string, rows: number) => `${file || "A sheet"}: ${count(rows, "row")}`,
    texts: (texts: number, areFiles: boolean) =>
      areFiles
        ? `${count(texts, "text")}, as the model will get ${texts === 1 ? "it" : "them"}`
        : count(texts, "message"),
    more: (texts: number) => `And ${count(texts, "other")}.`,
    unread: (pages: number[]) =>
      `No text came from ${pages.length === 1 ? "page" : "pages"} ${pages.join(", ")}: blank, scanned or damaged.`,
    tooLong: (tokens: number, room: number) =>
      `This is about ${count(tokens, "token")}, and the model has room for ${count(room, "token")}. Keep the part that matters, or give the engine a larger context.`,
    reads: "Read this text as",
    splits: { lines: "A case a line", paragraphs: "A case a paragraph", whole: "One case", prompt: "The prompt" },
    servers: (servers: number) =>
      servers === 1 ? "An MCP server" : `${servers} MCP servers. Choose the one to begin with`,
    leftOut: (keys: string[]) => `Left out: ${keys.join(", ")}.`,
    examples: "Or try an example:",
    starters: {
      invoices: "Invoices to JSON",
      context: "Answers from a context",
      chat: "A chat with a tool",
      loans: "A server whose tools act",
    },
  },
};
