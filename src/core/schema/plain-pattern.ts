// The part of regular expressions that every engine can enforce, and the way into it.

// An escape, a class, a special group or a counted repetition, so that `\\d` and `[(?]` are read right.
const PART = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?(?:<[=!]|<[^>]*>|.?)|\{[0-9,]+\}/gs;
const ESCAPE = /\\./gs;
/** After a backslash, what a grammar reads as a pattern does. */
const KEPT_IN_CLASS = "\\[]nrtxu";
const KEPT = `${KEPT_IN_CLASS}^$.(){}|*+?`;
const CLASSES: Record<string, string> = { d: "0-9", w: "A-Za-z0-9_" };

const isClass = (part: string): boolean => part.startsWith("[");
const isKept = (escape: string, inClass: boolean): boolean =>
  (inClass ? KEPT_IN_CLASS : KEPT).includes(escape.slice(1));

export function riskyParts(pattern: string): Record<"escapes" | "groups" | "repeats", string[]> {
  const parts = pattern.match(PART) ?? [];
  return {
    escapes: parts.flatMap((part) => (part.match(ESCAPE) ?? []).filter((escape) => !isKept(escape, isClass(part)))),
    groups: parts.filter((part) => part.startsWith("(?")),
    repeats: parts.filter((part) => part.startsWith("{")),
  };
}

function plainEscape(escape: string, inClass: boolean): string {
  const letter = escape.slice(1);
  if (isKept(escape, inClass)) return escape;
  if (/[dw]/.test(letter)) return inClass ? CLASSES[letter]! : `[${CLASSES[letter]}]`;
  if (/[DW]/.test(letter) && !inClass) return `[^${CLASSES[letter.toLowerCase()]}]`;
  if (/\w/.test(letter)) return escape;
  return inClass && /[-^]/.test(letter) ? `\\x${letter.charCodeAt(0).toString(16).toUpperCase()}` : letter;
}

function plainPart(part: string): string {
  if (/^\(\?(:|<.*>)$/s.test(part)) return "(";
  if (!isClass(part)) return part.replace(ESCAPE, (escape) => plainEscape(escape, false));
  // A hyphen beside `\d` or `\w` is a hyphen, and must not become a range once they are spelt out.
  const members = part.slice(1, -1).match(/\\.|./gs) ?? [];
  const isSet = (index: number) => /^\\[dw]$/.test(members[index] ?? "");
  const written = members.map((member, index) => {
    const isLoneHyphen = member === "-" && index < members.length - 1 && (isSet(index - 1) || isSet(index + 1));
    return isLoneHyphen ? "\\x2D" : member.replace(ESCAPE, (escape) => plainEscape(escape, true));
  });
  return `[${written.join("")}]`;
}

/** A pattern that accepts exactly the same texts and has no risky escape or group, or null if there is none. */
export function plainPattern(pattern: string): string | null {
  const plain = pattern.replace(PART, plainPart);
  const { escapes, groups } = riskyParts(plain);
  return escapes.length + groups.length === 0 ? plain : null;
}
