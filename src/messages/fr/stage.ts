import type * as english from "../en/stage";
import { counter } from "../format/numbers";

const count = counter("fr");
const all = (messages: number) => (messages === 1 ? "le message" : `les ${messages} messages`);

export const stage: typeof english.stage = {
  label: "Scène",
  parties: {
    tools: ["Outils", "exécutés par le programme"],
    program: ["Programme", "tient la liste des messages"],
    model: ["Modèle", "oublie tout entre deux appels"],
  },
  wholeList: "toute la liste",
  reply: "réponse",
  call: "appel",
  result: "résultat",
  again: "relance",
  held: "retenu",
  refused: "refusé",
  notRun: "pas exécuté",
  cap: "plafond",
  nthCall: (nth) => `appel ${nth}`,
  checks: "Les vérifications du cas, que le modèle ne voit jamais",
  cached: (tokens) => `${tokens} en cache, relus plus vite`,
  landsHere: "La réponse arrivera ici.",
  leftOut: {
    reply: "Hors de la liste : seule une réponse terminée y entre.",
    call: "Écarté de la prochaine requête : les moteurs refusent un appel sans résultat.",
    result: "Écarté de la prochaine requête, avec son appel.",
    arguments: "Dans la liste, des arguments illisibles deviennent {} : les moteurs les refusent.",
    reasoning: "Raisonnement, qui n’est pas renvoyé",
  },
  withTools: (tools) => `+ ${count(tools, "outil décrit", "outils décrits")}`,
  everyRun: "L’essai de chaque variante",
  watch: (name, isFork) => `Suivre ${isFork ? "la bifurcation de " : ""}${name}`,
  beside: (name, isFork) => `Partager la scène avec ${isFork ? "la bifurcation de " : ""}${name}`,
  theSame: "comme sur la scène",
  partsHere: "Ici, il s’écarte de l’essai sur la scène",
  cannotRun: "bloquée",
  legs: { failed: "erreur", "sent-back": "renvoyée" },
  says: {
    ready: (messages) => ["Le programme ouvre une liste", `de ${count(messages, "message")}.`],
    send: (messages, tools) => [
      `Le programme envoie ${all(messages)} au modèle${tools > 0 ? "," : "."}`,
      tools > 0 ? `avec la description de ${tools === 1 ? "l’outil" : "chaque outil"}.` : "",
    ],
    sendAgain: (messages) => [`Le programme renvoie ${all(messages)},`, "car le modèle ne se souvient de rien."],
    constrain: (messages) => [
      `Le programme renvoie ${all(messages)},`,
      "cette fois sans outils, et demande au moteur d’imposer le format.",
    ],
    repair: (messages) => [`Le programme envoie ${all(messages)},`, "pour que le modèle répare sa réponse."],
    retry: (wait) => ["Le moteur ne répond pas :", `le programme attend ${wait}, puis réessaie.`],
    asks: (tool) => [`Le modèle demande ${tool},`, "car il ne peut pas exécuter un outil lui-même."],
    asksSeveral: (calls) => [`Le modèle demande ${calls} appels à la fois,`, "et le programme les traite un par un."],
    answers: ["Le modèle écrit sa réponse,", "qui rejoint la liste."],
    setAside: [
      "Le modèle n’a plus besoin d’outil :",
      "cette réponse libre cède la place à une autre, au format imposé.",
    ],
    unusable: (fault) => ["Le programme ne peut pas utiliser cette réponse :", `${fault}.`],
    runs: (tool, nth, of) => [
      `Le programme a vérifié l’appel${of > 1 ? ` ${nth} sur ${of}` : ""},`,
      `et exécute ${tool}.`,
    ],
    ownRuns: (tool) => [`Le programme exécute ${tool}`, "avec les arguments du modèle."],
    altered: ["Le programme construit une autre liste,", "à la place de celle qu’il avait."],
    noticed: (fault) => ["Un défaut du programme :", `${fault}.`],
    held: (tool) => [`Le programme retient l’appel à ${tool}`, "jusqu’à votre décision."],
    returns: (tool) => [`Le résultat de ${tool} rejoint la liste,`, "mais le modèle ne l’a pas encore vu."],
    fails: (tool) => [`L’outil ${tool} échoue,`, "et son erreur rejoint la liste."],
    refuses: (tool) => [`Le programme refuse l’appel à ${tool} :`, "rien ne s’exécute, et le motif rejoint la liste."],
    declined: (tool) => [`Vous avez refusé l’appel à ${tool} :`, "rien ne s’exécute, et votre refus rejoint la liste."],
    typed: (tool) => [`Votre texte remplace le résultat de ${tool},`, "et le modèle n’en sait rien."],
    sentBack: ["Le programme ajoute les erreurs à la liste,", "pour demander une réparation."],
    userSaid: ["Le message suivant de l’utilisateur", "rejoint la même liste."],
    cap: (steps) => [
      `Le programme s’arrête à son plafond de ${count(steps, "étape")},`,
      "bien que le modèle demande encore un outil.",
    ],
    done: ["L’essai est terminé :", "le dernier message du modèle est sa réponse."],
    ends: {
      answered: ["La boucle s’arrête,", "car la dernière réponse ne demande aucun outil."],
      cut: ["La réponse est coupée ici,", "car elle avait déjà échoué."],
      "first-reply": ["L’essai s’arrête ici,", "car ce cas ne juge que la première réponse."],
      left: ["Le programme n’envoie plus rien,", "alors que le modèle a demandé un outil."],
      aborted: ["Le programme raccroche", "avant la fin de la réponse."],
      unanswered: ["La liste s’arrête ici,", "sans réponse du modèle."],
      crashed: ["Le programme se termine", "sans réponse."],
      stopped: ["Vous avez arrêté l’essai.", ""],
      "context-overflow": ["La liste ne tient plus dans le contexte du modèle :", "l’essai s’arrête."],
      error: ["L’essai finit sur une erreur,", "qui ne dit rien des réponses du modèle."],
    },
  },
};

export const afterwards: typeof english.afterwards = {
  title: "Vérifier ce qui a changé",
  hint: "Établi appelle un outil une fois l’essai fini. Le modèle ne voit jamais cet appel.",
  tool: "Un outil qui lit",
  looking: "Appel en cours…",
  callAnyway: "L’appeler sur les vraies données",
  mayHarm: (tool) =>
    `Rien ne dit que ${tool} ne fait que lire, et aucune copie ne contient ses données. S’il modifie quelque chose, cela restera.`,
  isLook: "Le cas vérifie ensuite son résultat, et il ne se déclare pas en lecture seule.",
  pick: "Cochez ce que son résultat doit contenir après un bon essai.",
  result: "Son résultat doit contenir",
  value: "Valeur",
  before: "Avant",
  after: "Ensuite",
  mustHold: "Vérification",
  holds: { fields: "doit valoir ceci", contains: "doit y être", excludes: "ne doit plus y être" },
  add: "Ajouter au cas",
  saved: (row) => `Le cas ${row} vérifie désormais ceci. Relancez-le pour le noter.`,
  looked: (changed, hidden) =>
    `appelé par Établi, à l’insu du modèle${changed === null ? "" : changed === 0 ? " : rien n’a changé" : ` : ${count(changed, "changement")}`}${hidden > 0 ? ` (${hidden} de plus non affichés)` : ""}`,
};

export const replay: typeof english.replay = {
  label: "Lecture",
  back: "Étape précédente",
  play: "Lire",
  pause: "Pause",
  position: "Position",
  speed: "Vitesse",
  atOnce: "immédiate",
  times: (speed) => `${speed.toLocaleString("fr")}×`,
};
