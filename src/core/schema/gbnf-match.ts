import type { Grammar, GrammarRule } from "./gbnf-parse";

const MOST_STEPS = 2_000_000;

class CannotTell extends Error {}

/** Whether the grammar allows this text; null if that needs the model's tokenizer, or too much work. */
export function matchesGrammar(grammar: Grammar, text: string): boolean | null {
  const codes = Array.from(text, (character) => character.codePointAt(0)!);
  const known = new Map<string, number[]>();
  let steps = 0;

  const advance = (rule: GrammarRule, starts: readonly number[]): number[] => [
    ...new Set(starts.flatMap((start) => endsOf(rule, start))),
  ];

  function repeatEnds({ part, least, most }: Extract<GrammarRule, { type: "repeat" }>, start: number): number[] {
    let frontier = [start];
    for (let count = 0; count < least && frontier.length > 0; count++) frontier = advance(part, frontier);
    const ends = new Set(frontier);
    for (let count = least; count < most && frontier.length > 0; count++) {
      frontier = advance(part, frontier).filter((end) => !ends.has(end));
      for (const end of frontier) ends.add(end);
    }
    return [...ends];
  }

  /** Every place at which the rule can end, if it starts here. */
  function endsOf(rule: GrammarRule, start: number): number[] {
    if (++steps > MOST_STEPS) throw new CannotTell();
    switch (rule.type) {
      case "token":
        throw new CannotTell();
      case "characters": {
        const code = codes[start];
        return code !== undefined && rule.ranges.some(([low, high]) => low <= code && code <= high) !== rule.negated
          ? [start + 1]
          : [];
      }
      case "sequence":
        return rule.parts.reduce((starts, part) => advance(part, starts), [start]);
      case "choice":
        return [...new Set(rule.parts.flatMap((part) => endsOf(part, start)))];
      case "repeat":
        return repeatEnds(rule, start);
      case "reference": {
        const key = `${rule.name} ${start}`;
        const ends = known.get(key) ?? endsOf(grammar.get(rule.name)!, start);
        known.set(key, ends);
        steps += ends.length;
        return ends;
      }
    }
  }

  try {
    return endsOf(grammar.get("root")!, 0).includes(codes.length);
  } catch {
    // A rule that recurses once for each character can also exhaust the stack.
    return null;
  }
}
