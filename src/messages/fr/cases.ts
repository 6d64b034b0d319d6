import type { caseWords as english } from "../en/cases";
import { columnHeadings } from "../format/columns";
import { counter } from "../format/numbers";

const count = counter("fr");
const and = (names: readonly string[]) => new Intl.ListFormat("fr").format(names);

export const caseWords: typeof english = {
  cases: {
    heading: columnHeadings("fr", {
      input: "entrée",
      answer: "réponse",
      history: "historique",
      turns: "tours",
      tags: "étiquettes",
      expect: "attendu",
    }),
    convert: "Convertir pour modifier ici",
    converted: "Les cas sont convertis. Leur premier fichier est gardé.",
    columnName: "Un nom au choix",
    variableHint: "une variable, pour les prompts",
    newVariable: (name) => `Variable {{${name}}}`,
    answer: "Réponse attendue",
    field: (name) => `Champ attendu : ${name}`,
    record: "Gardée, sans être notée",
    answerRule: "Établi lit ce que le modèle a répondu, et vérifie que c’est bien celle-ci.",
    number: (row) => `Cas ${row}`,
    row: (row) => `Ligne ${row}`,
    quoted: (name) => `« ${name} »`,
    marks: "Notes des réponses",
    newCase: "Nouveau cas",
    everyCase: "Tous les cas",
    toConfirm: "à confirmer",
    labelledBy: (model) => `Étiqueté par le modèle ${model}, et hors score. Corrigez ce qu’il attend, puis :`,
    confirm: "Confirmer ce cas",
    addFile: "Ajouter depuis un fichier",
    locked: "Ces cas sont verrouillés contre les modifications par mégarde.",
    unlock: "Déverrouiller",
    whichColumn: "Que contient chaque colonne ?",
    roleOf: (column) => `Rôle de la colonne ${column}`,
    asItIs: "(telle quelle)",
    leftOut: "(ignorer)",
    hasHeader: "La première ligne est un en-tête",
    needsInput: "Choisissez la colonne envoyée au modèle.",
    renames: "Une colonne qui change de rôle est renommée dans le fichier.",
    addRows: (rows) => `Ajouter ${count(rows, "cas", "cas")}`,
    added: (rows) => `${count(rows, "cas ajouté", "cas ajoutés")}.`,
    pasted: (rows, added, header) =>
      `${count(rows, "ligne collée", "lignes collées")}${header ? `, sans l’en-tête « ${header} »` : ""}${added > 0 ? `, ce qui ajoute ${count(added, "cas", "cas")}` : ""}.`,
    tooWide: (width, room) =>
      `Rien n’a été collé : il y a ${width} colonnes à coller, et de la place pour ${room} depuis cette cellule. Ajoutez une colonne, ou partez plus à gauche.`,

    column: "Colonne",
    more: "Plus…",
    addColumn: "Ajouter une colonne",
    fieldHint: "un champ de la réponse",
    columnHints: {
      answer: "ce que la réponse doit énoncer, avec ses propres mots",
      id: "un nom pour le cas",
      history: "les messages précédents, ou un fichier qui les contient",
      note: "une remarque, qui n’est pas notée",
    },
    cell: (column, row) => `${column}, cas ${row}`,
    addHint: "Tapez un cas, ou collez un tableau",
    remove: (row) => `Supprimer le cas ${row}`,
    mendInFiles: "Corrigez-le sous Fichiers.",
  },
  files: {
    notes: {
      title: "Notes",
      add: "Ajouter une note",
      newName: "note.md",
      none: "Aucune note",
      noneHint: "Un outil peut lister et lire les notes que vous écrivez ici, ou y chercher un mot.",
    },
    all: {
      title: "Fichiers",
      add: "Ajouter un fichier",
      newName: "prompts/exemples.json",
      none: "Aucun fichier",
      noneHint: "",
    },
    rename: "Renommer",
    remove: (name) => `Supprimer ${name}`,
    usedBy: (names) => `Le modifier change ${and(names)}`,
  },
};
