import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { converse, filesOf, never, scriptedTarget, services } from "../../../tests/support/core.js";
import { calls, says } from "../../../tests/support/mock-engine.js";
import { judgeAsker, judgeIdentity } from "../bench/judging";
import { suggestCase } from "../drafts/suggest";
import { suggestForTool } from "../drafts/suggest-for-tool";
import { BLANK_CASE } from "../edits/case-draft";
import { sourceOf } from "../files/files";
import { propose } from "../improve/proposer";
import { linesFor } from "../improve/step-text";
import { readLab } from "../lab/read-lab";
import { callFacts, refusedTool } from "../score/failed-calls";
import { FRENCH_PHRASES } from "./model-text";

const FILES = {
  "s.json": {
    type: "object",
    properties: { size: { enum: ["S", "M"] }, count: { type: "integer", maximum: 9 }, tags: { not: {} } },
    required: ["drink"],
  },
  "t.json": [
    { name: "by_hand" },
    { name: "erase", result: "done", confirm: true },
    { name: "broken", run: "broken.js" },
    { name: "long", result: "x".repeat(5000) },
    { name: "search", builtin: "search_notes", parameters: { properties: { query: { type: "string" } } } },
  ],
  "broken.js": "export default 1",
  "skills/tea/SKILL.md": "---\nname: tea\ndescription: Le thé\n---\nInfuser.",
  "skills/tea/more.md": "Plus.",
  "p.txt": "Tu tries les messages de la boutique.",
};

function labWith(language, variant = {}) {
  const manifest = { version: 1, language, variants: [{ name: "a", ...variant }] };
  return readLab(sourceOf(filesOf({ ...FILES, "x.lab.yaml": manifest })), "x.lab.yaml");
}
const readIn = (language, variant) => labWith(language, variant).variants[0].read;

test.each([
  ["fr", "fr"],
  ["FR", "fr"],
  ["fr-FR", "fr"],
  ["fr_CA", "fr"],
  ["en-GB", "en"],
  [undefined, undefined],
])("the language %s is read as %s", (written, read) => expect(labWith(written).manifest.language).toBe(read));

test.each(["de", "french", 3, ["fr"]])("the language %j is refused, with the choices", (written) =>
  expect(labWith(written).problem).toMatchObject({ code: "unknown-choice", key: "language", choices: ["en", "fr"] }),
);

test.each([
  [{ prompt: "p.txt", schema: "s.json", constrain: true }, false],
  [{ repairs: 1 }, true],
  [{ schema: "s.json", schemaInPrompt: true }, true],
  [{ tools: "t.json" }, true],
  [{ skills: "skills" }, true],
])("English makes no run of %j stale, and French does: %s", (variant, isStale) => {
  const [unsaid, english, french] = [undefined, "en", "fr"].map((language) => readIn(language, variant).hash);
  expect([english !== unsaid, french !== unsaid]).toEqual([false, isStale]);
});

test("a French lab gives its schema and asks for a repair in French", async () => {
  const { variant } = readIn("fr", { schema: "s.json", schemaInPrompt: true, repairs: 1 });
  const { requests } = await converse(variant, () => says('Voilà : {"size": "XL", "count": 12, "tags": 1}'));
  const [system, , , repair] = requests[1].messages.map(({ content }) => content);
  expect(system).toMatch(/^Réponds uniquement en JSON/);
  expect(repair.split(/\n|; (?!retire)/)).toEqual([
    "Ta réponse n'a pas été acceptée :",
    "- il y a du texte autour du JSON ; retire-le",
    '- la valeur doit avoir la propriété "drink"',
    'size doit être l\'une de ces valeurs : ["S","M"]',
    "count doit être <= 9",
    'tags ne respecte pas la règle "not" du schéma',
    "Réponds de nouveau, avec le JSON corrigé et rien d'autre.",
  ]);
});

