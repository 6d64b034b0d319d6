/** Text from a lab or a model must not become a link, an image, HTML, another cell, or a mention of somebody. */
export const text = (raw: string): string =>
  raw
    .replace(/[\\`*_[\]<>|#~&!]|:(?=\/\/)/g, "\\$&")
    .replace(/\B@(?=\w)/g, "@&#8203;")
    .replace(/\s+/g, " ");

const longestTicks = (raw: string): number =>
  (raw.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);

/** As code, within a line. */
export function quoted(raw: string): string {
  const [ticks, gap] = ["`".repeat(longestTicks(raw) + 1), raw.includes("`") || raw === "" ? " " : ""];
  return ticks + gap + raw + gap + ticks;
}

export const table = ([header = [], ...rows]: string[][]): string =>
  [header.map(text), header.map(() => "---"), ...rows.map((row) => row.map(text))]
    .map((row) => `| ${row.join(" | ")} |`)
    .join("\n");

export function fenced(raw: string, language = ""): string {
  const fence = "`".repeat(Math.max(2, longestTicks(raw)) + 1);
  return `${fence}${language}\n${raw.trimEnd()}\n${fence}`;
}
