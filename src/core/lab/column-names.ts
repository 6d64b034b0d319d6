// Columns as people name them, under the names of the format.
import { asList, asObject, asText, isObject, own, type Json, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { slug } from "../base/text";
import { EXPECT_KEYS } from "./checks";

export const INPUT_NAMES = ["input", "message", "question", "prompt", "text"];
export const BOOKKEEPING = ["id", "history", "tags", "note", "expect"];
/** Objects whose members are columns of their own. `vars` is promptfoo's. */
export const WRAPPERS = ["vars", "expected"];

const FRENCH = new Map([
  ["entree", "input"],
  ["texte", "text"],
  ["categorie", "category"],
  ["urgence", "urgency"],
  ["outil", "tool"],
  ["motcle", "keyword"],
  ["contient", "contains"],
  ["historique", "history"],
]);
const EXPECTED_AFFIX = /^expected[\s_.-]+|[\s_.-]+(expected|attendue?)$/i;

export type Namer = (column: string) => string;

const bare = (name: string): string => slug(name).replaceAll("-", "");

/** `own` are the names that the lab itself uses: its schemas' properties and its chosen input. They win over the format's. */
export function columnNamer(ownNames: readonly string[]): Namer {
  const known = [...ownNames, ...INPUT_NAMES, ...BOOKKEEPING, ...EXPECT_KEYS];
  const names = new Map<string, string>();
  const find = (name: string) =>
    known.includes(name)
      ? name
      : (known.find((each) => bare(each) !== "" && bare(each) === bare(name)) ?? FRENCH.get(bare(name)));
  return (column) => {
    const stripped = column.replace(EXPECTED_AFFIX, "") || column;
    // `expected_text` is not the input.
    const name =
      names.get(column) ??
      find(column) ??
      (INPUT_NAMES.includes(find(stripped) ?? "") ? column : (find(stripped) ?? stripped));
    names.set(column, name);
    return name;
  };
}

/** promptfoo's assertions that are checks here too. If any other is among them, `assert` stays, and is named as unused. */
function assertions(list: Json): [string, Json][] {
  const valuesOf = (...types: string[]) =>
    asList(list).flatMap((each) => (types.includes(asText(own(each, "type"))) ? [own(each, "value") ?? ""] : []));
  const [equals, contains] = [valuesOf("equals"), valuesOf("contains", "icontains", "contains-all", "icontains-all")];
  const entries: [string, Json][] = [];
  if (equals.length === 1) entries.push(["equals", equals[0]!]);
  if (contains.length > 0) entries.push(["contains", contains.flat()]);
  return Number(equals.length === 1) + contains.length === asList(list).length
    ? entries
    : [...entries, ["assert", list]];
}

export function namedValues(values: JsonObject, nameOf: Namer): JsonObject {
  const entries = Object.entries(values).flatMap(([column, value]): [string, Json][] => {
    if (column === "assert" && isObject(values.vars) && Array.isArray(value)) return assertions(value);
    if (column === "description" && isObject(values.vars)) return [["note", value]];
    const members =
      WRAPPERS.includes(column) && isObject(value) ? Object.entries(asObject(value)) : [[column, value] as const];
    return members.map(([name, member]) => [nameOf(name), member]);
  });
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) !== index);
  return twice ? fail({ code: "duplicate-name", name: twice[0] }) : Object.fromEntries(entries);
}
