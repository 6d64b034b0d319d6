import type { labWords as english } from "../en/labs";

export const labWords: typeof english = {
  labs: {
    label: (title) => `Atelier : ${title}`,
    untitled: "Nouvel atelier",
    add: "Nouvel atelier",
    duplicate: "Dupliquer cet atelier",
    rename: "Renommer cet atelier",
    remove: "Supprimer cet atelier",
    starters: {
      invoices: "à partir de factures en JSON",
      context: "à partir de réponses dans un contexte",
      chat: "à partir d’un dialogue avec un outil",
      loans: "à partir d’un serveur dont les outils agissent",
    },
    download: {
      title: (site) => `Télécharger un atelier depuis ${site} ?`,
      hint: "Le lien que vous avez suivi désigne un atelier sur un autre site, qui verra votre demande. Il s’ouvre en copie, et rien ne s’y exécute sans votre accord.",
      going: "Téléchargement de l’atelier…",
      agree: "Télécharger et ouvrir",
    },
    lessons: "Leçons",
    fromExample: "Copie neuve d’une leçon",
  },
};
