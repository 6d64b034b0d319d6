import type { experiments as english } from "../en/experiments";
import { counter } from "../format/numbers";

const count = counter("fr");

export const experiments: typeof english = {
  kinds: { examples: "Exemples", ablation: "Ablation", tuner: "Régleur" },
  start: { examples: "Améliorer", ablation: "Lancer l’ablation", tuner: "Lancer le régleur" },
  place: (tool, line) => `${tool ?? "prompt"}, ligne ${line}`,
  cost: (calls, time, isMost) => `${isMost ? "Jusqu’à" : "Environ"} ${count(calls, "appel")} au modèle, ${time}`,
  costUnknown: (runs, isMost) =>
    `${isMost ? "Au plus " : ""}${count(runs, "essai")}. Passez cette variante au banc sur un vrai modèle pour connaître la durée.`,
  suffixes: { trimmed: "élaguée", moved: "déplacée", tuned: "réglée", improved: "améliorée" },

  ablationHint:
    "Les lignes cochées sont retirées, d’abord par groupes, puis une à une là où un cas change. Après un arrêt, l’ablation reprend là où elle en était.",
  changesNeeded: (needed, cases) =>
    `Pour un verdict, une ligne doit changer ${needed} cas dans le même sens. L’atelier en compte ${cases}.`,
  outOfReach: {
    any: "Aucune ligne ne peut obtenir de verdict sur si peu de cas. Ajoutez des cas, ou choisissez moins de lignes.",
    needed:
      "La variante réussit trop peu de cas pour qu’une ligne se révèle nécessaire. Ajoutez des cas, ou choisissez moins de lignes.",
  },
  inGroup: (lines) => `dans un groupe de ${lines}`,
  cut: "coupée dès son échec",
  columns: ["Où", "Ligne ou phrase", "Jetons", "Points sans elle", "Verdict", "Déplacer"],
  wholeScore: (score) => `Avec toutes les lignes : ${score}`,
  verdicts: {
    needed: "nécessaire",
    harmful: "nuisible",
    unclear: "trop peu de cas pour conclure",
    unseen: "aucun effet vu sur ces cas",
    partial: "inachevé",
  },
  withoutIt: (broke, fixed) => `sans elle : ${count(broke, "cassé")}, ${count(fixed, "corrigé")}`,
  withLine: "Avec elle",
  withoutLine: "Sans elle",
  gutterHint: "L’écart du score en points sans cette ligne, et ses jetons. Cliquez pour voir les cas.",
  caveat:
    "« Aucun effet vu » n’est pas « aucun effet » : ces cas ne testent peut-être jamais la ligne. Et deux lignes qui disent la même chose paraissent toutes deux inutiles : passez au banc un prompt privé des deux avant de vous y fier.",
  trim: (lines, tokens) => `Élaguer ${count(lines, "ligne")} (${tokens} jetons)`,
  trimHint: "Crée une variante sans les lignes qui n’ont changé aucun cas, et la passe au banc",
  move: "Déplacer cette règle",
  moveTo: (tool) =>
    `Vers ${tool === null ? "le prompt système" : `la description de ${tool}`}, dans une nouvelle variante`,

  examplesTitle: "Vos propres cas servent d’exemples au modèle",
  examplesHint:
    "« Améliorer » transforme vos cas en messages d’exemple : chaque réponse à tour de rôle, autant que le contexte en contient. Des cas réservés disent ensuite s’ils aident, et ils forment alors une nouvelle variante.",
  budget: "Budget, en appels",
  callsMade: (calls) => `${count(calls, "appel")} au modèle`,
  phases: {
    before: "Évaluation de la variante telle quelle…",
    writing: "Des cas deviennent des exemples…",
    after: "Les exemples sont testés sur les cas réservés…",
  },
  shownExamples: (examples) => (examples === 1 ? "Son exemple" : `Ses ${examples} exemples`),
  noExampleKept: "Aucun exemple n’a été gardé.",
  added: (name) => `Ajoutée sous le nom « ${name} ».`,
  openAdded: "L’ouvrir",

  tunerTitle: "Un changement à la fois",
  tunerHint:
    "Un modèle lit les erreurs les plus fréquentes et choisit ou écrit une petite retouche, gardée seulement si le score monte. Un tiers des cas est réservé, pour dire à la fin si l’on a vraiment gagné quelque chose.",
  proposer: "Proposé par",
  sameModel: "le modèle testé",
  rounds: "Tours",
  seedHint: "Décide quels cas sont réservés",
  copy: "Copier pour un assistant",
  copyHint: "Il faut des cas en échec, d’un banc à jour de cette variante",
  stepColumns: ["Tour", "Retouche", "Ce qu’elle met en cause", "Sur les cas vus", "Issue"],
  outcomes: {
    kept: "gardée",
    "no-gain": "aucun gain",
    unreadable: "ignorée : pas une proposition",
    "no-such-line": "ignorée : ligne inconnue",
    "too-large": "ignorée : plus qu’une petite retouche",
    "no-change": "ignorée : ne change rien",
    "pasted-input": "rejetée : recopie un cas",
    repeated: "ignorée : déjà essayée",
  },
  seenScore: (cases, before, after) =>
    `${count(cases, "cas vu", "cas vus")} : ${before} → ${after}. Ces cas ont guidé le choix : ce score est donc optimiste.`,
  heldOutScore: (cases, before, after) => `${count(cases, "cas réservé", "cas réservés")} : ${before} → ${after}.`,
  heldOutVerdicts: {
    better: "Meilleur sur les cas réservés",
    worse: "Moins bon sur les cas réservés",
    unclear: "Trop peu de cas réservés pour conclure",
  },
  heldOutOpen: (replies) => `Pas de verdict : le code ne peut pas juger ${count(replies, "réponse")} aux cas réservés`,
  nothingKept: "Aucune retouche n’a été gardée.",
  earlierTuning: (number) => `Réglage précédent ${number}`,
  unfinished: "Le réglage s’est arrêté avant de noter de nouveau les cas réservés : il n’y a pas de verdict.",
  accept: "Accepter comme nouvelle variante",
};
