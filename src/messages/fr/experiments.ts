import type { experiments as english } from "../en/experiments";
import { counter } from "../format/numbers";

const count = counter("fr");

export const experiments: typeof english = {
  kinds: { improve: "Améliorer", ablation: "Ablation" },
  start: { improve: "Lancer l’amélioration", ablation: "Lancer l’ablation" },
  place: (tool, line) => `${tool ?? "prompt"}, ligne ${line}`,
  cost: (calls, time, isMost) =>
    `${isMost ? "Jusqu’à" : "Environ"} ${count(calls, "appel")} au modèle, ${time}${isMost ? " à sa dernière vitesse" : ""}`,
  costUnknown: (runs, isMost) =>
    `${isMost ? "Au plus " : ""}${count(runs, "essai")}. Passez cette variante au banc sur un vrai modèle pour connaître la durée.`,
  suffixes: { trimmed: "élaguée", moved: "déplacée", improved: "améliorée" },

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

  nextStep: "Étape suivante",
  nextStepFor: (variant) => `Étape suivante pour « ${variant} »`,
  inCases: (cases, all, what) => `Dans ${cases} cas sur ${all}, ${what}.`,
  anotherStep: (nth, all) => `Autre étape (${nth} sur ${all})`,
  tryAs: (letter) => `Essayer en ${letter}`,
  needsLiveModel: "Un enregistrement ne répond pas pour une nouvelle variante. Connectez un modèle pour l’essayer.",
  improveAll: "Améliorer : tout essayer pour moi",
  openCases: (cases) => (cases === 1 ? "Ouvrir ce cas" : "Ouvrir ces cas"),
  takeCode: "Emporter le code",
  addCases: "Ajouter des cas",
  compareModel: "Comparer un modèle plus grand",
  connectModel: "Connecter un autre modèle…",
  holdsToSchema: "Le moteur impose le schéma à la réponse.",
  switched: (isOn) => (isOn ? "oui" : "non"),
  oneOf: (values) => `une valeur parmi ${values}`,
  addsExamples: (examples) => `${count(examples, "exemple")}, d’après vos propres cas.`,
  wouldAddExamples: "Vos cas en exemples, selon la place. Un tiers d’entre eux est réservé.",

  improveTitle: "Toutes les étapes, essayées pour vous",
  improveHint:
    "Un tiers de vos cas est réservé. Sur les autres, Établi essaie l’étape la plus prometteuse, la garde si elle aide, puis recommence. Les cas réservés disent enfin si le gain est réel. Le résultat est une nouvelle variante.",
  budget: "Appels au plus",
  seedHint: "Décide quels cas sont réservés",
  proposer: "Retouches proposées par",
  proposerHint: "Un modèle plus fort peut lire les erreurs et reformuler une ligne. Un petit y parvient rarement.",
  noProposer: "aucun modèle",
  copy: "Copier pour un assistant",
  phases: { start: "Évaluation de la variante telle quelle…", verdict: "Évaluation des cas réservés…" },
  trying: (step) => `${step}…`,
  heldBack: (cases) => `${count(cases, "cas est réservé", "cas sont réservés")} au verdict.`,
  climb: "La progression",
  climbHint: "La progression, sur les autres cas. Ils ont guidé le choix des étapes : ces scores sont donc optimistes.",
  asItIs: (variant) => `« ${variant} » telle quelle`,
  zeroAfter: (cases) => `aucun des ${cases} premiers ne réussit`,
  proposedEdit: "Une retouche proposée",
  outcomes: {
    kept: "gardée",
    "no-gain": "pas de gain net",
    "no-examples": "ignorée : aucun cas ne fait un exemple",
    "no-room-for-examples": "ignorée : pas de place dans le contexte",
    unreadable: "ignorée : pas une proposition",
    "no-such-line": "ignorée : ligne inconnue",
    "too-large": "ignorée : plus qu’une petite retouche",
    "no-change": "ignorée : ne change rien",
    "pasted-input": "rejetée : recopie un cas",
    repeated: "ignorée : déjà essayée",
  },
  shownExamples: (examples) => (examples === 1 ? "Son exemple" : `Ses ${examples} exemples`),
  callsMade: (calls) => `${count(calls, "appel")} au modèle`,
  heldOutScore: (cases, before, after) => `${count(cases, "cas réservé", "cas réservés")} : ${before} → ${after}.`,
  heldOutAlone: (cases, score) =>
    `La variante obtient ${score} sur ${count(cases, "cas réservé", "cas réservés")}. Le banc montre les étapes qui demandent une phrase de votre part.`,
  stoppedAtZero: (cases, fixed) =>
    `La première variante en a manqué ${cases} de suite, et n’a pas reçu les autres. La nouvelle en réussit ${fixed} sur ces ${cases}.`,
  heldOutVerdicts: {
    better: "Meilleure sur les cas réservés.",
    worse: "Moins bonne sur les cas réservés.",
    unclear: "Trop peu de cas réservés pour conclure.",
    identical: "Aucune différence sur les cas réservés.",
  },
  heldOutOpen: (replies) => `Pas de verdict : le code ne peut pas juger ${count(replies, "réponse")} aux cas réservés.`,
  nothingKept: "Aucune étape n’a été gardée.",
  noVerdict: "Pas de verdict.",
  unfinished: "Les cas réservés n’ont pas été notés : un gain ci-dessous peut tenir au hasard.",
  added: (name) => `Elle figure dans l’atelier sous le nom « ${name} ».`,
  copiedWithChange: (from) => `Variante ajoutée à partir de « ${from} ».`,
  tooFewHeldOut: (heldOut, least) =>
    `Un verdict demande ${least} cas réservés, et il y en a ${heldOut}. Il faut au moins ${3 * least} cas, et assez d’appels.`,
  openAdded: "L’ouvrir",
  accept: "Accepter comme nouvelle variante",
  earlierTuning: (number) => `Amélioration précédente ${number}`,
};
