import { fold } from "./text";

export const sameText = (text: string, expected: string): boolean => fold(text).trim() === fold(expected).trim();

// What would make a number part of another: more digits, a decimal or thousands mark, a minus sign. 42.0 is still 42.
const EXTENDS_LEFT = /(?:\d|\d[.,]|(?:^|[\s(:=*"])[-−])$/;
const EXTENDS_RIGHT = /^(?:\d|,\d|\.(?!0+(?!\d))\d)/;

/** `4,5,6` is a list, where `4,5` may be a decimal and `4,500,600` is one number. */
const spacedLists = (text: string): string =>
  text.replace(/(?<!\d)\d+(?:,\d+){2,}/g, (chain) =>
    /^\d{1,3}(,\d{3})+$/.test(chain) ? chain : chain.replaceAll(",", ", "),
  );

export function containsText(text: string, expected: string): boolean {
  const haystack = spacedLists(fold(text));
  const needle = spacedLists(fold(expected));
  for (let at = haystack.indexOf(needle); at !== -1; at = haystack.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    if (/^\d/.test(needle) && EXTENDS_LEFT.test(haystack.slice(Math.max(0, at - 2), at))) continue;
    if (!/\d$/.test(needle) || !EXTENDS_RIGHT.test(haystack.slice(end, end + 24))) return true;
  }
  return false;
}
