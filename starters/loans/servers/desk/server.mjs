// A library's loans desk, as an MCP server that needs only Node. Its tools really change books.json.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const FILE = new URL("./books.json", import.meta.url);

function bookNamed(books, title) {
  const book = books.find((each) => each.title.toLowerCase() === title.toLowerCase());
  if (!book) throw new Error(`no book is named ${title}`);
  return book;
}

const TOOLS = {
  lookup: {
    description: "Lookup.",
    parameters: { text: { type: "string" } },
    readOnly: true,
    run: (books, { text }) => books.filter((book) => book.title.toLowerCase().includes(text.toLowerCase())),
  },
  get_book: {
    description: "Get a book.",
    parameters: { title: { type: "string" } },
    readOnly: true,
    run: (books, { title }) => bookNamed(books, title),
  },
  checkout: {
    description: "Checkout.",
    parameters: { title: { type: "string" }, member: { type: "string" } },
    run(books, { title, member }) {
      const book = bookNamed(books, title);
      if (book.borrower) throw new Error(`this book is already lent to ${book.borrower}`);
      return Object.assign(book, { borrower: member, days_left: 21 });
    },
  },
  checkin: {
    description: "Checkin.",
    parameters: { title: { type: "string" } },
    run(books, { title }) {
      const book = bookNamed(books, title);
      if (!book.borrower) throw new Error(`this book is not on loan`);
      return Object.assign(book, { borrower: null, days_left: 0 });
    },
  },
  update: {
    description: "Update.",
    parameters: { title: { type: "string" } },
    run(books, { title }) {
      const book = bookNamed(books, title);
      if (!book.borrower) throw new Error(`this book is not on loan`);
      return Object.assign(book, { days_left: book.days_left + 14 });
    },
  },
};

function callTool({ name, arguments: args }) {
  try {
    const books = JSON.parse(readFileSync(FILE, "utf8"));
    const result = TOOLS[name].run(books, args);
    if (!TOOLS[name].readOnly) writeFileSync(FILE, JSON.stringify(books, null, 2));
    return { content: [{ type: "text", text: JSON.stringify(result) }] };
  } catch (error) {
    return { content: [{ type: "text", text: error.message }], isError: true };
  }
}

// The least of the protocol: one JSON-RPC message on each line. A real server would use an official SDK.
const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "desk", version: "1.0.0" },
  }),
  "tools/list": () => ({
    tools: Object.entries(TOOLS).map(([name, { description, parameters, readOnly = false }]) => ({
      name,
      description,
      inputSchema: { type: "object", properties: parameters, required: Object.keys(parameters) },
      annotations: { readOnlyHint: readOnly },
    })),
  }),
  "tools/call": callTool,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = METHODS[method] ? { result: METHODS[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
