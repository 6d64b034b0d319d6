import type { Part } from "../../core/grading/own-hand-in";
import type { exercise as english } from "../en/exercise";
import { counter } from "../format/numbers";

const count = counter("fr");

const parts: Record<Part, string> = {
  prompt: "le prompt",
  message: "le gabarit du message",
  examples: "les exemples",
  instructions: "les consignes",
  schema: "le schéma",
  grammar: "la grammaire",
  tools: "les outils",
  describe: "la description des outils",
  skills: "les compétences",
  schemaInPrompt: "l’ajout du schéma au prompt",
  constrain: "le choix d’imposer le schéma",
  repairs: "le nombre de réparations",
  maxSteps: "le plafond d’étapes",
  temperature: "la température",
  maxTokens: "la limite de jetons de la réponse",
  think: "la réflexion du modèle",
  model: "le modèle",
  notes: "les notes",
  servers: "les serveurs",
  cases: "les cas",
  marks: "la notation des réponses",
  judge: "le juge",
  goal: "l’objectif",
};
const listed = (edit: readonly Part[]) => new Intl.ListFormat("fr").format(edit.map((part) => parts[part]));

export const exercise: typeof english = {
  parts,
  goal: "Objectif",
  reach: (score, tokens) =>
    `Atteignez ${score}${tokens === null ? "" : `, avec au plus ${count(tokens, "jeton")} de prompt`}.`,
  mayEdit: (edit, starter) =>
    `${starter === null ? "" : `Partez de ${starter}. `}Vous pouvez modifier ${listed(edit)}.`,
  benchFirst: "il faut un banc complet",
  met: "objectif atteint",
  notYet: "pas encore",
  notMet: "non atteint",
  leftOut: (changed) => `La correction ignore ce que vous avez changé dans ${listed(changed)}.`,
  gradeOwn: "Évaluer sans ces changements",
  undoServers: "Rétablissez les serveurs pour voir votre score.",
  startFromNow: "Prendre l’atelier actuel comme point de départ",
  failed: (runs, cause) => `${count(runs, "essai")} en erreur. ${cause}`,
  handIn: "Rendre",
  yourName: "Votre nom",
  claims: (score, model) => `Cette variante obtient ${score} ici, avec ${model}.`,
  claimsNothing: "Cette version n’a pas tourné sur tous les cas : le fichier n’annonce donc aucun score.",
  holds: (edit) =>
    `Le fichier contient cet atelier, votre nom, et les scores et les notes de votre carnet. La correction y prend ${listed(edit)} et relance le banc, peut-être sur d’autres cas.`,
  save: "Enregistrer le fichier",

  isExercise: "Cet atelier est un exercice",
  scoreToReach: "Score à atteindre, en %",
  mostTokens: "Jetons de prompt, au plus",
  starter: "Partir de",
  anyStarter: "toute variante",
  editable: "Les élèves peuvent modifier",
  noGoal: "Cet atelier n’est pas un exercice",
  noGoalHint: "Donnez-lui un objectif, et partagez-le. Chaque élève pourra rendre un fichier, que vous corrigerez ici.",
  empty: "Déposez les copies de la classe sur cette page",
  emptyHint: "Elles sont corrigées sur les cas de cet atelier. Rien ne tourne avant que vous appuyiez sur Corriger.",
  add: "Ajouter des copies",
  grade: "Corriger",
  csv: "Télécharger les notes en CSV",
  hideNames: "Masquer les noms",
  learnerNumber: (number) => `Élève ${number}`,
  columns: ["Élève", "Annoncé", "Corrigé", "Intervalle à 95 %", "Jetons", "Objectif"],
  reached: (met, all) => `Objectif atteint par ${count(met, "élève")} sur ${all}.`,
  received: (all, different, broken) =>
    `${count(all, "copie")}, avec ${count(different, "solution différente", "solutions différentes")}.${broken > 0 ? ` ${count(broken, "est illisible", "sont illisibles")}.` : ""}`,
  claimedOn: (cases, model) => `Sur ${count(cases, "cas", "cas")}, avec ${model}`,
  missing: (runs) => `encore ${count(runs, "essai")}`,
  notGraded: "Ne peut pas être corrigée",
  hard: "Les cas ratés par la majorité de la classe",
  failedBy: (failed, all) => `${failed} sur ${all}`,
  moreHard: (cases) => `Et ${count(cases, "autre cas", "autres cas")}.`,
  pickHint: "Cochez un ou deux élèves pour voir leur travail",
  read: "Lire",
  sideBySide: "Côte à côte",
  onStage: "Sur la scène",
  staged: "Copies : montrées, non enregistrées",
  unstaged: "Les copies ont quitté la scène, et votre atelier est resté tel quel.",
  differ: (first, ofFirst, second, ofSecond, isSure) =>
    `${first} réussit ${count(ofFirst, "cas", "cas")} que l’autre rate, et ${second} en réussit ${ofSecond}. ${isSure ? "C’est plus que le hasard." : "Trop peu de cas pour les départager."}`,
};
