import { inMegabytes, LIMITS, type ScriptLimit } from "../../core/base/limits";
import type { FormatName, Kind } from "../../core/base/problem";
import { MOST_LISTED, wordProblem, type ProblemWords } from "../format/wording";
import { schemaError } from "./schema-error";
import { detailText, engineName, engineSubject } from "./stored-text";

const SCRIPT_LIMITS: Record<ScriptLimit, string> = {
  time: `de ${LIMITS.scriptMs / 1000} s`,
  memory: `de ${inMegabytes(LIMITS.scriptBytes)} Mo`,
  stack: "d’appels imbriqués",
};

const KINDS: Record<Kind, string> = {
  filled: "rempli",
  text: "du texte (entre guillemets s’il ressemble à un nombre)",
  path: "le chemin d’un fichier",
  boolean: "`true` ou `false`",
  count: "un entier, 0 ou plus",
  positive: "un entier, 1 ou plus",
  number: "un nombre, 0 ou plus",
  signed: "un nombre",
  share: "un nombre entre 0 et 1, comme 0.8 pour 80 %",
  list: "une liste",
  map: "un objet fait de clés et de valeurs",
  schema: "un schéma JSON, écrit comme un objet",
  "tool-name": "fait de lettres, de chiffres, de _, de - et de points",
  builtin: "list_notes, read_note ou search_notes",
  assertion: "une règle de promptfoo sur le texte, telle que `contains: Lima`",
  role: "`system`, `user`, `assistant` ou `tool`",
};
const FORMATS: Record<FormatName, string> = {
  xlsx: "un classeur Excel",
  yaml: "des cas en YAML",
  promptfoo: "des tests de promptfoo",
  "openai-evals": "des evals d’OpenAI : la réponse doit énoncer un `ideal`",
  nested: "une liste de cas sous une clé",
  headless: "un tableau sans en-tête : sa première colonne de phrases est l’entrée, et l’autre la réponse",
  messages: "des entrées en listes de messages : le dernier de l’utilisateur est envoyé après les autres",
  chat: "des dialogues d’entraînement : la réplique au dernier message de l’utilisateur est attendue",
  instructions: "des instructions : l’instruction est envoyée, puis l’entrée",
  "wrapped-schema": "un schéma dans l’enveloppe d’une API : celui de l’intérieur est utilisé",
  "anthropic-tools": "des outils au format d’Anthropic",
  "gemini-tools": "des outils au format de Gemini",
  "mcp-tools": "un résultat MCP de `tools/list`",
};
const BAD_DOCUMENTS = {
  scan: "est une numérisation ou une image, sans texte. Passez-le d’abord à la reconnaissance de caractères (OCR).",
  damaged: "est abîmé, ou n’est pas un PDF. Téléchargez-le ou exportez-le de nouveau.",
  password: "a un mot de passe. Enregistrez-en une copie qui n’en a pas.",
  empty: "est vide.",
  kind: "n’est ni un PDF ni du texte brut. Enregistrez-le dans l’un de ces formats.",
  slow: "est trop long à lire. Imprimez-le dans un nouveau PDF, ou gardez moins de pages.",
};
const BAD_NAMES = {
  folder: "il s’arrête avant le nom du fichier",
  signs: 'Windows refuse < > : " | ? *, un point ou une espace à la fin, et les noms comme CON',
  long: "il est trop long",
  kind: "un atelier ne contient que des fichiers texte, et un seul manifeste",
};
const OVER_HTTP = " S’il tourne bien, le navigateur l’interdit peut-être à cette page http : il lui faut alors https.";
const START = "Lancez `llama-server -m model.gguf --jinja` ou `ollama serve`";
const OLDER = "les anciennes versions plantent ou abandonnent tout le schéma";
const equivalent = (pattern: string | null) =>
  pattern && `\`${pattern}\` accepte les mêmes textes, et fonctionne partout.`;
const didYouMean = (names: readonly string[]) =>
  names.length > 0 ? ` Vouliez-vous dire \`${names.join("` ou `")}\` ?` : "";
const list = (names: readonly string[]) =>
  names.length > MOST_LISTED
    ? `${names.slice(0, MOST_LISTED).join(", ")} et ${(names.length - MOST_LISTED).toLocaleString("fr")} de plus`
    : names.join(", ") || "rien";

const INDENT = "l’indentation est incorrecte";
const COLON = "un texte qui contient « : » doit être entre guillemets";
const YAML_FAULTS: Record<string, string> = {
  BAD_INDENT: `${INDENT}, ou une accolade reste ouverte`,
  TAB_AS_INDENT: "l’indentation doit être faite d’espaces, pas de tabulations",
  DUPLICATE_KEY: "une clé est écrite deux fois",
  BLOCK_AS_IMPLICIT_KEY: `${INDENT}, ou ${COLON}`,
  MULTILINE_IMPLICIT_KEY: `${INDENT}, ou il manque « : » après une clé`,
  BLOCK_IN_FLOW: `il manque une virgule, ou ${COLON}`,
  MISSING_CHAR: "il manque un guillemet, une virgule, un tiret ou « : »",
  UNEXPECTED_TOKEN: "ce caractère n’est pas attendu ici",
  BAD_DQ_ESCAPE: "entre guillemets, une barre oblique inverse doit être doublée",
  BAD_SCALAR_START: "un texte qui commence ainsi doit être entre guillemets",
  BAD_ALIAS: "un texte qui commence par `*` ou `&` doit être entre guillemets",
  ALIAS_FLOOD: "ses alias répètent plus de texte qu’un fichier ne peut en contenir",
  CODE_FENCE: "retirez les lignes d’accents graves qui l’entourent",
  NO_BREAK_SPACE: "une espace insécable remplace une espace ordinaire. Retapez celles de cette ligne",
  MULTIPLE_DOCS: "le fichier contient plusieurs documents",
};

