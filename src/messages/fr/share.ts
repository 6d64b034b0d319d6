import type { code as englishCode, share as english } from "../en/share";
import { counter } from "../format/numbers";

const count = counter("fr");

export const share: typeof english = {
  button: "Partager",
  title: "Partager cet atelier",
  holds: (files) =>
    `Il contient ${count(files, "fichier")} de l’atelier, et ni résultat, ni moteur, ni clé enregistrée.`,
  hideKeys: "Remplacer clés et dossiers personnels par des variables",
  serverData: (paths) => `Les données d’un serveur partent avec lui, lisibles par tous : \`${paths.join("`, `")}\`.`,
  outside: (server) =>
    `Le serveur \`${server}\` dépend d’un programme, d’un chemin ou d’une adresse hors de cet atelier. Qui l’ouvre doit avoir les siens.`,
  homesIn: (paths) => `Un dossier personnel est cité dans \`${paths.join("`, `")}\`, et sera partagé tel quel.`,
  lock: "Verrouiller les cas dans la copie partagée",
  link: "Lien",
  copyLink: "Copier le lien",
  linkHint: (length, isLocal) =>
    `Tout l’atelier tient dans les ${count(length, "caractère")} du lien.${isLocal ? " Il s’ouvre chez qui lance Établi sur ce port ; les autres le collent sous « Nouvel atelier »." : ""}`,
  zip: "Télécharger un zip",
  zipHint:
    "Décompressez-le pour le modifier sur place avec `etabli DOSSIER`, ou hébergez-le et ajoutez `?lab=URL` à l’adresse de cette page.",
  dropHere: "Déposez un tableau, des PDF, des fichiers texte, un journal ou un atelier",
  opened: (labs) =>
    labs === 1
      ? "Ouvert comme une copie dans ce navigateur."
      : `${labs} ateliers ouverts, comme des copies dans ce navigateur.`,
  requestVariant: "requête",
  requestTitle: "Requête collée",
  replaced: (part) => `Remplacé : ${part}.`,
  fromRequest: (leftOut) =>
    `La requête est devenue un atelier.${leftOut.length > 0 ? ` Non repris : \`${leftOut.join("`, `")}\`.` : ""}`,
  inFolder: (name) => `Dans le dossier ${name}`,
  inBrowser: "Dans ce navigateur",
  toFolder: "Copier cet atelier dans le dossier",
  movedAside: "Cet atelier a été supprimé ailleurs. Vos modifications continuent dans une copie, dans ce navigateur.",
  changedElsewhere: (paths) =>
    `Modifié ailleurs : ${paths.length > 3 ? count(paths.length, "fichier") : `\`${paths.join("`, `")}\``}.`,
  conflict: {
    title: "Modifié ici et ailleurs",
    explain: (path, copy) =>
      `\`${path}\` a été modifié par un autre programme ou onglet pendant que vous l’éditiez. Cette version (−) est dans le fichier, et la vôtre (+) est gardée dans \`${copy}\`.`,
    mine: "Garder la mienne",
    theirs: "Garder l’autre",
    both: "Garder les deux fichiers",
  },
};

const quoted = (names: string[]): string => `\`${names.join("`, `")}\``;

