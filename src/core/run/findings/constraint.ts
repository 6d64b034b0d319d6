import { parseJson } from "../../base/json";
import { attempt, type Problem } from "../../base/problem";
import type { ChatReply, ChatRequest } from "../../engines/engine";
import { matchesGrammar } from "../../schema/gbnf-match";
import { parseGrammar } from "../../schema/gbnf-parse";
import { resolvedRoot } from "../../schema/root";
import type { Validator } from "../../schema/validator";
import type { Finding } from "./finding";
import { swappedKeys } from "./key-order";

const NOT_EVEN_JSON: readonly Finding["code"][] = ["fenced-json", "text-around-json", "not-json"];
/** Neither the start of a JSON value nor that of a reasoning tag. */
const PROSE_START = /^\s*[^\s{["\dtfn<-]/;

/** These findings would otherwise advise enforcing a schema that was to be enforced already. */
export function markUnenforced(request: ChatRequest, reply: ChatReply, findings: Finding[]): Finding[] {
  if (request.schema === null || reply.isRefusal) return findings;
  const isPreventable = ({ code }: Finding) => code === "schema-violation" || NOT_EVEN_JSON.includes(code);
  return findings.map((finding) => (isPreventable(finding) ? { ...finding, unenforced: true } : finding));
}

/** An engine that cannot use a constraint often answers as if there were none. Only the reply shows it. */
export async function ignoredConstraint(
  request: ChatRequest,
  reply: ChatReply,
  findings: readonly Finding[],
  engine: string,
  validator: Validator,
): Promise<Problem | null> {
  if (reply.isRefusal || reply.content.trim() === "") return null;
  const ignored: Problem = { code: "setting-ignored", setting: "constrain", engine };
  // Of a reply that was cut short, only the start proves anything.
  if (reply.truncated) return request.schema !== null && PROSE_START.test(reply.content) ? ignored : null;
  const { grammar: text } = request;
  if (text !== null) {
    const grammar = attempt(() => parseGrammar(text, "")).value;
    return grammar && matchesGrammar(grammar, reply.content) === false
      ? { code: "setting-ignored", setting: "grammar", engine }
      : null;
  }
  if (request.schema === null) return null;
  if (findings.some(({ code }) => NOT_EVEN_JSON.includes(code))) return ignored;
  const value = parseJson(reply.content) ?? null;
  // A copy of the schema is named without its errors, and may have none.
  const errors = findings.some(({ code }) => code === "schema-echoed")
    ? await validator.validate(request.schema, value)
    : findings.flatMap((finding) => (finding.code === "schema-violation" ? finding.errors : []));
  if (errors.length > 0)
    return { code: "keywords-ignored", keywords: [...new Set(errors.map(({ keyword }) => keyword))], engine };
  const swapped = swappedKeys(resolvedRoot(request.schema), value);
  return swapped && { code: "keys-reordered", ...swapped, engine };
}
