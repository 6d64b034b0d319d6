import type { editorWords as english } from "../en/editors";
import { counter } from "../format/numbers";
import { engineSubject } from "./stored-text";

const count = counter("fr");
const and = (names: readonly string[]) => new Intl.ListFormat("fr").format(names);

export const editorWords: typeof english = {
  parts: { prompt: "Prompt système", schema: "Schéma de réponse", tools: "Outils", settings: "Réglages" },
  variants: {
    copyOfLetter: (letter) => `Copie de ${letter}`,
    ofAll: (variants) => `sur ${variants}`,
    addEmpty: "Nouvelle variante vide",
    variant: "Variante",
    baseline: "référence",
    first: "départ",
    untitled: "nouvelle",
    copyOf: (name) => `${name}-copie`,
    add: "Ajouter une variante",
    menu: (name) => `Actions sur ${name}`,
    duplicate: "Dupliquer",
    rename: "Renommer",
    remove: "Supprimer",
  },
  editors: {
    add: {
      menu: "Ajouter une partie",
      schema: "Ajouter un schéma de réponse",
      examples: "Ajouter des messages d’exemple",
      instructions: "Ajouter des instructions",
      notes: "Ajouter des notes pour les outils",
      skills: "Ajouter des compétences",
      servers: "Ajouter un serveur MCP",
    },
    schemaEffect(isSeen, isEnforced, repairs) {
      const effect = isEnforced
        ? isSeen
          ? "Le modèle le voit, et le moteur doit l’imposer."
          : "Le moteur doit l’imposer, mais le modèle ne le voit jamais."
        : isSeen
          ? "Le modèle le voit, sans y être tenu : la réponse est vérifiée."
          : "Le modèle ne le voit jamais : la réponse est seulement vérifiée.";
      return repairs > 0 ? `${effect} Jusqu’à ${count(repairs, "réparation")}.` : effect;
    },
    message: "Message de l’utilisateur",
    addMessage: "Ajouter un gabarit de message",
    removeMessage: "Retirer le gabarit de message",
    sentAsWritten: (name) => `\`{{${name}}}\` est envoyé tel quel.`,
    declare: "En faire une variable",
    variable: "variable",
    column: "colonne",
    asForm: "Formulaire",
    asJson: "JSON",
    schema: "Schéma",
    more: (subject) => `Plus : ${subject}`,
    examples: "Exemples",
    exampleCount: (messages) => count(messages, "message d’exemple", "messages d’exemple"),
    toExamples: "Modifier les messages d’exemple",
    toPrompt: "Revenir au prompt système",
    grammar: "Grammaire",
    toGrammar: "Modifier une grammaire (GBNF)",
    toSchema: "Revenir au schéma",
    riskyPatterns: "Un motif est écrit ici sous une forme que les moteurs locaux risquent de ne pas imposer.",
    plainPatterns: "Écrire le motif équivalent",
    noGrammars: (engine) =>
      `${engineSubject(engine)} n’accepte pas de grammaire : aucune n’est envoyée. llama-server en accepte.`,
    of: (part, owner) => `${part} de ${owner}`,
    promptHint: "Dites au modèle quoi faire, et comment répondre.",
    grammarHint: 'root ::= "oui" | "non"',
    schemaHint: "Un schéma JSON pour la réponse, au besoin.",
    removed: (lines) => `Seulement dans la référence :\n${lines}`,
    replyBreaks: (error) => `La réponse a enfreint cette règle. ${error}`,
    wasShared: (names) => `Ce fichier était partagé avec ${and(names)}.`,
    changeAll: "Modifier partout",
    keepCopy: (name) => `Seulement ${name}`,
    alsoChanges: (names) => `Ce que vous modifiez ici change aussi ${and(names)}.`,
    stopSharing: "Arrêter",
  },
  settings: {
    repairsUnit: "réparations",
    current: "celui en service",
    unset: "selon le moteur",
    names: {
      schemaInPrompt: "Schéma dans le prompt",
      constrain: "Schéma imposé",
      decide: "Ne demander que les choix",
      repairs: "Réparations",
      maxSteps: "Plafond d’étapes",
      engine: "Moteur",
      model: "Modèle",
      temperature: "Température",
      seed: "Graine",
      maxTokens: "Limite de jetons",
      think: "Réflexion",
      serverInstructions: "Consignes des serveurs",
      contextSize: "Taille du contexte",
    },
    hints: {
      schemaInPrompt: "Ajoute le schéma au prompt système. Sinon, le modèle ne le voit jamais.",
      constrain:
        "Demande au moteur de ne laisser écrire que ce que le schéma permet. Certains l’ignorent : la réponse est tout de même validée.",
      decide:
        "Établi écrit le JSON, et le modèle ne fait que choisir chaque valeur. Il faut llama-server, et tout va plus vite.",
      repairs: "Combien de fois une réponse invalide est renvoyée avec ses erreurs",
      maxSteps: "Le nombre maximal de tours du modèle dans la boucle ; les réparations s’y ajoutent",
      engine: "La connexion sur laquelle tourne cette variante",
      model: "Le modèle sur lequel tourne cette variante",
      temperature: "0 prend toujours le jeton le plus probable",
      seed: "Rend le tirage reproductible",
      maxTokens: "Le nombre maximal de jetons d’une réponse, raisonnement compris",
      serverInstructions: "Ajoute au message système ce que les serveurs MCP de la variante disent de leur usage",
      think: "Laisse un modèle de raisonnement réfléchir avant de répondre",
      contextSize: "Ollama charge le modèle avec ce contexte ; llama-server le fixe à son lancement",
    },
  },
  tools: {
    newName: "nouvel_outil",
    call: "Appeler",
    mendParameters: (tool) => `Corriger les paramètres de ${tool}`,
    cannotTry: "Corrigez d’abord la variante, puis essayez ses outils.",
    tool: "Outil",
    count: (tools) => count(tools, "outil"),
    add: "Ajouter un outil",
    remove: "Supprimer cet outil",
    none: "Aucun outil",
    noneHint: "Avec un outil, le modèle peut demander au programme d’agir.",
    differs: "diffère",
    tabs: { description: "Description", parameters: "Paramètres", script: "Script", try: "Essayer", setup: "Options" },
    descriptionHint: "Ce qu’il fait, quand le choisir, et ce qu’il renvoie.",
    notJson: "Ce JSON n’est pas encore valide. Il est gardé tel que vous l’avez tapé.",
    runsBy: "Exécuté par",
    kinds: {
      script: "Un script",
      builtin: "Un outil de notes intégré",
      result: "Un texte fixe",
      manual: "Vous, qui tapez le résultat",
    },
    builtinHint: "read_note prend `name`, et search_notes prend `query`",
    result: "Résultat",
    confirm: "Demander avant chaque appel",
  },
  lint: {
    error: (errors) => count(errors, "erreur"),
    warning: (warnings) => count(warnings, "avertissement"),
    hint: (hints) => count(hints, "conseil"),
  },
  draft: {
    title: "Ébaucher un schéma à partir d’exemples",
    examples: "Exemples de réponses",
    examplesHint: "Collez quelques réponses JSON, l’une après l’autre.",
    from: (examples) => `Ébauche, d’après ${count(examples, "exemple")}`,
    leftOut: "Une partie du texte n’est pas du JSON valide, et a été laissée de côté.",
    use: "Utiliser ce schéma",
    caveat: "Les textes répétés deviennent des enum. Ajoutez les valeurs absentes de vos exemples.",
    replaced: (variant) => `Le schéma de ${variant} a été remplacé.`,
  },
};
