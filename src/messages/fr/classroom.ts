import type * as english from "../en/classroom";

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
