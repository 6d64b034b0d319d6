import type * as english from "../en/replies";
import { counter } from "../format/numbers";

const count = counter("fr");
const and = (names: readonly string[]) => new Intl.ListFormat("fr").format(names);
const quoted = (name = "") => `« ${name} »`;
const cases = (number: number) => count(number, "cas", "cas");

export const replies: typeof english.replies = {
  topic: "Façon de lire",
  topics: { pairs: "Côte à côte", each: "Une à une", unsure: "Incertaines", judge: "Vérifier le juge" },
  makeBaseline: (name) => `Comparer les autres à ${name}`,
  against: (name, base) => `${name} face à ${base}`,
  hidden: "noms masqués jusqu’à votre choix",
  theMessage: "Le message",
  theReply: "La réponse",
  sides: ["Gauche", "Droite"],
  calls: (tools) => `${count(tools.length, "appel")} d’outil : ${[...new Set(tools)].join(", ")}`,
  yourAnswer: "Votre avis",
  choices: {
    first: "Mieux à gauche",
    "both-good": "Deux bonnes",
    "both-bad": "Deux mauvaises",
    second: "Mieux à droite",
  },
  meets: { right: "Il l’est", wrong: "Il ne l’est pas" },
  keys: { skip: "S", check: "V" },
  back: "Retour",
  skip: "Sauter",
  next: "Suivante",
  takeBack: "Retirer cet avis",
  readSkipped: "Lire celles que vous avez sautées",
  expectThis: "En faire la réponse attendue",
  exampleFor: "Pour la variante",
  states: {
    notRun: [
      "Pas encore de réponses",
      "Le banc fait répondre chaque variante à vos cas. Vous pouvez lire pendant qu’il tourne.",
    ],
    waiting: ["En attente des réponses suivantes…", "Elles s’affichent ici dès que le modèle les a écrites."],
    partly: ["Plus rien à lire pour l’instant", "Des cas sont encore sans réponse. Lancez le banc pour les obtenir."],
    alike: ["Rien à départager", "Ces variantes ont donné les mêmes réponses. Lisez-les une à une."],
    done: [
      "Il ne reste rien à lire",
      "Modifiez un prompt et relancez le banc : seules les réponses qui changent vous seront soumises.",
    ],
  },
  stale: (names) =>
    `Les réponses de ${and(names.map(quoted))} datent d’avant un changement. Lancer le banc les met à jour.`,
  soFar: "Jusqu’ici",
  noChoiceYet: [
    "Pas encore de verdict.",
    "Dites d’une touche quelle réponse est la meilleure. Vous saurez quand vous arrêter.",
  ],
  newReplies: [
    "Pas encore de verdict sur ces réponses.",
    "Vos choix précédents portaient sur d’autres réponses. Ils sont gardés, et compteront si elles reviennent.",
  ],
  noScoreYet: [
    "Pas encore de score.",
    "Notez chaque réponse juste ou fausse. Seules celles que vous notez compteront.",
  ],
  noVerdictYet: "Pas encore de verdict.",
  noVerdict: (name, base) => `Vos choix ne départagent pas ${quoted(name)} et ${quoted(base)}.`,
  preferred: (name, won, base, lost) =>
    won + lost === 0
      ? "Vous n’en avez préféré aucune."
      : `Vous avez préféré ${quoted(name)} ${won} fois et ${quoted(base)} ${lost} fois.`,
  preferredBriefly: (won, lost) => `préférée dans ${cases(won)}, contre ${lost}`,
  bothGood: (number) => `Les deux étaient bonnes dans ${cases(number)}.`,
  bothBad: (number) => `Les deux étaient mauvaises dans ${cases(number)}.`,
  alike: (number) => `Elles ont répondu pareil dans ${cases(number)}.`,
  unread: (number) => `Il reste ${cases(number)} à lire.`,
  couldSettle: (choices, name) => `Encore ${choices} pour ${quoted(name)}, et cela pourrait suffire.`,
  cannotSettle: "Les cas qui restent ne pourraient pas trancher.",
  mayStop: "Vous pouvez vous arrêter ici.",
  byChecks: (name, fixed, broke) =>
    `D’après les vérifications, ${quoted(name)} corrige ${cases(fixed)} et en casse ${broke}.`,
  last: {
    first: ([left]) => `Au cas précédent, vous avez préféré ${quoted(left)}, à gauche.`,
    second: ([, right]) => `Au cas précédent, vous avez préféré ${quoted(right)}, à droite.`,
    "both-good": ([left]) => `Au cas précédent, les deux étaient bonnes, avec ${quoted(left)} à gauche.`,
    "both-bad": ([left]) => `Au cas précédent, les deux étaient mauvaises, avec ${quoted(left)} à gauche.`,
    right: ([name]) => `La réponse que vous venez d’accepter était de ${quoted(name)}.`,
    wrong: ([name]) => `La réponse que vous venez de refuser était de ${quoted(name)}.`,
  },
  whatIsWrong: "Qu’est-ce qui ne va pas ?",
  faultHint: "Comme « trop longue »",
  passage: "Où cela se voit",
  passageHint: "Un extrait, au besoin",
  notInReply: "Ces mots ne sont pas dans la réponse.",
  newFault: (name) => `Ajouter ${quoted(name)}`,
  faults: "Ce qui ne va pas",
  fault: "Défaut",
  repliesRead: "Réponses lues",
  missedByChecks: "échappe aux vérifications",
  noFaults:
    "Sous une réponse, dites ce qui ne va pas. Les défauts sont comptés ici par variante, et chacun peut devenir une vérification.",
  faultCounts: (name, faults) => `Vous avez relevé chez \`${name}\` : ${faults.join(", ")}.`,
  rename: "Renommer ou fusionner…",
  renameTitle: "Renommer, ou fusionner sous le nom d’un autre défaut",
  renamed: (fault, name) => `${quoted(fault)} s’appelle désormais ${quoted(name)}.`,
  merged: (fault, name) => `${quoted(fault)} a rejoint ${quoted(name)}.`,
  read: "Lire les réponses",
  markThis: "La noter dans Réponses",
  noScore: ["Pas de score, car rien ne vérifie ces réponses.", "Lisez-les pour dire ce qui va et ce qui ne va pas."],
  leftOut: (name, runs) =>
    `Le score de \`${name}\` laisse de côté ${count(runs, "réponse non vérifiée", "réponses non vérifiées")}.`,
  onlyKnown: {
    valid: (number) =>
      `${cases(number)} sans réponse attendue : une réponse y compte si elle est valide, ce qui ne la rend pas juste.`,
    noFault: (number) =>
      `${cases(number)} sans réponse attendue : une réponse y compte si aucun défaut n’est relevé, ce qui ne la rend pas juste.`,
  },
  alone: {
    valid: (name, score) => `${score} des réponses de ${quoted(name)} sont valides.`,
    noFault: (name, score) => `Aucun défaut relevé dans ${score} des réponses de ${quoted(name)}.`,
  },
};
