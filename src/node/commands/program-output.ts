// What a program writes goes into a report, which others will read.
import { stripVTControlCharacters } from "node:util";
import { withoutHomes } from "../../core/edits/for-sharing";
import { withoutKey } from "../../core/engines/connection";

const SECRET_NAME = /(KEY|TOKEN|SECRET|PASSWORD)$|^ETABLI_API_KEY_/i;
/** A shorter value may be an ordinary word of a reply. */
const SHORTEST_SECRET = 8;

export function withoutSecrets(text: string, ...more: string[]): string {
  const secrets = Object.entries(process.env).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? value : [],
  );
  return [...more, ...secrets].reduce((rest, key) => withoutKey(rest, { key }), text);
}

export function lastLines(text: string, ...secrets: string[]): string {
  const safe = withoutHomes(stripVTControlCharacters(withoutSecrets(text.slice(-20_000), ...secrets)));
  // Python underlines a part of each line.
  const lines = safe.split(/[\r\n]+/).filter((line) => /[^\s^~]/.test(line));
  return lines.slice(-6).join("\n").slice(-1000);
}
