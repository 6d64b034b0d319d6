// Columns as people name them, under the names of the format.
import { asObject, isObject, type Json, type JsonObject } from "../base/json";
import { fail } from "../base/problem";
import { closest, fold, slug } from "../base/text";
import { CHECKS, EXPECT_KEYS } from "../checks/expect";

export const INPUT_NAMES = ["input", "message", "question", "prompt", "text"];
const ANSWER_NAMES =
  "answer expected output ideal target reference response completion label gold ground_truth correct_answer reference_answer gold_answer solution reponse attendu".split(
    " ",
  );
/** Holds the name of the model that suggested the case, until the user confirms it. */
export const UNCONFIRMED = "x-model-labelled";
/** Names what another tool's case had, and ours has no equivalent for. */
export const LEFT_OUT = "x-left-out";
export const BOOKKEEPING = ["id", "history", "tags", "note", "expect", UNCONFIRMED, LEFT_OUT];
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

const CHECK = "check.";
const FIELD = "check.fields.";

/** A bare heading says that the columns which no schema names are not scored, so beside an answer none is used. */
export const checkColumn = (key: string, isBesideAnswer = false): string =>
  CHECKS.get(key)?.hasBareColumn && !isBesideAnswer ? key : CHECK + key;
export const CHECK_COLUMNS = EXPECT_KEYS.map((key) => checkColumn(key));
export const BARE_CHECKS = EXPECT_KEYS.filter((key) => checkColumn(key) === key);

/** The checks that a menu offers first. */
export const likelyChecks = (hasTools: boolean): string[] => [
  ...(hasTools ? ["tool", "calls"] : []),
  "contains",
  "containsAny",
  "excludes",
  "rubric",
];

/** For an expected field that a column of its bare name would not stand for. */
export const fieldColumn = (path: string): string => FIELD + path;

export const checkIn = (column: string): string | undefined =>
  EXPECT_KEYS.find((key) => column === CHECK + key) ?? BARE_CHECKS.find((key) => column === key);
export const fieldIn = (column: string): string | undefined =>
  column.startsWith(FIELD) ? column.slice(FIELD.length) : undefined;

/** The check that an unknown `check.` column was probably meant for. */
export function misspeltCheck(column: string): string | null {
  const key =
    column.startsWith(CHECK) && !checkIn(column) && !fieldIn(column)
      ? closest(column.slice(CHECK.length), EXPECT_KEYS)
      : null;
  return key && CHECK + key;
}

export const isAnswerName = (column: string): boolean =>
  ANSWER_NAMES.some((name) => bare(name) === bare(column.replace(EXPECTED_AFFIX, "") || column));

const REMARK = /^(source|provenance|comment|commentaire|remark|remarque|note|annotator|annotateur|split|dataset)s?$/;
/** These may be fields of a reply, but not beside the answer to a question. */
const ABOUT_QUESTION =
  /^(category|subject|sujet|topic|theme|type|level|niveau|difficulty|difficulte|explanation|explication|rationale|solution|reference|author|auteur|date|url|link|lien|page|lang|language|langue)$/;

/** Without those that only say where a row comes from, or what it is about. */
export function withoutRemarks(columns: string[]): string[] {
  const isAnswer = (column: string) =>
    isAnswerName(column) && bare(column) !== "label" && !ABOUT_QUESTION.test(bare(column));
  const isRemark = (column: string) =>
    REMARK.test(bare(column)) || (columns.some(isAnswer) && ABOUT_QUESTION.test(bare(column)));
  return columns.every(isRemark) ? columns : columns.filter((column) => !isRemark(column));
}

const RECORD =
  /^(ticket|customer|client|(ticket|order|commande|customer|client|user|message|case|dossier)-?(id|no|n|number|numero|ref)|uuid|ref|timestamp|horodatage|(created|received|sent)(-at|-on)?|recu(-le)?|sender|expediteur|from|e-?mail)$/;
