// The programs in src/programs/ have every feature. A variant's own keeps only the sections that it needs.

const DIRECTIVE = /^(\s*)(?:\/\/|#) @(if|else|end) ?(.*)$/;

/**
 * `@if a|!b` keeps the lines up to `@end` if `a` is a feature or `b` is not. Otherwise `@else CODE` gives the one line
 * that takes their place.
 */
export function withSections(source: string, features: Readonly<Record<string, boolean>>): string {
  function holds(term: string): boolean {
    const value = features[term.replace("!", "")];
    if (value === undefined) throw new Error(`Unknown feature: ${term}`);
    return value !== term.startsWith("!");
  }
  const open: boolean[] = [];
  const lines = source.split(/\r?\n/).flatMap((line) => {
    const [, indent = "", word, rest = ""] = DIRECTIVE.exec(line) ?? [];
    if (word === "if") open.push(rest.split("|").some(holds));
    if (word === "end") open.pop();
    if (word === "else") return open.indexOf(false) === open.length - 1 ? [indent + rest] : [];
    return word === undefined && !open.includes(false) ? [line] : [];
  });
  return lines.join("\n");
}
