import type * as english from "../en/guide";

export const guide: typeof english.guide = {
  title: "Guide",
  open: "Ouvrir le guide",
  hide: "Masquer le guide",
  close: "Fermer le guide",
  lesson: (lesson, all) => `Leçon ${lesson} sur ${all}`,
  next: "Leçon suivante",
  steps: "Étapes du guide",
  step: (step, title, isDone) => `Étape ${step} : ${title}${isDone ? ", faite" : ""}`,
  done: "Fait",
  nextStep: "Étape suivante",
  skipStep: "Passer cette étape",
  unknownDeed: (deed, known) =>
    `Cette étape ne peut pas être cochée : « ${deed} », dans son commentaire, doit être parmi ${known.join(", ")}.`,
  noFigure: "pas encore de résultat",
  noChoice: "rien",
  showSolution: "Voir une solution",
  makeEdit: "Faire cette modification",
  editIsMade: "Cette modification est faite.",
  edited: (file) => `${file} est modifié.`,
  cannotEdit:
    "Les lignes que cette modification remplace ne sont plus dans le fichier. Faites-la à la main, ou annulez la vôtre.",
};
