// Labels and details that Établi writes in English, since results, reports and recordings keep them. They become French here.
import { LIMITS } from "../../core/base/limits";
import { TOOL_TEXT } from "../../core/base/model-text";

const day = (date: string) => new Date(date).toLocaleDateString("fr", { dateStyle: "medium", timeZone: "UTC" });

export const engineName = (label: string): string =>
  label
    .replace(/OpenAI-compatible at ([^\s,]+)/, "l’API compatible OpenAI de $1")
    .replace(
      /^recording of (.*), (\d{4}-\d\d-\d\d)$/,
      (_, engine: string, date: string) => `un enregistrement du ${day(date)} (${engine})`,
    )
    .replace(/^recording$/, "un enregistrement");

/** At the start of a sentence. A product's name keeps its case. */
export const engineSubject = (label: string): string => engineName(label).replace(/^l’/, "L’").replace(/^un /, "Un ");

const DETAILS = new Map<string, string>([
  ["timeout", "délai dépassé"],
  ["injected by the fault switch", "panne injectée depuis le journal"],
  ["$async is not supported", "$async n’est pas pris en charge"],
  ["tests whose vars come from code or media", "les tests dont les variables viennent de code ou de médias"],
  [TOOL_TEXT.scriptTimeout, `il a tourné plus de ${LIMITS.scriptMs / 1000} s`],
  [TOOL_TEXT.noDefaultExport, "il n’exporte pas de fonction par défaut"],
  [TOOL_TEXT.neverSettled, "sa promesse est restée en attente"],
  [TOOL_TEXT.unreadableResult, "il n’a renvoyé ni du texte ni du JSON"],
]);

/** What an engine, a server or a script said is left as it is. */
export const detailText = (detail: string): string =>
  DETAILS.get(detail) ??
  detail
    .replace(/^(\{\{.*\}\}), which no test has$/, "$1, qu’aucun test ne fournit")
    .replace(/^can't resolve reference (\S+) from id .*$/, "la référence $1 est introuvable");