export const code: typeof englishCode = {
  open: "Obtenir le code…",
  title: (variant) => `Emporter ${variant}`,
  form: "Sous forme de",
  forms: { python: "Python", typescript: "TypeScript", server: "Serveur MCP" },
  files: "Les fichiers du programme",
  copy: (path) => `Copier ${path}`,
  hints: {
    python: "Il envoie ce qu’envoie le banc. Décompressez-le, puis suivez les premières lignes de `main.py`.",
    typescript: "Il envoie ce qu’envoie le banc. Décompressez-le, puis suivez les premières lignes de `main.ts`.",
  },
  caveats: {
    realData: (names) =>
      `Le programme agit sur les vraies données de ${quoted(names)}, et les changements restent : il ne fait pas de copie, ne remet rien à zéro et ne simule aucun outil.`,
    standIns: (names) => `Le programme appelle vraiment ${quoted(names)}, là où le banc donne un résultat fixe.`,
    variables: (names) => `Définissez ${quoted(names)} dans l’environnement du programme.`,
    serverFiles: (names) =>
      `Seuls les scripts et les notes sont copiés pour ${quoted(names)}. Copiez dans \`servers/\` tout autre fichier qu’ils lisent.`,
    missingFiles: (names) =>
      `Non copié : ${quoted(names)}. Copiez dans \`servers/\` ce dont un serveur a besoin, ou donnez son chemin complet dans \`servers.json\`.`,
    unlistedPackages: (names) =>
      `L’atelier ne donne aucune version de ${quoted(names)}, donc \`servers/package.json\` demande la dernière. Vérifiez-le avant d’installer.`,
    localPackages: (names) =>
      `Installez vous-même ${quoted(names)} dans \`servers/\` : l’atelier le prend sur votre disque.`,
    logins: (names) =>
      `Des identifiants ont été retirés d’une adresse dans ${quoted(names)}. Redonnez-les pour installer.`,
    pythonServers: (names) =>
      `Les paquets Python de ${quoted(names)} ne sont pas installés avec le programme. Gardez le Python qu’utilisait le banc, ou installez-les dans un autre.`,
    needsEtabli: (names) => `Le programme a besoin d’Établi sur l’ordinateur, pour exécuter ${quoted(names)}.`,
    unsandboxed: (names) =>
      `Ni bac à sable ni limite de temps pour ${quoted(names)}. Lisez d’abord \`tools/\` si l’atelier n’est pas le vôtre.`,
    conversations: () =>
      "Certains cas ont plusieurs tours, et le programme répond à une seule entrée. Appelez sa fonction `answer` à chaque tour.",
    unusableTools: (names) =>
      `Si le banc écarte un outil de ${quoted(names)}, corrigez son schéma, qui peut faire échouer le programme.`,
    exampleCalls: () =>
      "Un moteur hébergé peut refuser les appels des exemples. Le banc les réécrit alors, pas le programme.",
    repairs: () =>
      "Le programme ne reconnaît ni un raisonnement resté dans la réponse, ni un schéma recopié, ni un appel écrit en texte. Ses réparations peuvent donc différer.",
    wholeReplies: () =>
      "Le programme fait écrire au modèle des réponses entières, là où le banc ne demande que les choix. Il est donc plus lent.",
    schemaWords: (names) =>
      `Python signale au modèle une infraction à ${quoted(names)} en d’autres termes que le banc.`,
    riskySchema: (names) =>
      `Un moteur ancien peut planter sur ${quoted(names)} dans le schéma. Le banc le vérifie, pas le programme.`,
  },
  inFolder:
    "La page n’a qu’une partie des fichiers de ce dossier. `etabli export` prend aussi le `package.json`, le `requirements.txt` et les notes d’un serveur.",
  asks: (model, engine) => `Il interroge \`${model}\` à l’adresse ${engine}, comme l’indique \`settings.json\`.`,
  noEngine:
    "Le programme a besoin d’un moteur hors de la page. Connectez-en un avant de le télécharger, ou lancez `llama-server -m model.gguf --jinja --port 8080`.",
  needsKey: "La clé du moteur n’est pas dans ces fichiers. Donnez-la au programme dans `ENGINE_KEY`.",
  noTools: "Cette variante n’a aucun outil à servir",
  noToolsHint: "Ajoutez un outil qui exécute un script, lit les notes ou donne un résultat fixe.",
  serves: (tools) => `Un autre programme peut utiliser \`${tools.join("`, `")}\`, avec votre formulation.`,
  downloadLab: "Télécharger l’atelier",
  onDisk: "Cet atelier n’est que dans le navigateur, et un serveur le lit sur le disque.",
  folder: "Le chemin complet du dossier où vous l’avez décompressé",
  host: "Hôte",
  hosts: { common: "Claude, Cursor, LM Studio", vscode: "VS Code" },
  configuration: "Configuration",
  copyConfiguration: "Copier",
  where: {
    common: "Ajoutez-la au `mcp.json`, `.mcp.json` ou `claude_desktop_config.json` de l’hôte, puis relancez-le.",
    vscode: "Ajoutez-la à `.vscode/mcp.json`.",
  },
  needsCommand: "Remplacez `etabli` par le chemin complet de cette commande sur votre ordinateur.",
};
