import type * as english from "../en/classroom";
import { counter } from "../format/numbers";

const count = counter("fr");

export const embedded: typeof english.embedded = {
  name: "Dans cette page",
  offer: "Exécuter un modèle dans cette page",
  needsHttps: "Pour exécuter un modèle dans cette page, ouvrez-la en https.",
  hint: "llama.cpp tourne dans le navigateur, sans rien installer. C’est plus lent qu’Ollama ou llama-server. Un téléchargement est gardé pour la prochaine fois.",
  hints: {
    quick: "le plus rapide, et sait appeler des outils ; Apache-2.0",
    thinks: "sait raisonner d’abord ; Apache-2.0",
    larger: "plus gros et plus lent ; Apache-2.0",
  },
  download: (size) => `Télécharger, ${size}`,
  use: "Utiliser",
  url: "L’adresse d’un fichier .gguf",
  fetch: "Télécharger",
  file: "Un fichier .gguf de cet ordinateur",
  empty: (size) => `Vider le cache (${size})`,
  downloading: (name) => `Téléchargement de ${name}…`,
  loading: (name) => `Chargement de ${name}…`,
  progress: "Avancement du modèle",
  runsOn: (threads, usesGpu) =>
    usesGpu ? "WebGPU" : `Processeur, ${count(threads, "fil d’exécution", "fils d’exécution")}`,
  gpuFaults: {
    "no-f16":
      "Le modèle tourne sur le processeur : ce navigateur propose la carte graphique sans les nombres sur 16 bits qu’il lui faut.",
    failed: "Le modèle tourne sur le processeur : il n’a pas pu être lancé et vérifié sur la carte graphique.",
    disagrees: "Le modèle tourne sur le processeur : la carte graphique a donné des nombres faux lors d’un essai.",
  },
  unload: "Décharger le modèle",
};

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

export const present: typeof english.present = {
  enter: "Présenter",
  leave: "Quitter",
  panes: "Volets",
  step: "Suite →",
  reset: "Réinitialiser",
  resetHint: "Annule les modifications faites en présentation, et les scores d’avant reviennent",
  nothingToReset:
    "La scène est vidée, et aucun fichier n’a changé. Ceux que vous avez modifiés hors présentation restent tels quels.",
  wasReset: "L’atelier est revenu à son état de départ.",
};

export const shortcuts: typeof english.shortcuts = {
  title: "Raccourcis clavier",
  keys: {
    run: "Ctrl+Entrée, ⌘↵",
    stop: "Alt+S",
    undo: "Alt+Z",
    guide: "Alt+G",
    present: "Alt+P",
    step: "Page suivante, →",
    back: "Page précédente, ←",
    list: "Alt+K",
    close: "Échap",
    tab: "Ctrl+M",
    commands: "F1",
    cases: "↑ ↓",
    resize: "← → ↑ ↓",
  },
  does: {
    run: "Lancer l’entrée, ou le banc s’il est ouvert",
    stop: "Tout arrêter",
    undo: "Annuler la dernière modification de l’atelier",
    guide: "Ouvrir ou fermer le guide",
    present: "Commencer ou quitter la présentation",
    step: "En présentation : lancer un essai, ou l’avancer d’une étape",
    back: "En présentation : une étape en arrière",
    list: "Cette liste",
    close: "Fermer un menu ou une fenêtre",
    tab: "Dans un éditeur de code : laisser Tab déplacer le focus (Ctrl+Maj+M sur Mac)",
    commands: "Dans un éditeur : ses commandes",
    cases: "Dans le banc, un cas étant ouvert : le précédent, ou le suivant",
    resize: "Sur le séparateur : redimensionner les éditeurs",
  },
};
