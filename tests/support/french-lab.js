// A lab with nothing but French in it, and a model that fails in a different way on each of its cases.
import { calls, lastMessage, says, systemOf } from "./mock-engine.js";

const SCHEMA = {
  type: "object",
  properties: { rayon: { enum: ["fruits", "épices"] }, prix: { type: "number" } },
  required: ["rayon"],
};

const REPLIES = {
  pomme: says({ rayon: "fruits", prix: 1.5 }, { reasoning: "Voyons." }),
  poire: says({ rayon: "épices", prix: 1.5 }),
  prune: says('```\n{"rayon": "fruits"}\n```'),
  figue: says({ rayon: "légumes" }),
  cerise: says("Aucune idée."),
  fraise: says('{"rayon": "fru', { finish: "length" }),
  mangue: says(""),
  poivre: { status: 400, body: JSON.stringify({ error: { message: "Requête mal formée" } }) },
};

export const SHOP = {
  "épicerie.lab.yaml": {
    version: 1,
    title: "Épicerie",
    cases: "cas.json",
    compare: { prix: { tolerance: 0.01 } },
    goal: { score: 0.75, maxPromptTokens: 50, edit: ["prompt"] },
    defaults: { schema: "format.json" },
    variants: [
      { name: "brève", prompt: "breve.txt" },
      { name: "soignée", prompt: "soignee.txt", schemaInPrompt: true },
    ],
  },
  "format.json": SCHEMA,
  "breve.txt": "Trouve le rayon.",
  "soignee.txt": "Trouve le rayon.\nSois précis.\nFais de ton mieux.",
  "cas.json": Object.keys(REPLIES).map((input) => ({ input, rayon: "fruits", prix: 1.5 })),
};

export const handInOf = (name) => ({
  ...SHOP,
  "épicerie.lab.yaml": {
    ...SHOP["épicerie.lab.yaml"],
    "x-handin": { name, variant: "brève", claimed: { score: 1, cases: 8, model: "petit" } },
  },
  "breve.txt": name === "Anne" ? "Sois précis." : "Devine.",
});

export function shopkeeper(body) {
  if (systemOf(body).startsWith("You improve"))
    return says({ blame: "Trop vague.", pick: 0, line: 1, action: "add_after", text: "Sois précis." });
  return systemOf(body).includes("précis") ? REPLIES.pomme : (REPLIES[lastMessage(body)] ?? REPLIES.pomme);
}

const weigh = { name: "peser", description: "Pèse un fruit.", result: "120 g", confirm: true };
const fruit = { type: "object", properties: { fruit: { type: "string" } }, required: ["fruit"] };

const SERVER = `import { createInterface } from "node:readline";
const results = {
  initialize: {
    protocolVersion: "2025-06-18",
    serverInfo: { name: "compteur", version: "1" },
    capabilities: { tools: {} },
    instructions: "Compte d’abord.",
  },
  "tools/list": { tools: [{ name: "compter", description: "Compte les fruits.", inputSchema: { type: "object" } }] },
};
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = method in results ? { result: results[method] } : { error: { code: -32601, message: "Inconnue" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
`;

/** It has a tool, a server to add, and a case for every kind of check. */
export const SCALES = {
  "balance.lab.yaml": {
    version: 1,
    title: "Balance",
    cases: "cas.json",
    variants: [{ name: "seule", prompt: "consigne.txt", tools: "outils.json" }],
  },
  "consigne.txt": "Pèse le fruit.",
  "outils.json": [{ ...weigh, parameters: fruit }],
  "compteur.mjs": SERVER,
  "verif.js": "export default () => ({ pass: false, reason: 'Trop lourd' });",
  "cas.json": [
    {
      input: "Pèse la pomme.",
      expect: {
        tool: "peser",
        keyword: "poire",
        args: { fruit: "poire" },
        argsSchema: { required: ["masse"] },
        calls: ["peser"],
        never: ["peser"],
      },
    },
    {
      input: "Bonjour",
      expect: {
        equals: "Salut",
        oneOf: ["Salut"],
        contains: "Salut",
        containsAny: ["Salut"],
        states: ["Salut"],
        excludes: "Voici",
      },
    },
    {
      input: "Combien ?",
      expect: { matches: "kilo", number: 3, maxWords: 1, script: "verif.js", rubric: "La réponse est polie." },
      turns: [{ input: "Et ensuite ?", expect: { number: 4 } }],
    },
    { input: "Soupèse la poire.", expect: { tool: "peser" } },
  ],
};

export function weigher(body) {
  if (body.response_format) return says({ reason: "Un peu sèche.", verdict: "no" });
  if (lastMessage(body).startsWith("Pèse")) return calls("peser", { fruit: "pomme" });
  return says(lastMessage(body).startsWith("Soupèse") ? '[peser(fruit="poire")]' : "Voici 120 grammes.");
}