test.each([
  ["nowhere", {}, /^erreur : aucun outil ne s'appelle "nowhere"/],
  ["search", { query: 1 }, /^erreur : arguments invalides : query doit être de type string$/],
  ["search", { query: "thé" }, /^aucun résultat$/],
  ["long", {}, /\[coupé à 4000 caractères, sur 5000\]$/],
  ["load_skill", { name: "tea" }, /Cette compétence a d'autres fichiers/],
  ["load_skill", { name: "tea", file: "x" }, /^erreur : aucun fichier/],
  ["by_hand", {}, /^erreur : cet outil n'a pas d'implémentation$/],
  ["erase", {}, /^erreur : cet outil demande un accord/, { refused: "erase" }],
  ["broken", {}, /^erreur : le script/, { reason: "le script n'exporte pas de fonction par défaut" }],
])("a French lab answers %s %j in French, and scores it as before", async (name, args, result, known = {}) => {
  const { variant } = readIn("fr", { tools: "t.json", skills: "skills" });
  const reply = ({ messages }) => (messages.length > 2 ? says("Fini.") : calls(name, args));
  const { results, events, requests } = await converse(variant, reply);
  expect(results[0]).toMatch(result);
  expect(requests[0].messages[0].content).toMatch(/^Quand une demande/);
  expect(requests[0].tools.at(-1).description).toMatch(/^Donne les instructions/);
  expect(refusedTool(events)).toBe(known.refused);
  if (args.file === undefined) expect(callFacts(events, []).failedCalls?.[0].reason).toBe(known.reason);
});

test("a French lab has a French judge, whose verdicts are kept apart from the English one's", async () => {
  const target = scriptedTarget(() => says({ reason: "Oui.", verdict: "yes" }));
  const [unsaid, english, french] = [undefined, "en", "fr"].map((language) => ({ ...target, language }));
  expect(await judgeAsker(french, { ...services, signal: never })("{}")).toEqual({ pass: true, reason: "Oui." });
  expect(target.requests[0].messages[0].content).toMatch(/^Tu vérifies/);
  expect(judgeIdentity(english)).toEqual(judgeIdentity(unsaid));
  expect(judgeIdentity(french)).not.toEqual(judgeIdentity(unsaid));
});

test("a step's lines follow the lab's language, or else the prompt's", () => {
  const line = (language, prompt) => linesFor(readIn(language, { prompt }).variant).labels("a");
  expect([line(undefined, "p.txt"), line("en", "p.txt"), line("fr")]).toEqual([
    "Les étiquettes sont : a.",
    "The labels are: a.",
    "Les étiquettes sont : a.",
  ]);
});

test.each([
  [
    "fr",
    [/^Tu améliores.*Prompt système :/s, /^Tu écris.*Écris un nouveau cas/s, /^Écris ce qu'un client.*en français/s],
  ],
  ["en", [/^You improve.*System prompt:/s, /^You write.*Write one new case/s, /^Write what a customer.*in English/s]],
])(
  "the proposer and the suggestions are asked in the lab's language, %s, on a French page",
  async (language, asked) => {
    const view = labWith(language, { prompt: "p.txt" });
    const target = scriptedTarget(() => says({}));
    const given = { ...services, signal: never, view, target, seed: 0 };
    await propose({ variant: view.variants[0].read.variant, cases: [], failures: [] }, [], given);
    await suggestCase(given, [{ ...BLANK_CASE, input: "Bonjour" }], 0);
    await suggestForTool(given, null, "fr", 0);
    const sent = target.requests.map(({ messages }) => messages.map(({ content }) => content).join("\n"));
    expect(sent).toEqual(asked.map((pattern) => expect.stringMatching(pattern)));
  },
);

test("each French phrase takes the values of its English, and the exported programs say no other", () => {
  const slots = (phrase) => phrase.match(/[{}]+/g);
  expect(Object.values(FRENCH_PHRASES).map(slots)).toEqual(Object.keys(FRENCH_PHRASES).map(slots));
  for (const file of ["main.py", "main.ts"]) {
    const said = [...readFileSync(`src/programs/${file}`, "utf8").matchAll(/\bsay\(\s*(["'])(.*?)\1/g)];
    expect(said.length).toBeGreaterThan(25);
    for (const [, , phrase] of said) expect(Object.keys(FRENCH_PHRASES)).toContain(phrase.replace("\\n", "\n"));
  }
});
