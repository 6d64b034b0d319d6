// Le guichet de prêt d’une bibliothèque : un serveur MCP qui ne demande que Node. Ses outils modifient livres.json.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const FILE = new URL("./livres.json", import.meta.url);

function bookWith(books, id) {
  const book = books.find((each) => each.id === id);
  if (!book) throw new Error(`aucun livre n’a l’identifiant ${id}`);
  return book;
}

const TOOLS = {
  chercher: {
    description: "Chercher.",
    parameters: { texte: { type: "string" } },
    readOnly: true,
    run: (books, { texte }) => books.filter((book) => book.titre.toLowerCase().includes(texte.toLowerCase())),
  },
  lire_fiche: {
    description: "Lire une fiche.",
    parameters: { id: { type: "integer" } },
    readOnly: true,
    run: (books, { id }) => bookWith(books, id),
  },
  sortie: {
    description: "Sortie.",
    parameters: { id: { type: "integer" }, lecteur: { type: "string" } },
    run(books, { id, lecteur }) {
      const book = bookWith(books, id);
      if (book.emprunteur) throw new Error(`ce livre est déjà prêté à ${book.emprunteur}`);
      return Object.assign(book, { emprunteur: lecteur, jours_restants: 21 });
    },
  },
  entree: {
    description: "Entrée.",
    parameters: { id: { type: "integer" } },
    run(books, { id }) {
      const book = bookWith(books, id);
      if (!book.emprunteur) throw new Error(`ce livre n’est pas prêté`);
      return Object.assign(book, { emprunteur: null, jours_restants: 0 });
    },
  },
  prolonger: {
    description: "Prolonger.",
    parameters: { id: { type: "integer" } },
    run(books, { id }) {
      const book = bookWith(books, id);
      if (!book.emprunteur) throw new Error(`ce livre n’est pas prêté`);
      return Object.assign(book, { jours_restants: book.jours_restants + 14 });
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

// Le minimum du protocole : un message JSON-RPC par ligne. Un vrai serveur prendrait un SDK officiel.
const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "guichet", version: "1.0.0" },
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
