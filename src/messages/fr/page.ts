import type { page as english } from "../en/page";
import { caseWords } from "./cases";
import { present, shortcuts } from "./classroom";
import { editorWords } from "./editors";
import { engineWords } from "./engine";
import { exercise } from "./exercise";
import { guide } from "./guide";
import { labWords } from "./labs";
import { runWords } from "./run";
import { servers, skills } from "./servers";
import { code, share } from "./share";

export const page: typeof english = {
  ...labWords,
  ...engineWords,
  ...editorWords,
  ...runWords,
  ...caseWords,
  guide,
  exercise,
  present,
  shortcuts,
  share,
  code,
  servers,
  skills,
  colon: "\u00a0: ",
  common: {
    cancel: "Annuler",

    copied: "Copié",
    notCopied: (reason) => `Non copié : ${reason}`,
    needsHttps: "ce navigateur exige pour cela une adresse https",
    apply: "Appliquer",
    close: "Fermer",
    loading: "Chargement…",
    name: "Nom",
    resize: "Redimensionner les éditeurs",
    retry: "Réessayer",
    save: "Enregistrer",
  },
  notices: {
    newVersion:
      "Une nouvelle version d’Établi est prête. Elle démarrera quand tous ses onglets seront fermés, sans perte de votre travail.",
    deleted: (name) => `« ${name} » a été supprimé.`,
    undo: "Annuler",
    otherTab: "En attente d’un autre onglet, qui exécute cet atelier",
  },
  history: {
    title: "Historique des modifications",
    hint: "Choisissez une modification pour revenir juste avant elle, ou d’anciens essais pour les revoir. Rien ne se perd.",
    runs: (inputs, isTalk) =>
      `${isTalk ? "Conversation" : "Essais"} : ${inputs.map((input) => `« ${input} »`).join(", ")}`,
    edited: (parts) => `Modification : ${parts.join(", ")}`,
    wentBack: "Retour à un état antérieur.",
    settled: (path) => `Une seule version de \`${path}\` a été gardée.`,
  },
  header: {
    menu: "Menu de la page",
    notFollowing: "Dossier non suivi",
    notFollowingHint: "La commande etabli ne répond pas. La page reprend d’elle-même dès qu’elle est relancée.",
    noToken:
      "Ce navigateur n’a pas le jeton d’accès : la page ne peut ni modifier un dossier ni lancer de serveur MCP. Pour cela, ouvrez l’adresse entière que `etabli` a affichée dans le terminal.",
    savedToFolder: "Enregistré dans le dossier",
    notSaved: "Non enregistré",
    atRisk: "Ce que vous faites maintenant peut disparaître avec cet onglet.",
    export: "Exporter cet atelier",

    saved: "Enregistré",
    saving: "Enregistrement…",
    otherLanguage: "English (EN)",
    light: "Thème clair",
    dark: "Thème sombre",
  },
  views: {
    skills: "Compétences",
    servers: "Serveurs",

    label: "Éditeurs",
    one: "Une variante",
    compare: "Comparer",
    cases: "Cas",
    notes: "Notes",
    files: "Fichiers",
    wide: "Côte à côte",
    rest: "Cas et fichiers",
    hints: {
      one: "",
      wide: "Le prompt, le schéma et les outils de cette variante, côte à côte",
      compare: "Une même partie de chaque variante, côte à côte",
      skills: "",
      servers: "Serveurs MCP. Aucun n’est lancé ni appelé avant votre approbation.",
      cases: "Un cas par ligne. Une cellule vide ne vérifie rien.",
      notes: "Les outils de notes intégrés et vos scripts lisent ces notes.",
      files: "L’atelier, ce sont ces fichiers texte, et rien d’autre.",
    },
  },
  tabs: {
    more: "Inspecter",
    experiments: "Expériences",
    class: "Classe",
    notebook: "Carnet",
    context: "Contexte",
    log: "Journal",
    label: "Résultats",
    run: "Essai",
    bench: "Banc",
    replies: "Réponses",
    program: "Votre programme",
  },
  outcomes: {
    unchecked: "non vérifié",
    noFault: "aucun défaut relevé",
    pass: "réussi",
    wrong: "faux",
    unsure: "incertain",
    invalid: "invalide",
    error: "erreur",
    valid: "valide",
    repaired: "réparé",
  },
};
