import type { engineWords as english } from "../en/engine";
import { counter } from "../format/numbers";

const count = counter("fr");

export const engineWords: typeof english = {
  engine: {
    keep: "Garder un enregistrement dans cet atelier",
    keepHint: "Des essais sur la scène et des résultats du banc. Il répond quand aucun moteur ne le fait.",
    kept: (calls, path) =>
      `${count(calls, "appel au modèle gardé", "appels au modèle gardés")} dans \`${path}\`, pour répondre quand aucun moteur ne le fait.`,
    nothingToKeep: "Rien à enregistrer pour l’instant. Lancez d’abord une entrée ou le banc sur un vrai modèle.",
    standIn: (model) =>
      `Aucun moteur n’est connecté : un enregistrement de ${model} répond. Le menu ci-dessus en connecte un.`,
    editedSinceRecorded: (model) =>
      `Votre modification demande un vrai modèle. L’enregistrement de ${model} ne connaît que l’atelier d’origine et les modifications de son guide.`,
    answersAgain: (address) =>
      `Le moteur${address && ` à l’adresse ${address}`} était alors indisponible. Il a répondu depuis.`,
    fellBack: (model) =>
      `Le moteur ne répond plus : un enregistrement de ${model} le remplace. Les essais en direct sont gardés.`,
    anyEngine: "Prendre le premier moteur qui répond",

    replay: "Rejouer un enregistrement",
    recording: "Enregistrement",
    replaying: "Un enregistrement répond à la place des moteurs, et seulement ce qu’il a enregistré.",
    leaveReplay: "Revenir à un vrai moteur",
    label: (state) => `Moteur : ${state}`,
    looking: "Recherche…",
    slow: "lent à répondre",
    slowHint:
      "Le moteur est lent à répondre, sans doute parce que la machine est occupée. Les exécutions l’attendent, jusqu’au délai.",
    modelName: (name, isCloud) => (isCloud ? `${name} (distant : quitte cette machine)` : name),
    failing: "inutilisable",
    states: {
      "no-engine": "Aucun moteur",
      unreachable: "arrêté",
      "connection-broken": "échec de connexion",
      "only-cloud-models": "aucun modèle local",
      "origin-refused": "origine refusée",
      "permission-denied": "bloqué par le navigateur",
      "mixed-content": "bloqué par le navigateur",
      "wrong-key": "clé refusée",
      "unknown-model": "modèle inconnu",
      "no-models": "aucun modèle",
      "not-an-engine": "pas un moteur",
      loading: "en chargement",
      timeout: "sans réponse",
    },
    apis: { llama: "llama-server", ollama: "Ollama", openai: "Compatible OpenAI" },
    models: (models) => count(models, "modèle"),
    open: "Ouvrir le menu du moteur",
    another: "Autre adresse",
    anotherHint: "Autre adresse, par exemple localhost:1234/v1",
    connect: "Connecter",
    model: "Modèle",
    details: "Clé, adresse et API",
    key: "Clé d’API",
    keyHint: "Gardée dans ce navigateur seulement, jamais dans un atelier ni un rapport",
    address: "Adresse",
    nameHint: "Le nom de cette connexion dans le réglage « moteur » d’une variante",
    api: "API",
    detect: "Détecter",
    remove: "Retirer cette connexion",
    timeout: "Délai (secondes)",
    timeoutHint: "Le silence toléré pendant une tentative",
  },
  install: {
    none: "Aucun moteur ne répond sur cet ordinateur.",
    offer: "Installer un moteur",
    system: "Votre système",
    first: {
      macOS: "Dans le Terminal, installez llama.cpp. Il faut `brew`, qui vient de `brew.sh`.",
      Windows: "Dans PowerShell, installez llama.cpp.",
      Linux: "Dans un terminal, installez llama.cpp.",
    },
    second:
      "Dans une nouvelle fenêtre, lancez-le et laissez-le tourner. La première fois, il télécharge un petit modèle (378 Mo).",
    copy: "Copier",
    copyOf: (command) => `Copier ${command}`,
    ollama: "Ollama convient aussi : installez-le depuis ollama.com, puis lancez `ollama pull qwen3:1.7b`.",
    waiting: "En attente du moteur. Cette page le trouve toute seule.",
    found: (engine) => `${engine} répond.`,
  },
  embedded: {
    name: "Dans cette page",
    offer: "Exécuter un modèle dans cette page",
    needsHttps: "Pour exécuter un modèle dans cette page, ouvrez-la en https.",
    hint: "llama.cpp tourne dans le navigateur, sans rien installer. Un téléchargement est gardé pour la prochaine fois. Un moteur installé est plusieurs fois plus rapide.",
    hints: {
      lessons: "celui de la plupart des leçons ; Apache-2.0",
      quick: "le même, plus rapide et un peu moins juste",
      thinks: "sait raisonner d’abord ; Apache-2.0",
      larger: "plus gros et plus lent ; Apache-2.0",
    },
    wait: (first, later) => `Environ ${first} s pour la première réponse, puis ${later} s chacune`,
    waitHint: (threads) =>
      `Estimé pour ${count(threads, "fil d’exécution", "fils d’exécution")} de cet ordinateur, d’après le temps mesuré du premier modèle sur la première leçon. C’est plus long avec un texte plus long, et plus court avec une carte graphique.`,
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
  },
};
