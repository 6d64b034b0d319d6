import type { SchemaError } from "../../core/base/schema-error";
import type { FindingWords } from "../format/wording";
import { schemaError } from "./schema-error";

const first = (errors: readonly SchemaError[]) => errors.slice(0, 1).map(schemaError).join();
const all = (errors: readonly SchemaError[]) => errors.slice(0, 5).map(schemaError).join(" ; ");
const list = (names: readonly string[]) => names.join(", ") || "aucun";
const lastLines = (lines: string) => lines && ` Ses dernières lignes :\n${lines}`;
const UNENFORCED =
  "Le moteur devait imposer le schéma, et ne l’a pas fait. Décrivez le format dans le prompt, autorisez une réparation, ou changez de moteur.";

export const findings: FindingWords = {
  "call-as-text": () => ({
    short: "appel écrit en texte",
    what: "L’appel a été écrit en texte : rien n’a été exécuté.",
    next: "La cause est le gabarit de conversation, la description ou le modèle.",
  }),
  "engine-rejected-call": ({ detail }) => ({
    short: "appel illisible pour le moteur",
    what: `Le moteur n’a pas pu lire l’appel du modèle : rien n’a été exécuté (${detail}).`,
    next: "Réduisez et aplatissez les paramètres, montrez un exemple d’appel, ou vérifiez que le gabarit convient au modèle.",
  }),
  "arguments-not-json": ({ tool }) => ({
    short: "arguments hors JSON",
    what: `Les arguments de ${tool} ne sont pas du JSON valide : l’outil n’a pas été exécuté.`,
    next: "Réduisez et aplatissez les paramètres, ou montrez un exemple d’appel dans la description.",
  }),
  "arguments-invalid": ({ tool, errors }) => ({
    short: first(errors),
    what: `Les arguments de ${tool} enfreignent son schéma, et l’outil n’a pas été exécuté : ${all(errors)}.`,
    next: "Dites dans la description de chaque paramètre ce qu’il attend, avec un exemple.",
  }),
  "invented-parameter": ({ tool, names, known }) => ({
    short: `paramètre inventé ${list(names)}`,
    what: `Le modèle a inventé ${list(names)} pour ${tool}, qui n’a pas été exécuté. Ses paramètres : ${list(known)}.`,
    next: "Nommez les paramètres dans la description, ou ajoutez celui que le modèle réclame.",
  }),
  "unknown-tool": ({ tool, known }) => ({
    short: `outil inconnu ${tool}`,
    what: `Le modèle a appelé ${tool}, qui n’existe pas. Outils proposés : ${list(known)}.`,
    next: "Vérifiez que le prompt ne nomme aucun autre outil, et dites quoi faire quand aucun ne convient.",
  }),
  "fenced-json": ({ unenforced }) => ({
    short: "JSON dans un bloc de code",
    what: "Le JSON est dans un bloc de code, qu’un programme ne peut pas lire tel quel.",
    next: unenforced ? UNENFORCED : "Interdisez le bloc de code, montrez un exemple de réponse, ou imposez le schéma.",
  }),
  "text-around-json": ({ unenforced }) => ({
    short: "texte autour du JSON",
    what: "Du texte précède ou suit le JSON : un programme ne peut pas lire la réponse.",
    next: unenforced ? UNENFORCED : "Demandez un objet JSON et rien d’autre, ou imposez le schéma.",
  }),
  "not-json": ({ depth, unenforced }) => ({
    short: depth ? "JSON trop imbriqué" : "pas du JSON",
    what: depth
      ? `La réponse est imbriquée sur plus de ${depth} niveaux, ce qui est la limite pour du JSON.`
      : "La réponse n’est pas du JSON.",
    next: unenforced
      ? UNENFORCED
      : "Le modèle ne sait que ce que dit le prompt : décrivez-y le format, ou imposez le schéma.",
  }),
  "schema-violation": ({ errors, unenforced }) => ({
    short: first(errors),
    what: `Le JSON enfreint le schéma : ${all(errors)}.`,
    next: unenforced
      ? UNENFORCED
      : "Énoncez cette règle dans le prompt, autorisez une réparation, ou imposez le schéma.",
  }),
  "schema-echoed": () => ({
    short: "schéma recopié",
    what: "Le modèle a recopié le schéma au lieu de le remplir.",
    next: "Un petit modèle suit mieux un exemple de réponse qu’un schéma.",
  }),
  truncated: ({ inReasoning }) => ({
    short: "réponse coupée",
    what: inReasoning
      ? "Le modèle a épuisé ses jetons alors qu’il raisonnait encore."
      : "La réponse a été coupée par la limite de jetons ou la fin du contexte.",
    next: inReasoning
      ? "Augmentez la limite de jetons, ou désactivez la réflexion."
      : "Demandez une réponse plus courte, ou augmentez la limite de jetons ou la taille du contexte.",
  }),
  "empty-reply": ({ inReasoning, ofProgram }) => ({
    short: "réponse vide",
    what: ofProgram
      ? "Le programme n’a donné aucune réponse."
      : inReasoning
        ? "Le modèle a raisonné, puis n’a donné ni réponse ni appel."
        : "Le modèle n’a donné ni réponse ni appel.",
    next: ofProgram
      ? "Il doit l’écrire sur la sortie standard, ou, pour une fonction, la renvoyer."
      : inReasoning
        ? "Sa réponse est peut-être dans le raisonnement ; essayez sans réflexion."
        : "Regardez la réponse brute, et vérifiez que le gabarit de conversation convient au modèle.",
  }),
  "leaked-thinking": () => ({
    short: "raisonnement dans la réponse",
    what: "Le raisonnement du modèle est dans la réponse, car le moteur ne l’a pas mis à part.",
    next: "Désactivez la réflexion, ou prenez un gabarit qui connaît les balises de raisonnement de ce modèle.",
  }),
  "context-overflow": ({ detail }) => ({
    short: "contexte dépassé",
    what: `La requête ne tient pas dans le contexte du modèle (${detail}).`,
    next: "Raccourcissez le prompt, les outils ou l’historique, ou agrandissez le contexte.",
  }),
  "repeated-call": ({ tool }) => ({
    short: "appel répété",
    what: `Le modèle a rappelé ${tool} avec les mêmes arguments.`,
    next: "Faites dire clairement au résultat ce qui a été trouvé, et dites au modèle quand répondre.",
  }),
  "step-limit": ({ limit }) => ({
    short: "plafond d’étapes atteint",
    what: `Le modèle demandait encore des outils à l’étape ${limit}, le plafond : ces appels n’ont pas été exécutés.`,
    next: "Dites-lui quand s’arrêter, ou relevez le plafond si la tâche demande plus d’étapes.",
  }),
  "call-unanswered": ({ tool }) => ({
    short: "appel resté sans résultat",
    what: `Le modèle a demandé ${tool}, et le programme n’a envoyé aucun résultat pour cet appel.`,
    next: "Pour chaque appel, ajoutez un message de rôle `tool`, avec le `tool_call_id` de l’appel et le résultat. Puis renvoyez la liste.",
  }),
  "wrong-call-id": ({ id, expected }) => ({
    short: "résultat au mauvais identifiant",
    what: `Un résultat ${id === "" ? "n’a pas d’identifiant" : `a l’identifiant « ${id} »`}, alors que son appel a « ${expected} ».`,
    next: "Donnez au résultat le rôle `tool`, et copiez l’`id` de l’appel dans son `tool_call_id`. Il change à chaque appel, et ce n’est pas le nom de l’outil.",
  }),
  "result-misplaced": () => ({
    short: "résultat mal placé",
    what: "Chaque appel a son résultat dans la liste, mais pas juste après le message qui fait l’appel.",
    next: "Ajoutez le message du modèle une seule fois, puis un résultat pour chacun de ses appels.",
  }),
  "result-not-text": ({ isEmpty }) => ({
    short: "résultat qui n’est pas du texte",
    what: isEmpty
      ? "Un résultat est sans contenu : le modèle ne peut qu’en inventer un."
      : "Le contenu d’un résultat n’est pas du texte.",
    next: isEmpty
      ? "Vérifiez que la fonction de l’outil renvoie son résultat."
      : "Faites-en d’abord du texte, comme avec `json.dumps(result)`.",
  }),
  "reply-not-sent-back": () => ({
    short: "message du modèle non renvoyé",
    what: "Le programme n’a pas renvoyé au modèle son propre message : celui-ci ne sait donc plus ce qu’il a dit ou demandé.",
    next: "Ajoutez à la liste tout le message du modèle, avec ses `tool_calls`, avant les résultats ou la question suivante.",
  }),
  "history-dropped": () => ({
    short: "historique perdu",
    what: "Le programme a omis des messages précédents, alors que le modèle oublie tout entre deux appels.",
    next: "Créez la liste une seule fois, avant la boucle. Ne faites qu’y ajouter, et envoyez-la entière à chaque fois.",
  }),
  "tools-dropped": () => ({
    short: "outils absents d’un appel suivant",
    what: "Le programme a envoyé un résultat sans la liste des outils : le modèle ne peut plus rien appeler.",
    next: "Passez `tools` à chaque appel de la boucle.",
  }),
  "prompt-changed": ({ before, now }) => ({
    short: "prompt système changeant",
    what: `Le prompt système a changé entre deux appels, de « ${before} » à « ${now} ». Le cache du moteur est perdu à partir de là, et il doit tout relire.`,
    next: "Gardez le même prompt système. Mettez ce qui change, comme l’heure, dans le dernier message ou dans un outil.",
  }),
  "result-too-long": ({ tool, tokens, contextSize }) => ({
    short: "résultat qui remplit le contexte",
    what: `Un résultat${tool && ` de ${tool}`} prend environ ${tokens} jetons, ${contextSize === null ? "de quoi remplir le contexte d’un petit modèle" : `dans un contexte de ${contextSize}`}.`,
    next: "Ne faites renvoyer à l’outil que le nécessaire. Coupez un long résultat, en y disant qu’il est coupé.",
  }),
  "endless-loop": ({ steps }) => ({
    short: `toujours en cours après ${steps} étapes`,
    what: `La boucle tournait encore après ${steps} étapes.`,
    next: "Arrêtez-la quand une réponse n’a pas de `tool_calls`, et donnez-lui un plafond, comme dans `for step in range(10)`.",
  }),
  "program-crashed": ({ status, lines }) => ({
    short: "plantage du programme",
    what: `Le programme ${status === null ? "a échoué" : `s’est terminé avec le code ${status}`}.${lastLines(lines)}`,
    next:
      status === null
        ? "Appelez-le à la main sur cette entrée, pour voir toute l’erreur."
        : "Il reçoit l’entrée en argument, et ne peut pas lire le clavier. Lancez-le ainsi à la main, pour voir toute l’erreur.",
  }),
  "program-hung": ({ seconds, calls, isWaiting, lines }) => ({
    short: "programme sans fin",
    what: `Le programme a été arrêté après ${calls ? `${calls} appels au modèle` : `${seconds} s ${isWaiting ? "d’une même réponse, que le modèle écrivait encore" : "sans appel au modèle ni réponse"}`}.${lastLines(lines)}`,
    next: calls
      ? "Donnez un plafond à sa boucle."
      : `${isWaiting ? "Donnez un `max_tokens` à l’appel" : "Voyez ce qu’il attend"}. S’il est seulement lent, allongez le délai.`,
  }),
  "program-flooded": ({ megabytes, lines }) => ({
    short: "programme trop bavard",
    what: `Le programme a été arrêté après avoir écrit ${megabytes} Mo.${lastLines(lines)}`,
    next: "Ne lui faites afficher que sa réponse.",
  }),
};
