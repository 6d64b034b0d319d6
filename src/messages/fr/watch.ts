import type * as english from "../en/watch";
import { counter } from "../format/numbers";

const count = counter("fr");

export const watch: typeof english.watch = {
  notWatching: "Voyez votre propre programme sur la scène",
  howToStart: "Lancez Établi avec `etabli watch --engine URL`. Il donne une adresse que votre programme appellera.",
  orDrop: "Vous pouvez aussi déposer un journal sur la page, ou coller une liste de messages dans « Nouvel atelier ».",
  waiting: "En attente du premier appel de votre programme",
  watching: (engine) => `À l’écoute. Les appels sont transmis à ${engine}`,
  gone: "`etabli watch` s’est arrêté : les appels de votre programme n’atteignent plus aucun modèle. Relancez-le, et cette page le retrouvera.",
  address: "Adresse",
  byVariable: "Lancez votre programme avec cette variable :",
  byLine: "Un programme qui a son propre `base_url` ignore la variable. Changez plutôt cette ligne :",
  byOllama: "Le client d’Ollama lit celle-ci :",
  everyConversation: "Conversations",
  conversations: (all) => count(all, "conversation"),
  withFaults: (faulty) => `${faulty} en défaut`,
  calls: (calls) => count(calls, "appel"),
  faults: "Les défauts du programme",
  noFault: "Aucun défaut n’a été trouvé dans ce que le programme a envoyé.",
  altered: "Le programme envoie plutôt cette liste",
  clear: "Effacer",
  cleared: "Les conversations sont effacées.",
  replaced: "Le journal a pris la place des conversations précédentes.",
  pasted: "Messages collés",
  makeLab: "En faire un atelier",
  labTitle: "Mon programme",
  variant: "observée",
  logged: "journal",
  made: ({ cases, leftOut, unlike, skipped, unlogged }) =>
    [
      `L’atelier est créé, avec ${cases} cas.`,
      unlike > 0 && `Conversations dont le prompt, le schéma ou les outils diffèrent de sa variante : ${unlike}.`,
      skipped > 0 && `Conversations écartées, sans entrée ou à l’historique incohérent : ${skipped}.`,
      unlogged > 0 && `Les réponses à ${unlogged} cas ne tenaient pas dans son journal.`,
      leftOut.length > 0 && `La variante ne reprend pas de la requête : \`${leftOut.join("`, `")}\`.`,
    ]
      .filter(Boolean)
      .join(" "),
  areRight: {
    title: "Ces réponses sont-elles les bonnes ?",
    hint: "Chaque ligne de `messages` finit par une réponse. Dans le journal d’un programme, c’est ce que le modèle a dit, à tort ou à raison. Dans un jeu d’exemples, c’est ce qu’il devrait dire.",
    read: "Non, les ouvrir comme un journal",
    expect: "Oui, les ajouter comme cas",
  },
};
