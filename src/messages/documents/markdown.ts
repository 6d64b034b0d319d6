/** Text from a lab or a model must not become a link, an image, HTML or another cell. */
export const text = (raw: string): string => raw.replace(/[\\`*_[\]<>|#~&!]|:(?=\/\/)/g, "\\$&").replace(/\s+/g, " ");

export function fenced(raw: string, language = ""): string {
  const fence = "`".repeat(Math.max(2, ...(raw.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}${language}\n${raw.trimEnd()}\n${fence}`;
}