export const problems: ProblemWords = {
  "file-missing": ({ path }) => `Le fichier ${path} n’existe pas. Vérifiez le chemin, qui part du manifeste.`,
  "file-unreadable": ({ path, detail }) => `Impossible de lire ${path} (${detail}).`,
  "file-unwritable": ({ path, detail }) => `Impossible d’écrire ${path} (${detail}).`,
  "file-too-large": ({ path, megabytes }) => `${path} dépasse la limite de ${megabytes} Mo par fichier.`,
  "lab-too-large": ({ megabytes }) => `L’atelier dépasse la limite de ${megabytes} Mo.`,
  "path-escapes": ({ path }) => `${path} sort du dossier de l’atelier. Placez le fichier à l’intérieur.`,
  "path-private": ({ path }) =>
    `${path} est caché ou parmi des paquets installés, et Établi ne lit jamais un tel fichier. Copiez ce qui sert à l’atelier sous un autre nom.`,
  "json-syntax": ({ found }) =>
    found
      ? `Ce JSON est invalide, près de \`${found}\`.`
      : "Le JSON s’arrête trop tôt : une accolade, un crochet ou un guillemet reste ouvert.",
  "yaml-syntax": ({ kind = "" }) => `Ce YAML est invalide : ${YAML_FAULTS[kind] ?? YAML_FAULTS.UNEXPECTED_TOKEN}.`,
  "csv-syntax": () => "Le tableau est illisible : un guillemet de cette ligne reste ouvert, ou est suivi de texte.",
  "too-deep": ({ limit }) => `Les valeurs sont imbriquées sur plus de ${limit} niveaux, ce qui est la limite.`,
  "wrong-kind": ({ key, kind }) => `${key ? `\`${key}\`` : "Ceci"} doit être ${KINDS[kind]}.`,
  "missing-key": ({ key }) => `Il manque \`${key}\`.`,
  "unknown-key": ({ key, suggestion }) =>
    `Clé inconnue : \`${key}\`. ${suggestion ? `Vouliez-vous écrire \`${suggestion}\` ?` : "Retirez-la, ou faites commencer son nom par `x-`."}`,
  "unknown-choice": ({ key, choices }) => `\`${key}\` doit être ${choices.join(" ou ")}.`,
  "newer-version": ({ version }) =>
    `Ce fichier est au format ${version}, plus récent que cet Établi. Mettez Établi à jour.`,
  "duplicate-name": ({ name }) => `« ${name} » apparaît deux fois. Chaque nom doit être unique.`,
  "exclusive-keys": ({ keys }) => `\`${keys.join("` et `")}\` ne vont pas ensemble. N’en gardez qu’un.`,
  "needs-schema": ({ key }) => `\`${key}\` demande un schéma. Ajoutez-en un, ou désactivez ce réglage.`,
  "engine-is-address": ({ engine }) => `\`engine\` attend le nom d’une connexion, pas une adresse comme ${engine}.`,
  "no-variants": () => "Un atelier a besoin d’au moins une variante.",
  "too-many-variants": ({ limit }) => `Un atelier compte au plus ${limit} variantes.`,
  "unknown-variant": ({ name, known }) => `La variante « ${name} » n’existe pas. L’atelier contient : ${list(known)}.`,
  "describes-unknown": ({ name, tool, known }) =>
    `Il n’y a pas de « ${name} » à décrire${tool ? ` dans « ${tool} »` : ""}. Il y a : ${list(known)}.`,
  "orphan-result": ({ id }) =>
    `Ce résultat d’outil répond à « ${id} », mais aucun appel de ce nom n’attend juste avant.`,
  "unanswered-call": ({ id }) =>
    `L’appel « ${id} » n’a pas de résultat. Faites-le suivre d’un message \`tool\` portant ce \`tool_call_id\`.`,

  "no-lab": () =>
    `Aucun atelier n’a été trouvé. Un atelier est un NOM.lab.yaml avec ses fichiers, ou un fichier de cas dans un dossier nommé \`bench\`.`,
  "bad-zip": () => `Ce n’est pas un fichier zip, ou il est abîmé. Téléchargez-le ou exportez-le de nouveau.`,
  "too-many-files": ({ limit }) =>
    `Il y a plus de ${limit.toLocaleString("fr")} fichiers, ce qui est la limite. N’ouvrez que le dossier de l’atelier.`,
  "bad-link": () => `Ce lien est abîmé : il a sans doute été tronqué en route. Redemandez-le, ou demandez un zip.`,
  "link-too-long": ({ length, limit }) =>
    `Cet atelier est trop gros pour un lien, qui dépasserait ${limit.toLocaleString("fr")} caractères (environ ${length.toLocaleString("fr")}). Envoyez plutôt le zip.`,
  "download-failed": ({ address, status }) =>
    `Impossible de télécharger ${address}${status === null ? " : il ne répond pas, ou n’autorise pas cette page par CORS" : ` (statut ${status})`}. Téléchargez le fichier vous-même, puis ouvrez-le ici.`,
  "server-gone": ({ restarted }) =>
    `${restarted ? "La commande etabli a été relancée. Rechargez cette page" : "La commande etabli ne répond plus. Relancez-la"} ; vos modifications sont gardées d’ici là.`,
  "not-a-hand-in": () =>
    `Ce n’est pas une copie. Demandez le fichier qu’enregistre « Rendre » : un atelier avec un \`x-handin\`.`,
  "several-hand-ins": () => `Ce fichier contient plusieurs copies. Décompressez-le, et donnez-les une à une.`,
  "too-many-hand-ins": ({ limit }) => `Il y a plus de ${limit} copies, ce qui est la limite. Corrigez-les par groupes.`,
  "cases-locked": () =>
    `Les cas de cet atelier sont verrouillés, pour que les scores de tous se comparent. Déverrouillez-les sous Cas.`,
  "storage-full": () =>
    `Le stockage du navigateur est plein. Supprimez un atelier dont vous n’avez plus besoin, ou libérez de l’espace disque : ce qui attend sera alors enregistré.`,
  "storage-silent": () =>
    "Le stockage du navigateur ne répond pas. Fermez les autres onglets de cette page et rechargez-la, ou relancez le navigateur.",
  "storage-unavailable": ({ detail }) =>
    `Le stockage du navigateur est inutilisable (${detail}). Une fenêtre privée ou un réglage du site le bloque peut-être.`,
  "no-cases": () => "Il n’y a aucun cas. Ajoutez-en au moins un.",
  "too-many-cases": ({ limit }) => `Un atelier compte au plus ${limit.toLocaleString("fr")} cas.`,
  "no-input": ({ columns }) =>
    `Aucune colonne ne contient l’entrée (trouvé : ${list(columns)}). Nommez-en une \`entrée\`, \`message\`, \`question\`, \`prompt\` ou \`texte\`, ou désignez-la par \`input:\` dans le manifeste. La première ligne d’un tableau doit nommer ses colonnes.`,
  "several-inputs": ({ columns }) =>
    `Plusieurs colonnes pourraient être l’entrée : ${list(columns)}. Choisissez avec \`input:\` dans le manifeste.`,
  "empty-input": ({ column }) => `Ce cas n’a rien sous \`${column}\`.`,
  "extra-cells": ({ cells, columns }) =>
    `Cette ligne a ${cells} cellules, mais l’en-tête nomme ${columns} colonnes. Mettez entre guillemets une cellule qui contient le séparateur.`,
  "no-check": ({ variant }) =>
    `Ce cas ne vérifie rien et la variante « ${variant} » n’a pas de schéma : sa réponse n’a donc pas de score. Le banc vous donne ces réponses à lire. Un seuil, une expérience ou une note demande une valeur attendue, ou une vérification pour tous les cas.`,
  "two-replies": () => "Une préférence départage deux réponses : `replies` doit en lister exactement deux.",
  "copied-cases": ({ count, lines: [first, second] }) =>
    `La ligne ${second} est une copie de la ligne ${first}${count > 1 ? `, et il y a ${count} copies en tout` : ""}. Un cas et ses copies ne comptent qu’une fois : vous pouvez les supprimer.`,
  "same-input": ({ count, lines: [first, second] }) =>
    `La ligne ${second} demande la même chose que la ligne ${first}, avec d’autres vérifications${count > 1 ? `, et il y a ${count} lignes de ce genre` : ""}. Chacune compte dans le score, mais une entrée ne compte qu’une fois dans un verdict. Vous pouvez réunir ses vérifications dans un seul cas.`,
  "two-answers": ({ lines: [first, second] }) =>
    `Les lignes ${first} et ${second} demandent la même chose, et attendent des réponses différentes. Corrigez-en une, ou supprimez-la.`,
  "total-row": ({ input }) =>
    `Cette ligne, « ${input} », ressemble au total d’un tableur, mais elle est lancée comme un cas. Supprimez-la si ce n’en est pas un.`,
  "unknown-field": ({ field }) =>
    `Les réponses sont vérifiées sur un champ \`${field}\`, qu’aucun schéma n’a. Si la colonne veut dire autre chose, renommez-la.`,
  "merged-rows": () =>
    `Un guillemet s’ouvre ici et se ferme quelques lignes plus bas : ces lignes sont lues comme un seul cas. Si ce sont plusieurs cas, mettez la cellule entre guillemets et doublez les siens.`,
  "unused-column": ({ column }) =>
    `La colonne \`${column}\` n’est ni une vérification ni une propriété d’un schéma : elle n’est pas notée.`,
  "record-column": ({ column }) => `La colonne \`${column}\` ne fait qu’identifier la ligne : elle n’est pas notée.`,
  "unconfirmed-cases": ({ count }) =>
    `${count === 1 ? "1 cas est étiqueté" : `${count} cas sont étiquetés`} par un modèle. Confirmez la réponse attendue sous Cas pour qu’elle compte dans le score.`,
  "bad-variable": ({ name }) =>
    `« ${name} » ne peut pas être une variable. Utilisez des lettres, des chiffres et _, sans accolades, et ni \`expect\` ni \`history\`.`,
  "missing-variable": ({ name }) => `Ce cas n’a pas de valeur pour la variable \`${name}\`.`,
  "undeclared-variable": ({ name }) =>
    `\`{{${name}}}\` est envoyé tel quel. Pour le remplir à chaque cas, ajoutez \`${name}\` à \`variables\`${name === "input" ? ", ou déplacez-le dans le `message` de la variante" : ""}.`,
  "unused-variable": ({ name }) =>
    `Le modèle ne voit jamais la variable \`${name}\`. Écrivez \`{{${name}}}\` dans un prompt ou un gabarit de message.`,
  "variable-defeats-cache": ({ name, tokens }) =>
    `\`{{${name}}}\` change à chaque cas : le moteur ne peut pas garder en cache les quelque ${tokens} jetons qui suivent, et les relit chaque fois. Déplacez-le dans le gabarit du message.`,
  "no-message": ({ variant }) =>
    `Ce cas n’a pas d’entrée, et la variante « ${variant} » envoie \`{{input}}\` comme message. Donnez-lui un gabarit de message fait de variables, ou ajoutez une colonne d’entrée.`,
  "input-not-sent": ({ variant }) =>
    `La variante « ${variant} » n’envoie jamais l’entrée d’un cas. Écrivez \`{{input}}\` dans son gabarit de message.`,
  "bad-pattern": ({ pattern, detail }) => `\`${pattern}\` n’est pas une expression régulière JavaScript (${detail}).`,
  "unknown-path": ({ path, suggestion, known }) =>
    `\`compare\` a une règle pour \`${path}\`, absent des schémas et des valeurs attendues. ${suggestion ? `Vouliez-vous dire \`${suggestion}\` ?` : `Il y a : ${list(known)}.`}`,
  "no-such-tool": ({ name, near, known }) =>
    `Une vérification nomme l’outil \`${name}\`, qu’aucune variante n’a.${didYouMean(near) || ` Il y a : ${list(known)}.`}`,
  "no-such-parameter": ({ tool, name, near, known }) =>
    `Une vérification nomme le paramètre \`${name}\`, ${tool ? `que \`${tool}\` n’a pas` : "qu’aucun outil n’a"}.${didYouMean(near) || ` Il y a : ${list(known)}.`}`,
  "name-unlisted": ({ name, near, variants }) =>
    `Une vérification interdit \`${name}\`, absent des outils connus : elle réussirait toujours.${didYouMean(near)} Les outils de ${list(variants)} ne sont pas encore connus : lancez leurs serveurs sous Serveurs, ou ajoutez \`--trust\`.`,
  "name-to-come": ({ name }) =>
    `Une vérification nomme \`${name}\`, qu’aucune variante n’a encore. Un serveur doit l’annoncer pendant l’essai, ou un élève l’ajouter.`,
  "script-failed": ({ reason, logs }) =>
    `Le script de la vérification a échoué : ${detailText(reason)}.${logs.length > 0 ? ` Il a écrit : ${logs.join(" | ")}` : ""}`,
  "script-limit": ({ tool, limit }) =>
    `Le script de ${tool} a atteint la limite ${SCRIPT_LIMITS[limit]} que fixe Établi : l’essai n’est pas noté. Cherchez une boucle sans fin, ou faites-lui refuser les arguments qui en demandent trop.`,
  "judge-failed": ({ model, cause }) => `Le juge, ${model}, n’a pas rendu de verdict. ${wordProblem(problems, cause)}`,
  "no-verdict": ({ reply }) => `Il a répondu ${JSON.stringify(reply)}. Choisissez un autre modèle comme juge.`,
  "not-judged": () => "La réponse est gardée, mais ses vérifications sont inachevées. Relancez le banc pour les finir.",
  "call-refused": ({ tool }) =>
    `L’appel à \`${tool}\` n’a pas été autorisé : cet essai n’est pas noté. Relancez-le en l’autorisant, ou ajoutez \`--trust\` en ligne de commande.`,
  "inside-word": ({ variant, passes, parts }) =>
    `${passes === 1 ? "1 réussite" : `${passes} réussites`} de « ${variant} » ne ${passes === 1 ? "trouve" : "trouvent"} le texte attendu que dans un mot plus long (${list(parts)}). Pour des mots entiers, utilisez \`states\`.`,
  "not-of-kind": ({ answer, kind }) =>
    `D’après le manifeste, les réponses sont de type \`${kind}\`, et « ${answer} » ne l’est pas. Corrigez-la, ou retirez \`kind\`.`,
  "not-a-label": ({ answer, labels }) =>
    `« ${answer} » n’est pas une des étiquettes du manifeste : ${list(labels)}. Corrigez-la, ou ajoutez-la.`,
  "answer-not-alone": ({ columns }) =>
    `Chaque réponse doit être du JSON avec les champs ${list(columns)}. Pour vérifier un simple texte, faites des autres colonnes des variables, ou retirez-les.`,
  "long-answers": ({ cases, words }) =>
    `${cases === 1 ? "1 cas attend" : `${cases} cas attendent`} plus de ${words} mots, qu’une bonne réponse ne reprendra guère : la plupart des essais seront incertains. Gardez l’essentiel, ou utilisez \`rubric\`.`,
  "ambiguous-date": ({ column, value }) =>
    `\`${column}\` contient ${value}, et la colonne ne dit pas si le jour ou le mois vient d’abord. Écrivez ses dates AAAA-MM-JJ.`,
  "ambiguous-number": ({ column, value }) =>
    `\`${column}\` contient ${value}, et la colonne ne dit pas s’il s’agit de milliers ou de décimales. Écrivez les milliers sans séparateur, et donnez un quatrième chiffre aux décimales.`,
  "formula-error": ({ row, column, value }) =>
    `Dans le cas ${row}, \`${column}\` contient ${value} : une formule sans résultat. Ouvrez la feuille dans un tableur, corrigez toute erreur et enregistrez-la.`,
  "no-header": () =>
    "La première ligne ressemble à un cas. Ajoutez au-dessus une ligne qui nomme les colonnes, dont une `entrée`.",
  "several-lists": ({ keys }) =>
    `Plusieurs listes de ce fichier pourraient être les cas : ${list(keys)}. Gardez-en une.`,
  "no-such-date": ({ value }) => `La date ${value} n’existe pas. Écrivez-la AAAA-MM-JJ.`,
  "unnamed-column": ({ column }) =>
    `La colonne ${column} a une valeur ici, et pas de nom dans l’en-tête. Nommez-la, ou supprimez-la.`,

  recognised: ({ format }) => `Lu comme ${FORMATS[format]}.`,
  "foreign-cases": () =>
    "Ces cas sont au format d’un autre outil, en lecture seule. Convertissez-les sous Cas pour les modifier.",
  "left-out": ({ names, cases, skipped }) =>
    `Il n’y a pas d’équivalent ici pour ${list(names)}, dans ${cases} cas. ${skipped > 0 ? `Cas écartés du banc, faute d’autre vérification : ${skipped}.` : "Leurs autres vérifications comptent."}`,
  "from-promptfoo": ({ leftOut }) =>
    `Cet atelier vient d’une configuration de promptfoo.${leftOut.length > 0 ? ` Non repris : ${list(leftOut.map(detailText))}.` : ""}`,
  "no-prompts": ({ leftOut }) =>
    `Aucun prompt n’est lisible ici (non repris : ${list(leftOut.map(detailText))}). Ouvrez tout le dossier, avec ses fichiers de prompts, et tenez-vous-en à de simples {{variables}}.`,
  "no-question": () => "Ce dialogue n’a aucun message de l’utilisateur à envoyer.",
  "value-in-file": () =>
    "Une valeur est ici un `file://`. Ouvrez sa configuration de promptfoo, ou écrivez la valeur elle-même.",
  "bad-document": ({ path, why }) => `${path} ${BAD_DOCUMENTS[why]}`,
  "one-at-a-time": ({ path }) => `${path} est laissé de côté, car il ferait un atelier à lui seul. Déposez-le à part.`,
  "second-sheet": ({ path }) =>
    `${path || "Ce que vous avez collé"} est laissé de côté, car un atelier commence avec un seul tableau. Retirez l’autre, ou ajoutez ces lignes plus tard.`,
  "too-many-pages": ({ path, limit }) => `${path} a plus de ${limit} pages. Gardez celles qui comptent.`,
  "text-too-long": ({ path, limit }) =>
    `${path} a plus de ${limit.toLocaleString("fr")} caractères. Gardez la partie qui compte.`,
  "bad-workbook": ({ path }) =>
    `${path} n’est pas un classeur Excel, ou est abîmé ou protégé. Réenregistrez-le en .xlsx ou en CSV.`,
  "several-sheets": ({ path, sheets }) =>
    `Plusieurs feuilles de ${path} pourraient être les cas : ${list(sheets)}. Gardez-en une, ou enregistrez-la en CSV.`,
  "workbook-kept": ({ path }) =>
    `${path} est un classeur, qu’Établi lit sans jamais l’écrire. Modifiez-le dans votre tableur.`,
  "cut-at-hash": ({ cut }) =>
    `YAML prend \`${cut}\` pour un commentaire, et le coupe. Si cela fait partie du texte, mettez tout le texte entre guillemets.`,
  "bad-file-name": ({ path, why }) => `${path} ne peut pas être un nom de fichier : ${BAD_NAMES[why]}.`,
  "file-name-taken": ({ path, other }) =>
    `${path === other ? `${path} existe déjà` : `${path} ne peut pas exister à côté de ${other}`}. Choisissez un autre nom.`,
  "accepts-everything": () =>
    "Ce schéma accepte tout objet JSON : il ne vérifie rien. À sa racine, `properties` ou `required` manque ou est mal écrit.",
  "unjudged-keyword": ({ keyword }) =>
    `Le validateur peut mal juger cet emploi de \`${keyword}\`, ou l’ignorer. Dites-le avec des mots-clés plus simples.`,
  "bare-parameters": ({ tool, meant }) =>
    `Les paramètres de ${tool} ne sont pas dans \`properties\` : tout appel passerait. Écrivez : \`${meant}\``,

  "schema-invalid": ({ detail, error }) =>
    `Ce schéma JSON est invalide : ${error ? schemaError(error) : detailText(detail)}.`,
  "schema-endless": () =>
    "Le validateur tourne sans fin dans les références de ce schéma. Remplacez chaque `$dynamicRef` par un `$ref`, et vérifiez qu’aucun `$ref` ne ramène droit à lui-même.",
  "schema-dialect": ({ dialect }) => `\`$schema\` vaut ${dialect}. Utilisez draft-07 ou 2020-12, ou retirez-le.`,
  "unsafe-escape": ({ escape, instead }) =>
    `llama-server et Ollama ne savent pas imposer un motif avec \`${escape}\`, et ${OLDER}. ${equivalent(instead) ?? "Énumérez plutôt les caractères entre crochets."}`,
  "unsafe-group": ({ group, instead }) =>
    `\`${group}\` dans un motif imposé fait planter Ollama avant sa version 0.30. ${equivalent(instead) ?? "Aucun moteur local ne l’impose : écrivez des groupes simples `(…)` et des classes `[…]`, ou validez sans imposer."}`,
  "unsafe-repeat": ({ keyword, limit }) =>
    `llama-server et Ollama ne savent pas imposer un \`${keyword}\` de ${limit} ou plus, et ${OLDER}. Écrivez ${limit - 1} ou moins, ou retirez-le.`,
  "unanchored-pattern": () =>
    "llama-server et Ollama ne savent pas imposer un motif sans `^` ni `$`, et les anciennes versions le refusent. Décrivez tout le texte entre les deux, ou validez sans imposer.",
  "validation-timeout": ({ seconds }) =>
    `La validation a pris plus de ${seconds} s, ou le navigateur a abandonné un motif. Simplifiez les motifs, surtout les répétitions imbriquées comme (a+)+.`,
  "worker-failed": ({ detail }) =>
    `Une tâche d’arrière-plan a échoué (${detailText(detail)}). Réessayez, ou rechargez la page.`,

  "unknown-server": ({ name, known }) =>
    `Il n’y a pas de serveur « ${name} » sous \`mcpServers\`. Il y a : ${list(known)}.`,
  "no-servers": () =>
    `Aucun serveur n’a été trouvé. Collez sa configuration \`mcpServers\` en JSON ou en YAML, la ligne qui le lance, comme \`npx …\`, ou son adresse.`,
  "needs-shell": ({ word }) =>
    `Aucun terminal ne lit la ligne d’un serveur : \`${word}\` ne peut donc pas y servir. Retirez-le, ou mettez la ligne dans un script.`,
  "server-sse": () =>
    `L’ancien transport HTTP+SSE n’est pas pris en charge. La plupart des serveurs proposent aussi Streamable HTTP, à une adresse qui finit par /mcp.`,
  "server-variable": ({ server, name }) =>
    `Le serveur « ${server} » a besoin d’une valeur pour \`${name}\`. Donnez-la sous Serveurs, ou dans l’environnement en ligne de commande.`,
  "server-unapproved": ({ server, source }) =>
    `Le serveur « ${server} » n’est pas approuvé : \`${source}\`. Si vous lui faites confiance, lancez-le sous Serveurs, ou ajoutez \`--trust\` en ligne de commande.`,
  "server-stopped": ({ server }) => `Le serveur « ${server} » a été arrêté ou retiré. Relancez l’essai.`,
  "server-changed": ({ server }) =>
    `Le script ou les données du serveur « ${server} » ont changé en cours de route : les essais ne partiraient plus du même état. Relancez.`,
  "changes-last": ({ server, reason, what }) =>
    `Ce que changent les outils de « ${server} » restera. Les essais agissent sur une copie de l’atelier, mais ses données sont peut-être ailleurs, car ${
      {
        address: `il peut joindre un autre système, par \`${what}\``,
        script: `\`${what}\` est hors de l’atelier`,
        setting: `il utilise \`${what}\`, qui est hors de l’atelier`,
        program: `\`${what}\` lance un programme qui n’est pas dans l’atelier`,
        "too-large": "le dossier de l’atelier est trop gros pour être copié",
        "no-start": "il ne démarre pas dans une copie",
      }[reason]
    }.`,
  "not-repeated": ({ server }) =>
    `Les données de « ${server} » ne sont peut-être plus telles que cette conversation les a laissées. Ses appels précédents n’ont pas été refaits, car leurs changements resteraient.`,
  "reset-failed": ({ server, step, detail }) => `La remise à zéro de « ${server} » a échoué à \`${step}\` : ${detail}`,
  "state-leaked": ({ tool }) =>
    `Un état a fui d’un essai à l’autre : \`${tool}\` montre que deux essais d’un cas ne sont pas partis du même état. Aucun des deux n’est noté. Mettez le serveur et ses données dans l’atelier, ou donnez-lui un \`reset\`.`,
  "checks-no-result": ({ tool, keys }) =>
    `\`afterwards\` ne dit pas ce que \`${tool}\` doit donner. Ajoutez l’une de ces clés : ${keys.join(", ")}.`,
  "cannot-look": ({ tool, variant }) =>
    `\`afterwards\` appelle \`${tool}\`, que la variante « ${variant} » n’a pas. Donnez-lui cet outil, que \`describe\` peut cacher au modèle.`,
  "look-invalid": ({ tool, detail }) => `\`afterwards\` ne peut pas appeler \`${tool}\` avec ces \`args\` : ${detail}`,
  "stood-in": ({ tool }) =>
    `Un texte fixe a répondu pour \`${tool}\` : rien n’a changé, et \`afterwards\` ne peut pas noter cet essai. Vérifiez-le avec \`calls\`, ou retirez ce texte.`,
  "look-refused": ({ tool }) =>
    `\`afterwards\` appelle \`${tool}\`, qui ne se déclare pas en lecture seule et n’a pas été autorisé. L’essai n’est donc pas noté.`,
  "no-bridge": ({ lacksToken }) =>
    lacksToken
      ? "Pour lancer un programme, il faut le jeton d’accès. Ouvrez l’adresse entière que `etabli` a affichée dans le terminal."
      : `Une page web ne peut pas lancer de programme, et cette copie n’a pas de passerelle pour le faire. Lancez Établi sur votre ordinateur avec \`npm start\`, et ouvrez-y cet atelier avec Partager.`,
  "command-not-found": ({ command, path }) =>
    `La commande \`${command}\` est introuvable.${/\s/.test(command) ? " Ne mettez que le programme dans `command`, et le reste dans `args`." : " Installez-la, ou donnez son chemin complet. Si nvm ou un environnement virtuel la fournit, lancez Établi depuis un terminal où elle marche."} \`PATH\` valait \`${path}\`.`,
  "command-refused": ({ command, detail }) =>
    `Impossible de lancer \`${command}\` (${detail}). Pour un script, mettez son interpréteur dans \`command\`.`,
  "copy-failed": ({ detail }) =>
    `L’atelier n’a pas pu être copié pour cette exécution (${detail}), et son serveur n’a donc pas été lancé. Vérifiez qu’il reste de la place dans le dossier temporaire.`,
  "cannot-bring": ({ why, what }) =>
    `Impossible d’amener le serveur dans l’atelier. ${
      {
        "named-in-script": `Son code désigne un emplacement extérieur (${what}). Faites-lui lire ce chemin dans un réglage, ou gardez le fichier à côté du script.`,
        "no-interpreter": `Les fichiers d’un atelier ne peuvent pas être exécutables. Mettez l’interpréteur de ${what} dans \`command\`.`,
        dependencies: `Ses paquets ne pourraient pas être installés hors de ${what}. Mettez le Python de son environnement dans \`command\`.`,
        secret: `${what} semble contenir une clé ou un mot de passe, et un atelier se partage. Mettez ce secret dans une variable.`,
        "file-name": `Un atelier ne peut pas contenir ${what} sous ce nom. Renommez-le.`,
        nothing: `Il n’y a aucun fichier à amener depuis ${what}.`,
      }[why]
    }`,
  "folder-missing": ({ folder }) =>
    `Le serveur doit tourner dans le dossier ${folder}, qui n’existe pas. Vérifiez \`cwd\`.`,
  "server-exited": ({ server, status, stderr, lacksNode }) =>
    `Le serveur « ${server} » s’est arrêté avec le statut ${status}.${lacksNode ? " Son script n’a pas trouvé node, comme cela arrive avec nvm : mettez le chemin complet de node dans `command`." : ""} ${stderr ? `Ses derniers messages :\n${stderr}` : "Il n’a rien écrit. Vérifiez que la commande lance un serveur MCP sur stdio."}`,
  "server-noise": ({ server, noise }) =>
    `Le serveur « ${server} » a écrit \`${noise}\` sur la sortie standard, réservée à JSON-RPC, et aucune réponse n’est passée. Écrivez plutôt sur la sortie d’erreur.`,
  "server-silent": ({ server, seconds, stderr }) =>
    `Le serveur « ${server} » n’a pas répondu en ${seconds} s. Vérifiez qu’il parle MCP de cette façon, ou allongez le délai.${stderr && ` Ses derniers messages :\n${stderr}`}`,
  "server-unreachable": ({ server, address, cause }) =>
    /CERT|SSL|TLS|SIGNATURE/.test(cause)
      ? `Le certificat de ${address} n’est pas reconnu (${cause}). Indiquez son autorité dans \`NODE_EXTRA_CA_CERTS\`, ou vérifiez l’adresse.`
      : `Rien ne répond à l’adresse ${address}${cause && ` (${cause})`}. Lancez le serveur « ${server} », ou vérifiez son adresse.`,
  "server-cors": ({ server, address }) =>
    `Le serveur « ${server} » tourne à l’adresse ${address}, mais ses réglages CORS refusent cette page. Autorisez-la, ou lancez Établi avec \`npm start\`, dont la passerelle se passe de CORS.`,
  "server-status": ({ server, status, detail }) =>
    `Le serveur « ${server} » a répondu avec le statut ${status}. ${status === 401 || status === 403 ? "Donnez-lui une clé sous `headers` ; la connexion par OAuth n’est pas prise en charge" : "Vérifiez son adresse, qui finit d’ordinaire par /mcp"}. (${detail})`,
  "server-failed": ({ server, detail }) => `La requête au serveur « ${server} » a échoué : ${detail}`,
  "message-too-large": ({ megabytes }) =>
    `Le serveur a envoyé un message au-delà de la limite de ${megabytes} Mo, et a été arrêté.`,
  "tools-changed": ({ server, tools }) =>
    `Depuis que vous avez approuvé « ${server} », ces outils sont nouveaux ou modifiés : ${list(tools)}. Lisez-les sous Serveurs, dans Confiance.`,
  "hidden-characters": ({ tool, count, codes }) =>
    `${tool} contient ${count === 1 ? "un caractère invisible" : `${count} caractères invisibles`} (${codes.join(", ")}), que le modèle lit et que vous ne voyez pas. Cela peut cacher des instructions.`,
  "no-skills": ({ folder }) => `Il n’y a pas de NOM/SKILL.md dans ${folder}, donc aucune compétence n’est proposée.`,
  "skill-no-header": () => `Une compétence commence par son \`name\` et sa \`description\`, entre deux lignes \`---\`.`,
  "skill-name": ({ folder }) =>
    `Les autres hôtes veulent que \`name\` soit celui du dossier, « ${folder} », en minuscules de a à z, chiffres et tirets simples, 64 au plus.`,
  "skill-description": ({ limit }) =>
    `La description est tout ce que le modèle voit quand il choisit. Dites ce que fait la compétence et quand s’en servir, en ${limit} caractères au plus.`,
  "skill-empty": () => "Cette compétence n’a pas d’instructions sous son en-tête.",
  "skill-not-for-models": () =>
    "Cette compétence n’est pas proposée au modèle, car elle a `disable-model-invocation: true`.",
  "skill-left-out": ({ cause }) => `Cette compétence est écartée. ${wordProblem(problems, cause)}`,
  "skill-too-long": ({ name, tokens, contextSize }) =>
    `La compétence « ${name} » compte environ ${tokens} jetons et, avec le prompt, ne tient pas dans un contexte de ${contextSize}. Un essai qui la charge débordera. Agrandissez le contexte du moteur, ou déplacez des parties de la compétence vers d’autres fichiers de son dossier.`,
  "tool-left-out": ({ server, tool, cause }) =>
    `L’outil « ${tool} » du serveur « ${server} » est écarté. ${wordProblem(problems, cause)}`,
  "result-off-schema": ({ server, tool, error }) =>
    `Un résultat de \`${tool}\` enfreint son propre \`outputSchema\` : ${error ? schemaError(error) : "il n’a pas de `structuredContent`"}. Il a été transmis, mais d’autres hôtes peuvent le refuser. Corrigez le serveur \`${server}\`.`,
  "question-declined": ({ server, message }) =>
    `Le serveur « ${server} » a demandé « ${message} ». Un banc n’a personne à qui le demander, et a donc refusé. Dans Essai, vous pouvez répondre.`,
  "cannot-embed": () =>
    "Ce navigateur ne peut pas exécuter de modèle : il faut WebAssembly avec JSPI et la mémoire 64 bits, comme dans un Chrome ou un Edge récent. Prenez l’un d’eux, ou installez un moteur.",
  "not-gguf": ({ name }) =>
    `${name} n’est pas un modèle GGUF. Une adresse doit mener au fichier lui-même, pas à une page qui le présente.`,
  "download-cut": ({ address }) =>
    `Le téléchargement de ${address} s’est interrompu, et rien n’a été gardé. Vérifiez le réseau, puis réessayez.`,
  "engine-not-loaded": ({ detail }) =>
    `Impossible de charger les fichiers du moteur (${detail}). Vérifiez le réseau et rechargez la page, ou utilisez Ollama.`,
  "model-not-loaded": ({ name, detail }) =>
    `Impossible de charger ${name}${detail && ` (${detail})`}. Il est peut-être abîmé, ou trop gros pour un navigateur ; essayez-en un plus petit, ou Ollama.`,
  "bad-address": ({ address }) => `« ${address} » n’est pas une adresse. Écrivez-la comme localhost:9931.`,
  "address-has-secret": () => "L’adresse contient un identifiant ou un mot de passe. Donnez la clé séparément.",
  "bad-key": () =>
    "La clé d’API contient un saut de ligne ou un caractère qu’un en-tête ne peut pas porter. Copiez-la de nouveau.",
  "no-engine": ({ isOverHttp }) =>
    `Aucun moteur ne répond sur les ports 9931, 8080 et 11434. ${START}, ou donnez une adresse.${isOverHttp ? OVER_HTTP : ""}`,
  "unknown-engine": ({ name }) =>
    `Aucune connexion ne s’appelle « ${name} ». Ajoutez-la dans le menu du moteur, ou avec \`--engine ${name}=URL\`.`,
  unreachable: ({ address, isOverHttp }) =>
    `Rien ne tourne à l’adresse ${address}. ${START}, ou vérifiez l’adresse.${isOverHttp ? OVER_HTTP : ""}`,
  "connection-broken": ({ address, detail }) =>
    `Quelque chose tourne à l’adresse ${address}, mais la connexion a échoué${detail && ` (${detail})`}. Le moteur redémarre peut-être, ou il est surchargé : réessayez, et lisez son journal.`,
  "origin-refused": ({ address, origin }) =>
    `${address} tourne, mais refuse l’origine de cette page. Relancez Ollama avec \`OLLAMA_ORIGINS=${origin} ollama serve\` (dans PowerShell, \`$env:OLLAMA_ORIGINS="${origin}"; ollama serve\`). Sur un autre serveur, autorisez ${origin} dans ses réglages CORS.`,
  "permission-denied": ({ address }) =>
    `Le navigateur interdit à cette page de joindre ${address}. Ouvrez les paramètres du site, à gauche de la barre d’adresse, et autorisez l’accès au réseau local.`,
  "mixed-content": ({ address }) =>
    `Le navigateur interdit à une page https d’appeler ${address}. Utilisez une adresse https ou, pour un moteur sur cette machine, Chrome ou Firefox ; ou lancez Établi en local avec \`npm start\`.`,
  "not-an-engine": ({ address }) =>
    `Quelque chose répond à l’adresse ${address}, mais ni llama-server, ni Ollama, ni une API compatible OpenAI. Vérifiez le port, ou donnez l’adresse complète, terminée par /chat/completions.`,
  "wrong-key": ({ sent }) =>
    `${sent ? "Le moteur a refusé la clé d’API" : "Le moteur demande une clé d’API"}. Donnez celle de son lancement (\`--api-key\`), dans le menu du moteur ou dans \`ETABLI_API_KEY\`.`,
  loading: () => "Le moteur charge encore son modèle. Patientez un instant.",
  "no-models": ({ api }) =>
    api === "ollama"
      ? "Ollama n’a pas encore de modèle. Installez-en un, par exemple `ollama pull qwen3:1.7b`."
      : "Le moteur n’annonce aucun modèle. Nommez celui à utiliser.",
  "model-changed": ({ model, now }) =>
    `Le moteur a été relancé avec ${now} à la place de ${model} : cette réponse n’est pas gardée. Relancez.`,
  "run-too-long": ({ minutes }) =>
    `L’exécution a dépassé la limite de ${minutes} minutes, et a été arrêtée. Baissez \`maxTokens\`, ou prenez un moteur plus rapide.`,
  "only-cloud-models": ({ known }) =>
    `Le moteur n’a que des modèles distants (${list(known)}), qui envoient vos textes hors de cette machine. Choisissez-en un par son nom si vous l’acceptez, ou installez un modèle local.`,
  "model-named-twice": ({ model }) =>
    `« ${model} » figure deux fois parmi les modèles à comparer. Nommez-le une seule fois.`,
  "unknown-model": ({ model, api, known }) =>
    `Le moteur n’a pas de modèle « ${model} ». ${api === "ollama" ? `Installez-le avec \`ollama pull ${model}\`, ou choisissez-en` : "Choisissez-en"} un autre${known.length > 0 ? ` : ${list(known)}` : ""}.`,
  timeout: ({ seconds }) =>
    `Le moteur est resté muet pendant ${seconds.toLocaleString("fr")} s. Il est occupé ou bloqué ; pour un modèle lent, allongez le délai.`,
  "http-error": ({ status, detail }) =>
    `Le moteur a répondu avec le statut ${status}${detail ? ` : ${detailText(detail)}` : ". Consultez son journal."}`,
  "stream-cut": () =>
    "Le flux s’est arrêté avant sa marque de fin : ce n’est pas une réponse. Le moteur a planté, ou a coupé un modèle qui se répétait ; consultez son journal.",
  "stream-error": ({ detail }) => `Le moteur a échoué au milieu de sa réponse : ${detail}`,
  "stream-garbled": ({ excerpt }) =>
    `Le moteur a envoyé autre chose qu’une réponse : \`${excerpt}\`. Vérifiez l’adresse et le type d’API.`,
  "reply-too-large": ({ megabytes }) => `La réponse dépasse la limite de ${megabytes} Mo. Baissez \`maxTokens\`.`,
  "context-overflow": ({ detail }) => `La requête ne tient pas dans le contexte du modèle : ${detail}`,

  "grammar-syntax": ({ found }) =>
    `${found ? `Ce GBNF est invalide, près de \`${found}\`` : "La règle s’arrête trop tôt : un guillemet, un crochet ou une parenthèse reste ouvert"}. Une règle s’écrit \`nom ::= …\`, avec seulement des lettres, des chiffres et - dans son nom.`,
  "grammar-undefined": ({ name }) => `La grammaire n’a pas de règle \`${name}\`. Ajoutez \`${name} ::= …\`.`,
  "grammar-recursion": ({ name }) =>
    `La règle \`${name}\` peut commencer par elle-même, ce que llama.cpp refuse. Écrivez la répétition avec * ou +.`,

  "example-breaks-schema": ({ error }) =>
    `Cet exemple enfreint le schéma, et le modèle l’imitera : ${schemaError(error)}.`,
  "misspelt-keyword": ({ keyword, meant }) =>
    `\`${keyword}\` n’est pas un mot-clé de JSON Schema : il ne fait rien. Vouliez-vous écrire \`${meant}\` ?`,
  "unenforced-keyword": ({ keyword }) =>
    `llama-server et Ollama n’imposent pas \`${keyword}\` ici. Il reste validé ; énoncez aussi la règle dans le prompt.`,
  "stripped-keyword": ({ keyword }) =>
    `Ollama retire \`${keyword}\` avant que le modèle ne voie cet outil. Il reste validé ; énoncez aussi la règle dans la description.`,
  "thin-description": ({ tool, words }) =>
    `${tool} ${words === 0 ? "n’a pas de description" : "est décrit en un seul mot"}. Dites ce qu’il fait, quand le choisir, et ce qu’il renvoie.`,
  "undescribed-parameter": ({ tool, name }) =>
    `Le paramètre \`${name}\` de ${tool} n’a pas de description : le modèle n’a que son nom pour le comprendre.`,
  "stock-wish": ({ wish }) =>
    `Aucun cas ne pourrait vérifier « ${wish} ». Dites plutôt ce que contient une bonne réponse.`,

  "keywords-ignored": ({ keywords, engine }) =>
    `Le schéma devait être imposé, mais ${engineName(engine)} a laissé une réponse enfreindre \`${keywords.join("`, `")}\`.`,
  "setting-ignored": ({ setting, engine }) =>
    `${engineSubject(engine)} ne respecte pas \`${setting}\` ici : ce réglage est resté sans effet.`,
  "whole-replies": ({ engine }) =>
    `${engineSubject(engine)} ne sait pas donner les seules valeurs : il écrit des réponses entières malgré \`decide\`.`,
  "nothing-to-decide": () =>
    "Le modèle écrit des réponses entières. `decide` demande un schéma imposé dont tous les champs sont des énumérations ou des booléens obligatoires, sans réflexion.",
  "template-drops-tools": () =>
    "Le gabarit de conversation de ce modèle ne prévoit pas d’outils : le modèle ne les voit jamais. Prenez un modèle qui appelle des outils, ou lancez llama-server avec `--jinja --chat-template-file`.",
  "template-drops-calls": ({ model }) =>
    `Le gabarit de conversation de ${model} ne prévoit pas d’appel d’outil : chaque appel reviendra en texte. Lancez llama-server avec \`--chat-template-file\` et un gabarit qui le prévoit. Pour SmolLM3, prenez \`models/templates/Qwen-Qwen3-0.6B.jinja\` dans llama.cpp.`,
  "thinks-by-level": ({ model, level }) =>
    `${model} ne peut pas cesser de raisonner : son niveau le plus bas, « ${level} », a été demandé. Son raisonnement compte dans la limite de jetons.`,
  "model-unapproved": ({ model, engine }) =>
    `Cet atelier choisit ${model} sur ${engine}, ce qui peut coûter de l’argent ou envoyer vos données ailleurs. Il ne reçoit rien tant que vous ne l’avez pas autorisé.`,
  "leaves-machine": ({ model }) =>
    `${model} est un modèle distant : les prompts, les cas et les résultats d’outils quittent cette machine.`,
  "keys-reordered": ({ first, second, engine }) =>
    `Le schéma place \`${first}\` avant \`${second}\`, mais avec ${engineName(engine)} le modèle a écrit \`${second}\` d’abord. Les versions récentes d’Ollama trient les clés : si l’ordre compte, renommez-les pour qu’il soit alphabétique.`,
  "schema-not-strict": ({ engine, detail }) =>
    `${engineSubject(engine)} a refusé d’imposer ce schéma, et ne l’a reçu que comme une indication. Les réponses sont toujours validées. Son message : ${detail}`,
  "repeats-at-zero": ({ variant }) =>
    `« ${variant} » est répétée à température 0 : ses répétitions devraient être identiques. Montez la température pour mesurer la variation.`,
  "expected-forbidden": ({ field, value }) =>
    `Le schéma n’autorise pas ${value} pour \`${field}\` : aucune réponse ne peut réussir ce cas.`,
  "no-recording": () =>
    "Cette requête n’a pas été enregistrée. Un prompt, un outil, un réglage ou un cas modifié demande un vrai moteur.",
  "not-a-recording": () =>
    "Ceci n’est pas un enregistrement. Faites-en un avec `etabli bench --record`, ou avec Exporter dans le banc.",
  "other-model-recorded": ({ model, known }) =>
    `L’enregistrement vient de ${list(known)}, pas de « ${model} ». Un autre modèle demande un vrai moteur.`,
  "baseline-unscored": ({ variant }) =>
    `La référence n’a aucun essai noté de « ${variant} » : elle ne protégerait rien. Refaites-la.`,
  "baseline-gap": ({ variant, cases }) =>
    `La référence n’a pas de résultat de « ${variant} » pour ${cases} cas, qu’elle ne protège donc pas.`,
  "baseline-unrelated": ({ known }) =>
    `La référence n’a aucune variante en commun avec ce banc. Elle contient : ${list(known)}.`,
  "baseline-cases-differ": ({ missing, edited }) =>
    `La référence porte sur d’autres cas. Disparus : ${list(missing)}. Modifiés : ${list(edited)}. Si c’est voulu, refaites-la avec \`--json\`.`,
  "too-few-to-tune": ({ least }) =>
    `L’amélioration demande au moins ${least} entrées différentes, pour en réserver une partie. Ajoutez des cas.`,
  "budget-too-small": ({ least }) =>
    `Sur cet atelier, l’amélioration demande un budget d’au moins ${least} appels au modèle.`,
  "no-room-for-examples": () =>
    "Le contexte n’a pas de place pour un exemple à côté du cas le plus long et de la réponse. Baissez `maxTokens`, ou donnez au modèle un contexte plus grand.",
  "no-examples": () =>
    "Aucun cas n’a pu devenir un exemple. Un exemple demande une réponse que son cas donne, ou que le modèle trouve sans dépasser le budget, et ne doit dépendre ni de son propre historique ni d’une variable du prompt système.",
  "source-changed": ({ variant }) => `« ${variant} » a changé entre-temps : aucune variante n’en a été tirée.`,
  "concurrency-lowered": ({ to }) =>
    `Les requêtes ont dépassé le contexte que partagent les emplacements du moteur. Elles sont renvoyées, ${to} à la fois. Un contexte plus grand (\`-c\`) en permet davantage.`,
  "nothing-to-ablate": ({ variant }) =>
    `« ${variant} » n’a ni prompt système ni description d’outil : il n’y a rien à retirer.`,
  "engine-gone": ({ left }) =>
    `Le moteur ne répond plus : le banc s’est arrêté avant la fin. Essais non faits : ${left}.`,
  "calls-unseen": ({ of, checks }) =>
    (of === "command"
      ? "Aucun appel du programme n’est passé par Établi : ses outils et ses jetons n’ont pas été vus. Il a peut-être son propre `base_url`, qui l’emporte sur `OPENAI_BASE_URL` : retirez cet argument."
      : "La fonction n’a pas renvoyé de `calls` : ses outils n’ont pas été vus. Renvoyez `{reply, calls: [{tool, args}]}`.") +
    (checks.length > 0 ? ` Vérifications non notées : ${list(checks)}.` : ""),
  "effects-unseen": ({ checks }) =>
    `Établi ne voit pas ce que les outils du programme ont changé. Vérifications non notées : ${list(checks)}.`,
  "command-in-conversation": () =>
    "Ce cas est une conversation, mais une commande ne reçoit qu’une entrée. Prenez un atelier sans de tels cas, ou donnez un `program` à la fonction `bench` : il reçoit aussi l’historique.",
  "program-unstarted": ({ command, detail }) =>
    `\`${command}\` n’a pas pu être lancé (${detail}). ${detail === "E2BIG" ? "L’entrée est trop longue pour un argument : utilisez la fonction `bench`." : "Vérifiez son nom, et faites précéder un script de son interpréteur, comme dans `python loop.py`."}`,
  "call-too-large": ({ megabytes }) => `Cet appel a été transmis, mais n’est pas affiché : il dépasse ${megabytes} Mo.`,
  unexpected: ({ detail }) => `Établi a rencontré une erreur interne : ${detail}`,
};
