import type { labWords as english } from "../en/labs";
import { counter } from "../format/numbers";

const count = counter("fr");

export const labWords: typeof english = {
  labs: {
    label: (title) => `Atelier : ${title}`,
    untitled: "Mon atelier",
    add: "Nouvel atelier",
    duplicate: "Dupliquer cet atelier",
    rename: "Renommer cet atelier",
    remove: "Supprimer cet atelier",
    download: {
      title: (site) => `Télécharger un atelier depuis ${site} ?`,
      hint: "Le lien que vous avez suivi désigne un atelier sur un autre site, qui verra votre demande. Il s’ouvre en copie, et rien ne s’y exécute sans votre accord.",
      going: "Téléchargement de l’atelier…",
      agree: "Télécharger et ouvrir",
    },
    lessons: "Leçons",
    fromExample: "Copie neuve d’une leçon",
  },
  newLab: {
    ask: "Déposez ou collez ce que vous avez, ou dites ce que vous voulez obtenir",
    hint: "Des lignes d’un tableur, des messages, des PDF ou des fichiers texte, la configuration d’un serveur MCP, un journal, un atelier partagé, un fichier de promptfoo…\n\nOu : « Classe chaque message en facturation, livraison ou autre. »",
    what: "Que doit faire le modèle ? Ce sera son premier prompt",
    pickFiles: "Choisir des fichiers",
    pickFolder: "Choisir un dossier",
    reading: (file) => `Lecture de ${file}…`,
    run: (cases) => `Lancer sur ${count(cases, "cas", "cas")}`,
    start: "Commencer",
    empty: "Commencer un atelier vide",
    addTo: (title) => `Ajouter à « ${title} »`,
    remove: (what) => `Retirer : ${what}`,
    sheet: (file, rows) => `${file || "Un tableau"} : ${count(rows, "ligne")}`,
    texts: (texts, areFiles) =>
      areFiles
        ? `${count(texts, "texte")}, ${texts === 1 ? "tel que le modèle le recevra" : "tels que le modèle les recevra"}`
        : count(texts, "message"),
    more: (texts) => `Et ${count(texts, "autre")}.`,
    unread: (pages) =>
      pages.length === 1
        ? `La page ${pages[0]} n’a donné aucun texte : vide, numérisée ou abîmée.`
        : `Les pages ${pages.join(", ")} n’ont donné aucun texte : vides, numérisées ou abîmées.`,
    tooLong: (tokens, room) =>
      `Ce texte fait environ ${count(tokens, "jeton")}, et le modèle a de la place pour ${count(room, "jeton")}. Gardez la partie qui compte, ou donnez au moteur un contexte plus grand.`,
    reads: "Lire ce texte comme",
    splits: {
      lines: "Un cas par ligne",
      paragraphs: "Un cas par paragraphe",
      whole: "Un seul cas",
      prompt: "Le prompt",
    },
    servers: (servers) =>
      servers === 1 ? "Un serveur MCP" : `${servers} serveurs MCP. Choisissez celui par lequel commencer`,
    leftOut: (keys) => `Non repris : ${keys.join(", ")}.`,
    examples: "Ou essayez un exemple :",
    starters: {
      invoices: "Des factures en JSON",
      context: "Des réponses dans un contexte",
      chat: "Un dialogue avec un outil",
      loans: "Un serveur dont les outils agissent",
    },
  },
};
