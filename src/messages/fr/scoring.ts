import type * as en from "../en/scoring";
import { counter } from "../format/numbers";

const count = counter("fr");
const and = (names: readonly string[]) => new Intl.ListFormat("fr").format(names);
const quoted = (name: string) => `\`${name}\``;

export const scoring: typeof en.scoring = {
  checkScore: (share) => `${share} des vérifications`,
  everyRunFails: (names) => `Tous les essais de ${and(names.map(quoted))} échouent de la même façon.`,
  callsKeepFailing: (names) =>
    `Les outils de ${and(names.map(quoted))} échouent sans cesse : le score dit peu de chose du modèle.`,
  toolGives: (tool, reason) => `\`${tool}\` échoue avec « ${reason} ».`,
  failedCalls: (calls) => `${count(calls, "appel")} en échec`,
  failedCallsTo: (tool, calls, reason) => `${count(calls, "appel")} à ${tool} en échec : « ${reason} »`,
  alwaysGives: (check, value) => `Pour \`${check}\`, le modèle donne toujours « ${value} ».`,
  alwaysFails: (check, example) => `\`${check}\` ne réussit jamais. Par exemple : ${example}.`,
  floor: (answer, score) => `Répondre toujours « ${answer} » donne ${score}.`,
  lookup: (score) => `Recopier la réponse du cas le plus proche, sans modèle, donne ${score}.`,
  notAbove: (names) => `${and(names.map(quoted))} ne ${names.length === 1 ? "fait" : "font"} pas mieux.`,
  notClearlyAbove: (names) =>
    `${and(names.map(quoted))} ne ${names.length === 1 ? "fait" : "font"} pas nettement mieux.`,
  looser: (field, failures, aside) =>
    `${failures === 1 ? "Le seul échec" : `Les ${failures} échecs`} de \`${field}\` ne ${failures === 1 ? "tient" : "tiennent"} qu’à ${and(aside)}.`,
  rounding: (tolerance) => `l’arrondi (à ${tolerance} près)`,
  order: "l’ordre des éléments",
  letterCase: "la casse, aux accents ou aux espaces",
  allow: "Le tolérer",
  loosened: (rules) => `La comparaison suit maintenant ${rules}.`,
  addToCompare: (rules) => `Pour le tolérer, ajoutez à \`compare\` : ${rules}`,
  differenceColumns: ["Chemin", "Attendu", "Répondu"],
  differences: { different: "diffère", missing: "manque", extra: "en trop" },
  moreDifferences: (more) => `et ${more} de plus`,
  keys: { right: "J", wrong: "F" },
  mark: { right: "Noter juste", wrong: "Noter fausse" },
  marks: { right: "notée juste", wrong: "notée fausse" },
  marked: (runs) => `${runs} selon votre avis`,
  judge: "Juge",
  judgeNotChecked: "juge non vérifié",
  unchecked: (model, right, wrong, needed) =>
    `Le score repose sur ${model} : juge non vérifié. Il faut noter ${needed.all} réponses, dont ${needed.ofEachKind} au moins de chaque sorte. Il y a ${count(right, "juste")} et ${count(wrong, "fausse")}.`,
  agreement: (model, right, wrong) =>
    `Le juge, ${model}, a accepté ${right} des réponses notées justes, et refusé ${wrong} de celles notées fausses.`,
  rate: (agreed, total, interval) => `${agreed}/${total} (${interval.join(" à ")})`,
  checkJudge: "Vérifier le juge",
  criterion: (text) => `Ce critère est-il rempli ? ${text}`,
  disagreements: (replies) => count(replies, "désaccord"),
  disagrees: { right: "notée juste, mais le juge a refusé", wrong: "notée fausse, mais le juge a accepté" },
};

export const forms: typeof en.forms = {
  remove: (name) => `Retirer ${name}`,
  field: "Champ",
  item: "Élément",
  another: "Un autre",
  check: "Vérification",
  addCheck: "Ajouter une vérification",
  tolerance: "tolérance",
  fails: "L’appel doit échouer",
  newScript: "Nouveau script",
  caseInput: "L’entrée du cas",
  history: "Messages antérieurs",
  turn: (turn) => `Tour ${turn}`,
  addTurn: "Tour suivant",
  thenSays: "Ce que l’utilisateur dit ensuite",
  roles: { system: "Système", user: "Utilisateur", assistant: "Modèle", tool: "Résultat" },
  adds: { user: "Message de l’utilisateur", assistant: "Réponse du modèle", call: "Appel d’outil" },
  mendJson: "Le formulaire ne peut pas montrer ceci. Choisissez JSON pour le corriger.",
  parameter: (number) => `paramètre ${number}`,
  newParameter: "nom",
  addParameter: "Paramètre",
  needsNames: "Donnez un nom différent à chaque paramètre pour enregistrer.",
  type: "Type",
  types: {
    string: "texte",
    number: "nombre",
    integer: "entier",
    boolean: "oui ou non",
    array: "liste",
    object: "objet",
  },
  required: "requis",
  setAside: (name) => `Ce type ne peut pas porter les règles de \`${name}\`. Annuler les rétablit.`,
  choices: "Choix",
  choicesHint: "Toute valeur, ou une liste à virgules",
  choicesInJson: "Ces choix ne se modifient qu’en JSON.",
  choicesMisfit: "Non enregistré : chaque choix doit être du type de ce paramètre.",
  sharedChecks: "Chaque cas reçoit ces vérifications sur sa première réponse, sauf s’il en a déjà une du même type.",
  compare: "Comparaison des valeurs attendues",
  addRule: "Règle souple",
  within: "à ±",
  looseText: "texte souple",
  looseTextHint: "Ignore la casse, les accents, les espaces et les sortes de guillemets",
  anyOrder: "ordre libre",
  currentModel: "Le modèle actuel",
  variables: "Variables",
};

export const suggest: typeof en.suggest = {
  title: "Suggérer des cas",
  hint: "Le modèle actuel écrit de nouveaux cas, avec les réponses qu’il croit justes. Aucun ne compte avant que vous le confirmiez.",
  forTools: (cases) => `${cases} par outil, et ${cases} qui n’en demandent aucun`,
  needsBench:
    "Après un banc, de nouveaux cas peuvent imiter ceux qui échouent, ou sur lesquels deux variantes divergent.",
  confirmAll: (cases) => `Confirmer ${count(cases, "cas suggéré", "cas suggérés")}`,
  confirmed: (cases) => `${count(cases, "cas confirmé", "cas confirmés")}.`,
  like: {
    failing: (cases) => `Comme ceux qui échouent (${cases})`,
    changed: (cases) => `Comme ceux où les variantes divergent (${cases})`,
  },
  writing: "Le modèle écrit…",
  added: (cases) =>
    cases === 0
      ? "Aucun cas nouveau n’en est sorti. Un modèle plus grand fera peut-être mieux."
      : `${count(cases, "cas", "cas")} de plus à la fin du tableau, à confirmer.`,
};
