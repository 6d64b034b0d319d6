import { parseJson } from "../../base/json";
import { attempt, type Problem } from "../../base/problem";
import type { ChatReply, ChatRequest } from "../../engines/engine";
import { matchesGrammar } from "../../schema/gbnf-match";
import { parseGrammar } from "../../schema/gbnf-parse";
import type { Finding } from "./finding";
import { swappedKeys } from "./key-order";

const NOT_EVEN_JSON: readonly Finding["code"][] = ["fenced-json", "text-around-json", "not-json"];

/** An engine that cannot use a constraint often answers as if there were none. Only the reply shows it. */
export function ignoredConstraint(
  request: ChatRequest,
  reply: ChatReply,
  findings: readonly Finding[],
  engine: string,
): Problem | null {
  // A reply that was cut short proves nothing.
  if (reply.truncated || reply.content.trim() === "") return null;
  const { grammar: text } = request;
  if (text !== null) {
    const grammar = attempt(() => parseGrammar(text, "")).value;
    return grammar && matchesGrammar(grammar, reply.content) === false
      ? { code: "setting-ignored", setting: "grammar", engine }
      : null;
  }
  if (request.schema === null) return null;
  if (findings.some(({ code }) => NOT_EVEN_JSON.includes(code)))
    return { code: "setting-ignored", setting: "constrain", engine };
  const errors = findings.flatMap((finding) => (finding.code === "schema-violation" ? finding.errors : []));
  if (errors.length > 0)
    return { code: "keywords-ignored", keywords: [...new Set(errors.map(({ keyword }) => keyword))], engine };
  const swapped = swappedKeys(request.schema, parseJson(reply.content));
  return swapped && { code: "keys-reordered", ...swapped, engine };
}
