import type * as english from "../en/servers";
import { counter } from "../format/numbers";

const count = counter("fr");
const code = (names: string[]) => `\`${names.join("`, `")}\``;

export const servers: typeof english.servers = {
  open: "Voir les serveurs",
  of: (name) => `Serveur ${name}`,
  none: "Aucun serveur",
  noneHint: "Un serveur MCP apporte ses propres outils. Reformulez-les ici et mesurez, avant de modifier le serveur.",
  add: "Ajouter un serveur",
  addHint:
    "Collez ce que donne la documentation du serveur : sa configuration, la ligne qui le lance ou son adresse. Rien n’est lancé sans votre accord, et les clés restent hors de l’atelier.",
  configuration: "Configuration",
  addThese: "Ajouter",
  edit: "Modifier la configuration",
  editHint:
    'Les clés restent hors de l’atelier. Pour rétablir ses données avant chaque essai, ajoutez `"reset": [{"tool": "NOM"}]`, ou `{"command": "…", "args": []}` dans cette liste.',
  replaces: (names) =>
    `Ceci remplace ${code(names)}. Tout \`reset\` est gardé, ainsi que les variantes et leurs formulations.`,
  disabled: (names) =>
    `Ce qui est marqué comme désactivé est gardé, sans être lancé ni proposé aux variantes : ${code(names)}.`,
  leftOut: (keys) => `Non repris : ${code(keys)}.`,
  saved: (names, moved) =>
    `Configuration de ${code(names)} enregistrée.${moved.length > 0 ? ` Gardé dans ce navigateur, hors de l’atelier : ${code(moved)}.` : ""}`,
  secrets: {
    hint: "Ce n’est qu’une supposition : corrigez-la. Un secret reste dans ce navigateur et est masqué dans les résultats. Le reste va dans l’atelier.",
    secret: "Secret",
    setting: "Réglage",
    inLab: "Ce que reçoit l’atelier",
    argument: "argument",
    of: (name) => `${name} est un secret`,
  },
  waitingFor: (name) => `Lancement du serveur « ${name} »…`,
  emptyText: "Envoyer vide, au lieu de l’omettre",
  giveUp: "Abandonner",
  asks: (name) => `Le serveur « ${name} » vous pose une question, à vous et non au modèle :`,
  answer: "Répondre",
  decline: "Ne pas répondre",
  instructionsFor: (tokens) => `Ajouter ces ≈ ${count(tokens, "jeton")} au message système de`,
  dropWording: "Retirer cette formulation",
  start: "Lancer",
  restart: "Relancer",
  states: { stopped: "arrêté", starting: "lancement…", started: "lancé", failed: "en échec" },
  via: { stdio: "stdio", http: "HTTP", bridge: "HTTP par la passerelle" },
  tabs: {
    tools: "Outils",
    resources: "Ressources",
    prompts: "Prompts",
    instructions: "Consignes",
    frames: "Trames",
    stderr: "stderr",
    trust: "Confiance",
  },
  frames: { sent: "→ envoyé", received: "← reçu", noise: "bruit sur stdout", stderr: "stderr" },
  offeredTo: (users, all) => `Proposé à ${count(users, "variante")} sur ${all}`,
  notListedYet: "Ce qu’il propose s’affichera ici",
  unlisted: "Lancez-le pour voir ce qu’il propose",
  toolsOf: (name) => `Les outils du serveur « ${name} » s’affichent une fois celui-ci lancé.`,
  offersNone: "Il n’en propose pas",
  nothingYet: "Rien pour l’instant",
  read: "Lire",
  get: "Obtenir",
  useInRun: "Utiliser dans Essai",
  withHistory: (messages) => `après ${count(messages, "message")} ×`,
  dropHistory: "Ils viennent du prompt d’un serveur. Cliquez pour les retirer.",
  progress: "Avancement de l’outil",
  image: "Une image de l’outil, que le modèle ne reçoit pas",
  actsForReal: "Un appel fait ici agit sur les données mêmes du serveur, et non sur la copie que reçoit un essai.",
  always: "Toujours autoriser",
  hidden: "masqué",
  isHidden: "Masqué pour le modèle.",
  revert: "Revenir à la formulation d’origine",
  badName: "Utilisez des lettres, des chiffres, _ et -, et un nom qu’aucun autre outil ne porte.",
  keepsName: (name) => `Les cas et les exemples l’appellent toujours ${name}.`,
  standIn: "Ne jamais l’appeler, et donner ce résultat",
  stoodIn: "simulé",
  paste: {
    title: "Coller cette formulation dans le serveur",
    copy: "Copier",
    hint: "Mettez ceci à la place des définitions des outils. Gardez le code de chaque outil et tout ce que la liste des outils ne montre pas, comme son type de retour.",
    renamed: (names) =>
      `Une fois ceci collé, les anciens noms disparaissent : remplacez ${code(names)} par les nouveaux dans les cas, les exemples et les fichiers \`describe\`.`,
    hidden: (names) => `Pour faire comme cette variante, retirez aussi ${code(names)} du serveur.`,
  },
  approval: {
    title: (name) => `Lancer le serveur « ${name} » ?`,
    command:
      "Cette commande s’exécutera sur votre ordinateur avec vos droits. Elle n’est pas isolée : ne l’autorisez que si vous vous fiez à l’origine de l’atelier.",
    isCopied: "Les appels d’un modèle agiront sur une copie neuve de l’atelier, et laisseront ses fichiers tels quels.",
    isReal: "Les appels d’un modèle modifieront ses vraies données, et ce que le dernier essai a changé restera.",
    isReset: "La remise à zéro sera faite avant chaque essai, sans autre demande.",
    address: "Cette adresse recevra les arguments de chaque appel, et ses réponses iront au modèle.",
    read: (path) => `Lire d’abord ${path}`,
    approve: "Approuver et lancer",
  },
  lasting: {
    bring: "Le copier dans l’atelier",
    reset: "Lui donner une remise à zéro",
    standIn: "Simuler les outils qui écrivent",
    approveAndStandIn: "Autoriser, et simuler les outils qui écrivent",
    resetHint:
      'Un `reset` remet les données en place avant chaque essai. Chaque étape est un outil du serveur, comme `{"tool": "restaurer", "args": {}}`, ou une commande, comme `{"command": "cp", "args": ["depart.db", "prets.db"]}`. Une commande s’exécute dans le dossier de l’atelier : donnez le chemin complet d’un fichier qui est ailleurs.',
    brought: (files, folder, leftOut) =>
      `Copie de ${count(files, "fichier")} dans \`${folder}\`. Les originaux ne servent plus.${leftOut.length > 0 ? ` Laissés de côté, car ils peuvent contenir une clé : ${code(leftOut)}.` : ""}`,
    standInHint:
      "Un texte fixe répondra pour chaque outil coché, qui ne sera jamais appelé. Les autres s’exécutent toujours : cochez tous ceux qui modifient quelque chose.",
    standInForThese: "Simuler ceux-ci",
    stoodIn: (tools) => `Un texte fixe répond désormais pour ${code(tools)}. Vous pouvez le changer sous Outils.`,
  },
  undecided: "Pas encore approuvé.",
  decided: (isApproved, date) => `${isApproved ? "Approuvé" : "Refusé"} le ${date}.`,
  claims: {
    reads: "ne fait que lire",
    adds: "ajoute sans rien détruire",
    destroys: "peut modifier ou détruire",
    open: "peut joindre l’extérieur",
    closed: "s’en tient à ses données",
  },
  sheet: {
    title: (name) => `Fiche de confiance : ${name}`,
    version: "Version",
    decision: "Décision",
    claims: "Ce qu’il déclare",
    calls: "Appels",
    asked: "Autorisation à chaque appel",
    unasked: "Sans confirmation",
    changed: "Nouveau ou modifié depuis l’approbation",
    caveat:
      "Ce sont les déclarations du serveur, que rien ne vérifie. Un outil qui n’en fait pas est tenu pour capable du pire.",
    withdraw: "Retirer l’approbation",
    export: "Exporter en Markdown",
    accept: "Accepter ces changements",
  },
};

