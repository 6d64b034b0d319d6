// Le guichet de prêt d’une bibliothèque : un serveur MCP qui ne demande que Node. Ses outils modifient livres.json.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const FILE = new URL("./livres.json", import.meta.url);

function bookNamed(books, titre) {
  const book = books.find((each) => each.titre.toLowerCase() === titre.toLowerCase());
  if (!book) throw new Error(`aucun livre ne s’intitule ${titre}`);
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
    parameters: { titre: { type: "string" } },
    readOnly: true,
    run: (books, { titre }) => bookNamed(books, titre),
  },
  sortie: {
    description: "Sortie.",
    parameters: { titre: { type: "string" }, lecteur: { type: "string" } },
    run(books, { titre, lecteur }) {
      const book = bookNamed(books, titre);
      if (book.emprunteur) throw new Error(`ce livre est déjà prêté à ${book.emprunteur}`);
      return Object.assign(book, { emprunteur: lecteur, jours_restants: 21 });
    },
  },
  entree: {
    description: "Entrée.",
    parameters: { titre: { type: "string" } },
    run(books, { titre }) {
      const book = bookNamed(books, titre);
      if (!book.emprunteur) throw new Error(`ce livre n’est pas prêté`);
      return Object.assign(book, { emprunteur: null, jours_restants: 0 });
    },
  },
  modifier: {
    description: "Modifier.",
    parameters: { titre: { type: "string" } },
    run(books, { titre }) {
      const book = bookNamed(books, titre);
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
