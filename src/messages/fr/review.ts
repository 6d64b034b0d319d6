import type * as english from "../en/review";
import { counter } from "../format/numbers";

const count = counter("fr");
const changed = (fixed: number, broke: number) =>
  `${fixed === 0 ? "ne corrige aucun cas" : `corrige ${count(fixed, "cas", "cas")}`} et ${broke === 0 ? "n’en casse aucun" : `en casse ${broke}`}`;

export const review: typeof english.review = {
  label: "Scores",
  says: {
    notRun: ["Pas encore de scores.", "Le banc essaie chaque variante sur chaque cas."],
    running: ["Le banc tourne.", "Les scores se forment au fil des cas."],
    noneYet: (name, fixed, broke) => [
      "Pas encore de verdict.",
      `Pour l’instant, « ${name} » ${changed(fixed, broke)}.`,
    ],
    stopped: "Le verdict est sûr sans les autres cas. Un score partiel penche vers son verdict.",
    onlySeen: ["Pas de score :", "tous les cas figurent parmi les exemples. Ajoutez-en d’autres."],
    onlyErrors: ["Rien n’a pu être noté :", "chaque essai a fini sur une erreur."],
    stale: ["Ces scores datent d’avant un changement.", "Lancer le banc les met à jour."],
    alone: (name, score, low, high) => [
      `« ${name} » obtient ${score}.`,
      `Sur d’autres cas du même genre, comptez de ${low} à ${high}.`,
    ],
    better: (name, base) => `« ${name} » fait mieux que « ${base} ».`,
    worse: (name, base) => `« ${name} » fait moins bien que « ${base} ».`,
    unclear: (name, base) => `Trop peu de cas pour départager « ${name} » et « ${base} ».`,
    open: (name, base) => `Pas encore de verdict entre « ${name} » et « ${base} ».`,
    identical: (name, base) => [
      `« ${name} » et « ${base} » sont identiques.`,
      "Elles envoient les mêmes requêtes au modèle.",
    ],
    changes: (fixed, broke, isSure) =>
      `Elle ${changed(fixed, broke)}${isSure || fixed === broke ? "" : ", peut-être par hasard"}.`,
  },
  findings: {
    "call-as-text": "appel écrit en texte",
    "engine-rejected-call": "appel illisible",
    "arguments-not-json": "arguments hors JSON",
    "arguments-invalid": "arguments invalides",
    "invented-parameter": "paramètre inventé",
    "unknown-tool": "outil inconnu",
    "fenced-json": "JSON dans un bloc de code",
    "text-around-json": "texte autour du JSON",
    "not-json": "pas du JSON",
    "schema-violation": "enfreint le schéma",
    "schema-echoed": "schéma recopié",
    truncated: "réponse coupée",
    "empty-reply": "réponse vide",
    "leaked-thinking": "raisonnement dans la réponse",
    "context-overflow": "contexte dépassé",
    "repeated-call": "appel répété",
    "step-limit": "plafond d’étapes atteint",
  },
  stoppedEarly: (left) =>
    `arrêt anticipé, ${count(left, "cas non essayé", "cas non essayés")} : un score partiel penche vers son verdict`,
  moreCases: (more) =>
    more === null
      ? "À ce rythme, seul un très grand banc pourrait les départager."
      : `Un écart de cette taille demande environ ${count(more, "cas", "cas")} de plus.`,
  dependsOn: (replies) => `Il dépend de ${count(replies, "réponse")} que le code ne peut pas juger.`,
  markThem: (replies) => (replies === 1 ? "Notez-la juste ou fausse." : "Notez-les justes ou fausses."),
  leftOpen: (replies) => `en suspens, avec ${count(replies, "réponse incertaine", "réponses incertaines")}`,
  showUnsure: "Voir les réponses incertaines",
  range: (low, high) => `${low} à ${high}`,
  rangeHint: "Le chiffre bas compte les réponses incertaines comme fausses, et le chiffre haut comme justes",
  finish: "Lancer le reste",
  partial: "partiel",
  partlyAgainst: (other) => `Sur une partie des cas, face à ${other} :`,
  sinceChange: "Depuis son dernier changement :",
  changed: { fixed: "corrigés", broke: "cassés" },
  causes: { error: "fini sur une erreur", marked: "marqué faux", failedCall: "un outil a échoué" },
  wrongField: (field) => `erreur sur ${field}`,
  inTurn: (cause, turn) => `${cause}, tour ${turn}`,
  failedChecks: (failed) => `${failed} écarts`,
  failsOn: (letter, cases) => `${letter} rate ${count(cases, "cas", "cas")} :`,
  brokenBy: (letter) => `cassés par ${letter}`,
  select: (name) => `Lire les échecs de ${name}`,
  place: (nth, all) => `Cas ${nth} sur ${all}`,
  previous: "Cas précédent",
  next: "Cas suivant",
  noMatch: "Ce filtre ne laisse aucun cas.",
  takeReply: (letter) => `${letter} a raison : attendre ceci`,
  takeReplyHint: "Change la réponse attendue du cas, pour toutes les variantes",
  interval: "où se situe sans doute le vrai score (95 %)",
  tookReply: "Le cas attend désormais ce que le modèle a répondu.",
  editCase: "Modifier le cas",
  useAsExample: "En faire un exemple",
  exampleHint: (name) => `Ces messages précèdent chaque entrée de ${name}. Veillez à ce que la réponse soit la bonne.`,
  addExample: "Ajouter l’exemple",
  addedExample: (name) => `Un exemple a été ajouté à ${name}.`,
  seen: "déjà vu",
  seenHint: "Ce cas figure parmi les exemples de la variante",
  seenRemark: (names, cases) =>
    `\`${names.join("`, `")}\` ${names.length > 1 ? "ont" : "a"} ${count(cases, "cas", "cas")} parmi ${names.length > 1 ? "leurs" : "ses"} exemples (« déjà vu »). Y réussir prouve peu : ni le score ni le verdict n’en tiennent compte.`,
};