export const skills: typeof english.skills = {
  instructions: "Consignes",
  instructionsHint: "Un AGENTS.md : des règles permanentes, ajoutées au prompt système.",
  toInstructions: "Modifier les consignes (AGENTS.md)",
  append: (path) => `Ajouter ${path} tel quel`,
  leaveOut: (path) => `Ne plus ajouter ${path}`,
  offeredTo: "Proposées à",
  files: {
    title: "Compétences",
    add: "Ajouter une compétence",
    newName: "ma-competence",
    none: "Aucune compétence",
    noneHint:
      "Le modèle ne voit que le nom et la description d’une compétence, et charge le reste quand il en a besoin.",
  },
  template: (name) =>
    `---\nname: ${name}\ndescription: Ce qu’elle fait, et quand s’en servir.\n---\n\nLes étapes à suivre.\n`,
  sizes: (always, loaded) => `≈ ${always} jetons à chaque tour, ≈ ${loaded} de plus une fois chargée`,
  saved: "Économisé par le chargement à la demande",
  savings: (loaded, all, tokens) =>
    `${count(loaded, "compétence chargée", "compétences chargées")} sur ${all} : ≈ ${count(Math.abs(tokens), "jeton")} de ${tokens < 0 ? "plus" : "moins"} par tour qu’avec tout dans le prompt.`,
};
