// GBNF, llama.cpp's grammar notation. llama-server answers a broken grammar by ignoring it, so it is checked here first.
import { fail, type Problem } from "../base/problem";
import { lineAt, shorten } from "../base/text";

export type GrammarRule =
  | { type: "characters"; ranges: [number, number][]; negated: boolean }
  | { type: "sequence" | "choice"; parts: GrammarRule[] }
  | { type: "repeat"; part: GrammarRule; least: number; most: number }
  | { type: "reference"; name: string; offset: number }
  /** A model's token, which only its tokenizer can judge. */
  | { type: "token" };

export type Grammar = ReadonlyMap<string, GrammarRule>;

const ESCAPES: Record<string, string> = { t: "\t", r: "\r", n: "\n", "\\": "\\", '"': '"', "[": "[", "]": "]" };
const REPEATS: Record<string, [number, number]> = { "*": [0, Infinity], "+": [1, Infinity], "?": [0, 1] };
const DEEPEST = 100;

type Reference = Extract<GrammarRule, { type: "reference" }>;

/** The rules that can match nothing. Each is settled once, from its parts up, however deep they nest or recur. */
function emptyRules(grammar: Grammar): Set<GrammarRule> {
  const users = new Map<GrammarRule, GrammarRule[]>();
  const missing = new Map<GrammarRule, number>();
  const empty = new Set<GrammarRule>();
  const all = [...grammar.values()];
  for (const rule of all) {
    const inner = "parts" in rule ? rule.parts : "part" in rule ? [rule.part] : [];
    for (const part of inner) all.push(part);
    for (const part of rule.type === "reference" ? [grammar.get(rule.name)!] : inner)
      (users.get(part) ?? users.set(part, []).get(part)!).push(rule);
    missing.set(rule, rule.type === "sequence" ? inner.length : rule.type === "repeat" ? Math.min(1, rule.least) : 1);
    if (missing.get(rule) === 0) empty.add(rule);
  }
  for (const rule of empty)
    for (const user of users.get(rule) ?? [])
      if (missing.set(user, missing.get(user)! - 1).get(user) === 0) empty.add(user);
  return empty;
}

/** The references that a rule can reach before it has read a character. */
function leadingReferences(rule: GrammarRule, empty: ReadonlySet<GrammarRule>): Reference[] {
  if (rule.type === "reference") return [rule];
  if (rule.type === "repeat") return leadingReferences(rule.part, empty);
  if (rule.type !== "sequence" && rule.type !== "choice") return [];
  const solid = rule.type === "sequence" ? rule.parts.findIndex((part) => !empty.has(part)) : -1;
  return rule.parts.slice(0, solid === -1 ? undefined : solid + 1).flatMap((part) => leadingReferences(part, empty));
}

function leftRecursion(grammar: Grammar): Reference | undefined {
  const empty = emptyRules(grammar);
  const leading = new Map([...grammar].map(([name, rule]) => [name, leadingReferences(rule, empty)]));
  for (const [name, first] of leading) {
    const reached = new Map(first.map((reference) => [reference.name, reference]));
    for (const next of reached.keys()) {
      if (next === name) return reached.get(next);
      for (const reference of leading.get(next)!) reached.set(reference.name, reference);
    }
  }
  return undefined;
}

export function parseGrammar(text: string, file: string): Grammar {
  const grammar = new Map<string, GrammarRule>();
  const references: { name: string; offset: number }[] = [];
  let offset = 0;

  const refuse = (problem: Problem, at = offset): never =>
    fail({ ...problem, at: { file, line: lineAt(text, Math.min(at, text.trimEnd().length)) } });
  const unexpected = (): never =>
    refuse({ code: "grammar-syntax", found: shorten(text.slice(offset).split("\n", 1).join().trim(), 30) });

  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = offset;
    const taken = pattern.exec(text)?.[0];
    offset += taken?.length ?? 0;
    return taken;
  }
  // A line break ends a rule, except inside parentheses and after `::=` or `|`.
  const skip = (acrossLines: boolean) => take(acrossLines ? /(?:[ \t\r\n]|#[^\r\n]*)*/y : /(?:[ \t]|#[^\r\n]*)*/y);

  function character(): number {
    const hex = take(/\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8})/y);
    if (hex) return Number.parseInt(hex.slice(2), 16);
    const written = take(/\\[trn\\"[\]]|[^\\]/uy) ?? unexpected();
    return (written.startsWith("\\") ? ESCAPES[written.slice(1)]! : written).codePointAt(0)!;
  }

  function literal(): GrammarRule {
    const parts: GrammarRule[] = [];
    while (!take(/"/y)) {
      const code = character();
      parts.push({ type: "characters", ranges: [[code, code]], negated: false });
    }
    return { type: "sequence", parts };
  }

  function characterClass(): GrammarRule {
    const negated = take(/\^/y) !== undefined;
    const ranges: [number, number][] = [];
    while (!take(/\]/y)) {
      const first = character();
      ranges.push([first, take(/-(?!\])/y) ? character() : first]);
    }
    return { type: "characters", ranges, negated };
  }

  function atom(depth: number): GrammarRule | undefined {
    const start = offset;
    if (take(/"/y)) return literal();
    if (take(/\[/y)) return characterClass();
    if (take(/\./y)) return { type: "characters", ranges: [], negated: true };
    if (take(/!?<[^>\n]+>/y)) return { type: "token" };
    const name = take(/[A-Za-z0-9-]+/y);
    if (name) {
      references.push({ name, offset: start });
      return { type: "reference", name, offset: start };
    }
    if (!take(/\(/y)) return undefined;
    if (depth >= DEEPEST) refuse({ code: "too-deep", limit: DEEPEST });
    const group = choice(depth + 1);
    return take(/\)/y) ? group : unexpected();
  }

  function repeated(part: GrammarRule, depth: number): GrammarRule {
    skip(depth > 0);
    const mark = take(/[*+?]|\{\s*\d+\s*(?:,\s*\d*\s*)?\}/y);
    if (!mark) return part;
    const [from = "", to = from] = mark.replace(/[{}\s]/g, "").split(",");
    const [least, most] = REPEATS[mark] ?? [Number(from), to === "" ? Infinity : Number(to)];
    return repeated({ type: "repeat", part, least, most }, depth);
  }

  function choice(depth: number): GrammarRule {
    const options: GrammarRule[] = [];
    do {
      const parts: GrammarRule[] = [];
      skip(true);
      for (let part = atom(depth); part; part = atom(depth)) parts.push(repeated(part, depth));
      options.push({ type: "sequence", parts });
    } while (take(/\|/y));
    return { type: "choice", parts: options };
  }

  for (skip(true); offset < text.length; skip(true)) {
    const name = take(/[A-Za-z0-9-]+(?=[ \t]*::=)/y) ?? unexpected();
    take(/[ \t]*::=/y);
    grammar.set(name, choice(0));
    if (take(/[\r\n]|$/y) === undefined) unexpected();
  }
  const undefinedRule = [...references, { name: "root", offset: 0 }].find(({ name }) => !grammar.has(name));
  if (undefinedRule) refuse({ code: "grammar-undefined", name: undefinedRule.name }, undefinedRule.offset);
  const recursion = leftRecursion(grammar);
  if (recursion) refuse({ code: "grammar-recursion", name: recursion.name }, recursion.offset);
  return grammar;
}
