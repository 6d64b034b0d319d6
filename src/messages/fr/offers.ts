import type * as english from "../en/offers";
import { counter } from "../format/numbers";

const count = counter("fr");
const quoted = (texts: readonly string[]) => texts.map((text) => `« ${text} »`);

export const offers: typeof english.offers = {
  title: (fault) => `Faire de « ${fault} » une vérification`,
  maxWords: (words) => `${count(words, "mot")} au plus`,
  noNewNumbers: "Aucun nombre que le modèle n’a pas reçu",
  excludes: (texts) => `Ne dit jamais ${quoted(texts).join(" ou ")}`,
  contains: (texts) => `Dit toujours ${quoted(texts).join(" et ")}`,
  opens: (words) => `Commence par ${quoted(words).join(" ou ")}`,
  patterns: {
    placeholder: "Aucun [champ à remplir]",
    markdown: "Pas de Markdown",
    list: "Pas de liste",
    link: "Pas de lien",
    email: "Pas d’adresse électronique",
    subject: "Pas de ligne d’objet",
    emoji: "Pas d’émoji",
    robot: "Ne se présente pas comme une IA",
  },
  rubric: "Demander à un juge",
  rubricHint: "Un modèle lit chaque réponse. C’est plus lent, et il peut se tromper.",
  criterion: (fault) => `La réponse évite ce défaut : ${fault}.`,
  joins: (criterion) => `Le juge le reçoit avec le critère actuel : ${criterion}`,
  agrees: (read) => `Rejoint votre avis sur ${read === 1 ? "la réponse lue" : `les ${read} réponses lues`}.`,
  figures: (caught, faulty, alsoFails, others) =>
    `Repère ${count(caught, "réponse")} sur ${faulty} avec ce défaut, et ${alsoFails} sur ${others} où vous ne l’avez pas signalé.`,
  failsNearlyAll: "Elle refuse presque tout, et vous apprendrait donc peu.",
  mayBeChance: "C’est peut-être un hasard.",
  noneLikely: "Aucune vérification par le code ne convient encore à ce défaut. Un juge peut le chercher.",
  differences: "Là où elle s’écarte de votre avis",
  missed: "Vous avez signalé ce défaut, mais la vérification l’accepte",
  alsoFailed: "Vous n’avez pas signalé ce défaut, mais la vérification la refuse",
  words: (words) => count(words, "mot"),
  waiting: "Le juge sera interrogé à la fin du banc.",
  ask: "Interroger le juge",
  accept: "Ajouter la vérification",
  added: (fault) => `« ${fault} » est désormais vérifié dans chaque cas.`,
};