const LONGEST_RECORD = 60;
const BESIDE_RECORD = /^(date|time|heure|subject|objet|name|nom|channel|canal)$/;

/** By its heading alone, such as a date or a sender's name. */
export const isAboutRecord = (column: string): boolean =>
  [RECORD, BESIDE_RECORD, REMARK].some((names) => names.test(slug(column)));

/**
 * The columns that only say which record a row is, such as a ticket's number. No reply could give one that is not in
 * its input. If no other column could be an answer, then its date or its sender's name is none either,
 * and nor is an id that differs in every row. Beside an answer, that id may be of a product that the model must find.
 */
export function recordColumns(
  columns: readonly string[],
  rows: readonly { input: string; cell: (column: string) => string }[],
): string[] {
  function isUnsaid(column: string): boolean {
    const filled = rows.filter(({ cell }) => cell(column).trim() !== "");
    const values = filled.map(({ cell }) => fold(cell(column)).trim());
    const said = filled.filter(({ input }, at) => fold(input).includes(values[at]!));
    // Values that repeat are labels, and long ones are texts to write.
    return (
      values.every((value) => value.length <= LONGEST_RECORD) &&
      2 * said.length < filled.length &&
      2 * new Set(values).size > filled.length
    );
  }
  const sure = columns.filter((column) => RECORD.test(slug(column)) && isUnsaid(column));
  const isKey = (column: string) =>
    slug(column).endsWith("-id") &&
    isUnsaid(column) &&
    new Set(rows.map(({ cell }) => cell(column))).size === rows.length;
  const isLikely = (column: string) => isAboutRecord(column) || isKey(column);
  return (sure.length > 0 || columns.some(isKey)) && columns.every(isLikely) ? [...columns] : sure;
}

/** The names that a lab itself gives to columns. They win over the format's. */
export interface OwnNames {
  chosenInput: string | null;
  variables: readonly string[];
  properties: ReadonlyMap<string, unknown>;
}

export const NO_OWN_NAMES: OwnNames = { chosenInput: null, variables: [], properties: new Map() };

export function columnNamer({ chosenInput, variables, properties }: OwnNames): Namer {
  const ownNames = [...variables, ...(chosenInput === null ? [] : [chosenInput]), ...properties.keys()];
  const known = [...ownNames, ...INPUT_NAMES, ...BOOKKEEPING, ...BARE_CHECKS];
  const names = new Map<string, string>();
  const find = (name: string) =>
    known.includes(name)
      ? name
      : (known.find((each) => bare(each) !== "" && bare(each) === bare(name)) ?? FRENCH.get(bare(name)));
  function nameOf(column: string): string {
    const key = /^check\./i.test(column) && EXPECT_KEYS.find((each) => bare(each) === bare(column.slice(CHECK.length)));
    const stripped = column.replace(EXPECTED_AFFIX, "") || column;
    const expected = find(stripped) ?? stripped;
    if (key) return CHECK + key;
    // `expected_text` is not the input, and `expected_city` is not the variable `city`.
    if (variables.includes(expected)) return find(column) ?? fieldColumn(expected);
    return find(column) ?? (INPUT_NAMES.includes(expected) ? column : expected);
  }
  return (column) => names.get(column) ?? names.set(column, nameOf(column)).get(column)!;
}

export function namedValues(values: JsonObject, nameOf: Namer, variables: readonly string[] = []): JsonObject {
  const entries = Object.entries(values).flatMap(([column, value]): [string, Json][] => {
    const members =
      WRAPPERS.includes(column) && isObject(value) ? Object.entries(asObject(value)) : [[column, value] as const];
    const isExpected = (name: string) => column === "expected" && name !== column && variables.includes(name);
    return members.map(([name, member]) => [isExpected(name) ? fieldColumn(name) : nameOf(name), member]);
  });
  const twice = entries.find(([name], index) => entries.findIndex(([other]) => other === name) !== index);
  return twice ? fail({ code: "duplicate-name", name: twice[0] }) : Object.fromEntries(entries);
}
