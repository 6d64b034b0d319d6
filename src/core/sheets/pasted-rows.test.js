import fc from "fast-check";
import { expect, test } from "vitest";
import { SEEDED } from "../../../tests/support/core.js";
import { sourceOf } from "../files/files";
import { readLab } from "../lab/read-lab";
import { previewRows, withAddedRows } from "./column-preview";
import { blankLab } from "../edits/edit";
import { likelyRoles, rolesFor } from "./pasted-rows";

const viewOf = ({ files, manifest }) => readLab(sourceOf(files), manifest);
const blank = blankLab("New");
const guess = (text, file = "") => previewRows(viewOf(blank), file, text);
const pairsIn = (text, file) =>
  viewOf(withAddedRows(blank, viewOf(blank), guess(text, file))).cases.cases.map((each) => [
    each.input,
    ...Object.values(each.expect.fields ?? {}),
  ]);
const sheetOf = (rows, delimiter = "\t") => rows.map((row) => row.join(delimiter)).join("\n");

const ROWS = [
  ["Le colis est arrivé très vite", "positif"],
  ["Je ne commanderai plus ici", "négatif"],
  ["Parfait", "positif"],
  ["La boîte était ouverte et vide", "négatif"],
];
const HEADERS = [
  ["avis", "sentiment"],
  ["review", "label"],
  ["Message client", "Catégorie"],
  ["Texte de la demande", "Service"],
  ["Ce qui est dit", "Catégorie"],
  ["Was gesagt wurde", "Stimmung"],
];

test.each(HEADERS)("%s and %s are a header, however the sheet comes", (...header) => {
  for (const rows of [[header, ...ROWS], [header, ...ROWS].map((row) => row.toReversed())])
    for (const [delimiter, file] of [
      ["\t", ""],
      [";", ""],
      [",", ""],
      [";", "avis.csv"],
    ])
      expect(pairsIn(sheetOf(rows, delimiter), file), `${delimiter} ${file}`).toEqual(ROWS);
});

test("with no header, no row is lost, whichever is first", () => {
  const rows = [...ROWS, ["Quand serez-vous ouverts ?", "question"], ["Message vide", "question"]];
  const orders = fc.shuffledSubarray(rows, { minLength: rows.length });
  fc.assert(
    fc.property(orders, fc.constantFrom("\t", ";"), (order, delimiter) => {
      expect(pairsIn(sheetOf(order, delimiter))).toEqual(order);
    }),
    SEEDED,
  );
});

test.each([
  ["Avis\nTrès bon produit\nLivraison bien trop lente", true, ["input"]],
  ["Bonjour\nTrès bon produit\nLivraison bien trop lente", false, ["input"]],
  ["Message not delivered\nMy parcel is late\nI want a refund", false, ["input"]],
  ["Hello, my parcel is late\nHello, I want a refund\nHello, who is this", false, ["input"]],
  ["Commentaire\tNote\nTrès bien\t5\nTrop cher\t2", true, ["input", "answer"]],
  ["Calcul\tTotal\nDeux et deux\t4\nTrois et six\t9", true, ["input", "answer"]],
  ["Where is it\tship\nBilled twice\tbill\nWrong bill\tbill\nBad amount\tbill", false, ["input", "answer"]],
  ["Q\tA\nCapital of Peru?\tLima\nCapital of Chad?\tNdjamena", true, ["input", "answer"]],
  ["Deux et deux\t4\nTrois et six\t9", false, ["input", "answer"]],
  ["Demande\tRéponse type\nUn devis\tNous vous l’envoyons dans la journée", true, ["input", "answer"]],
  ["Date\tAvis\tTon\n3/1\tTrès bien\tbon\n4/1\tRien à dire\tbon", true, ["", "input", "answer"]],
  ["Date\tAvis\tTon\tAgent\n3/1\tTrès bien\tbon\tLéa\n4/1\tRien à dire\tbon\tLéa", true, ["", "input", "answer", ""]],
  ["Date\tAvis\tTon\tRayon\n3/1\tTrès bien\tbon\tthé\n4/1\tRien à dire\tbon\tthé", true, ["", "input", "Ton", "Rayon"]],
  ["Date\tTexte\tTotal\n3/1\tLe 3/1, payé 5\t5\n4/1\tLe 4/1, payé 6\t6", true, ["Date", "input", "Total"]],
])("%j has a header: %s, and the columns %j", (text, hasHeader, roles) =>
  expect(guess(text)).toMatchObject({ hasHeader, roles }),
);

test("a new lab's menu has a few of the roles", () => {
  const view = viewOf(blank);
  expect(likelyRoles(view)).toEqual([
    "answer",
    "contains",
    "check.containsAny",
    "check.excludes",
    "check.rubric",
    "note",
  ]);
  expect(rolesFor(view.cases)).toEqual(expect.arrayContaining(likelyRoles(view)));
});

test.each([
  "Reviews,\n,\n",
  "# Exported today\n",
  '"Reviews, March",\n',
  "What our customers said in March,\n",
  "Reviews,\nMarch 2026,\n",
])("the title %j is passed over", (title) =>
  expect(pairsIn(`${title}Review,Mood\nLate,sad\nFine,glad\nLost,sad\n`, "a.csv")).toEqual([
    ["Late", "sad"],
    ["Fine", "glad"],
    ["Lost", "sad"],
  ]),
);

test("a first row that lacks its answer is no title", () =>
  expect(pairsIn("It never came at all,\nLate,sad\nLost,sad\n", "a.csv").map(([input]) => input)).toEqual([
    "It never came at all",
    "Late",
    "Lost",
  ]));
