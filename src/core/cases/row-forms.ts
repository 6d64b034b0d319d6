// The forms in which other tools keep cases. An entry recognises a row of its form, and writes it as one of ours.
import { asList, asObject, asText, isObject, own, parseJson, plain, type Json, type JsonObject } from "../base/json";
import { fail, placed, type FormatName } from "../base/problem";
import { fold } from "../base/text";
import { structured } from "../checks/check-values";
import type { CaseRows } from "./case-rows";
import { BOOKKEEPING, checkIn, INPUT_NAMES, isAnswerName, type OwnNames } from "./column-names";
import { promptfooTest, testInRow } from "./promptfoo-tests";
import { isBlank } from "./row-expect";

interface RowForm {
  name: FormatName;
  fits: (row: JsonObject) => boolean;
  read(row: JsonObject): JsonObject;
}

const without = (row: JsonObject, isTaken: (column: string) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(row).filter(([column]) => !isTaken(column)));

/** In a table, a list of messages is spelt in a cell. Some sets put one more list around it. */
function listIn(value: Json | undefined): Json[] {
  const list = asList(typeof value === "string" ? structured(value) : value);
  return list.length === 1 ? list.flat() : list;
}
const isChat = (value: Json | undefined): boolean =>
  listIn(value).some((message) => own(message, "role") !== undefined);

const ROLES = ["system", "developer", "user", "assistant", "tool", "function"];

/** A `name` is how OpenAI's evals tell examples, which they send as system messages. */
function message(written: Json): JsonObject {
  const { role: given, name, weight: _weight, ...rest } = asObject(written);
  const role = fold(asText(given)).trim();
  if (!ROLES.includes(role)) fail({ code: "wrong-kind", key: "role", kind: "role" });
  const meant = /^example_(user|assistant)$/.exec(asText(name))?.[1] ?? (role === "developer" ? "system" : role);
  return { role: meant, ...rest };
}

/** Older logs and ShareGPT's have one `function_call` and no ids. A result then answers the first call that awaits one. */
function withCallIds(messages: readonly JsonObject[]): JsonObject[] {
  const open: string[] = [];
  return messages.map(({ function_call: only, ...rest }, place) => {
    if (rest.role === "tool" || rest.role === "function")
      return { tool_call_id: open.shift() ?? null, ...rest, role: "tool" };
    const calls = (only ? [only].flat().map((call) => ({ function: call })) : asList(rest.tool_calls)).map(
      (call, index) => ({
        id: `call${place}n${index}`,
        ...asObject(call),
      }),
    );
    open.push(...calls.map(({ id }) => id));
    return calls.length > 0 ? { ...rest, tool_calls: calls } : rest;
  });
}

const textOf = ({ content = "" }: JsonObject): string =>
  Array.isArray(content)
    ? content
        .map((part) => asText(own(part, "text") ?? fail({ code: "wrong-kind", key: "content", kind: "text" })))
        .join("")
    : plain(content ?? "");

/** The last message is the input. Some sets have the whole question in a system message. */
function asked(messages: readonly JsonObject[]): JsonObject {
  const last = messages.at(-1);
  if (!last || (last.role !== "user" && last.role !== "system")) return fail({ code: "no-question" });
  return { input: textOf(last), ...(messages.length > 1 && { history: messages.slice(0, -1) }) };
}

/** A JSON object is expected field by field, and a text is the answer. */
function answered(answers: readonly Json[]): JsonObject {
  const [only, ...others] = answers.map((answer) => (typeof answer === "string" ? parseJson(answer) : answer));
  if (isObject(only) && others.length === 0) return { fields: only };
  return { answer: answers.map((answer) => plain(answer).trim()).filter(Boolean) };
}

function called(calls: readonly Json[]): JsonObject {
  const made = calls.map((call) => {
    const { name = "", arguments: args = {} } = asObject(own(call, "function") ?? call);
    return { tool: name, args: asObject(typeof args === "string" ? parseJson(args) : args) };
  });
  return made.length === 1 ? made[0]! : { calls: made };
}

/** The model is asked from the user's last message on. Where it then called a tool, that call is the answer. */
function conversation(written: readonly Json[]): JsonObject {
  const messages = withCallIds(written.map(message));
  const end = messages.findLastIndex(({ role }) => role === "user") + 1;
  const [first, last] = [messages[end], messages.at(-1)];
  const question = asked(messages.slice(0, end));
  const calls = asList(first?.tool_calls);
  return first && last
    ? { ...question, expect: calls.length > 0 ? called(calls) : answered([textOf(last)]) }
    : question;
}

const SHAREGPT_ROLES = new Map([
  ["human", "user"],
  ["gpt", "assistant"],
  ["observation", "tool"],
  ["function_response", "tool"],
]);

/** The results of several calls at once come in one turn, as a list. */
function sharedTurn(turn: Json, place: number, turns: readonly Json[]): JsonObject[] {
  const { from, value = "" } = asObject(turn);
  const written = fold(asText(from)).trim();
  const role = SHAREGPT_ROLES.get(written) ?? written;
  if (role === "function_call") {
    const calls = structured(plain(value));
    if (typeof calls === "string") fail({ code: "wrong-kind", key: role, kind: "map" });
    return [{ role: "assistant", function_call: calls }];
  }
  if (role !== "tool") return [{ role, content: value }];
  const count = listIn(own(turns[place - 1], "value")).length;
  const results = count > 1 && listIn(value).length === count ? listIn(value) : [value];
  return results.map((result) => ({ role, content: plain(result) }));
}

/** A column for the input that has messages. Beside it, an answer may be the assistant's message. */
const chatIn = (columns: readonly string[]): RowForm => {
  const columnOf = (row: JsonObject) => Object.keys(row).find((key) => columns.includes(fold(key)) && isChat(row[key]));
  const unwrapped = ([key, cell]: [string, Json]) => [
    key,
    isAnswerName(key) && isChat(cell) ? textOf(asObject(listIn(cell).at(-1))) : cell,
  ];
  return {
    name: "messages",
    fits: (row) => columnOf(row) !== undefined,
    read(row) {
      const column = columnOf(row);
      if (column === undefined) return row;
      const { input = "", ...rest } = conversation(listIn(row[column]));
      return { ...rest, ...Object.fromEntries(Object.entries(row).map(unwrapped)), [column]: input };
    },
  };
};

const ROW_FORMS: RowForm[] = [
  {
    name: "promptfoo",
    fits: (row) =>
      Object.keys(row).some((column) =>
        /^__(expected|description|metadata|prefix|suffix|metric|threshold)/.test(column),
      ),
    read(row) {
      const { vars, ...rest } = promptfooTest(testInRow(row));
      return { ...asObject(vars), ...rest };
    },
  },
  {
    name: "promptfoo",
    fits: (row) => isObject(row.vars) && (Array.isArray(row.assert) || "description" in row) && !("expect" in row),
    read: (row) => promptfooTest(row),
  },
  {
    name: "openai-evals",
    fits: (row) => isChat(row.input) || (Array.isArray(row.ideal) && row.input !== undefined),
    read: ({ input = "", ideal, ...rest }) => ({
      ...rest,
      ...(isChat(input) ? asked(withCallIds(listIn(input).map(message))) : { input }),
      ...(ideal !== undefined && !rest.expect && { expect: answered([ideal ?? []].flat()) }),
    }),
  },
  {
    name: "chat",
    fits: (row) =>
      isChat(row.messages) && !INPUT_NAMES.some((column) => column in row && column !== "prompt" && column !== "text"),
    read: ({ messages, ...rest }) => ({ ...conversation(listIn(messages)), ...rest }),
  },
  {
    name: "chat",
    fits: (row) => listIn(row.conversations).some((turn) => own(turn, "from") !== undefined),
    read: ({ conversations, ...rest }) => ({ ...conversation(listIn(conversations).flatMap(sharedTurn)), ...rest }),
  },
  {
    name: "instructions",
    fits: (row) => typeof row.instruction === "string" && !("message" in row || "prompt" in row),
    // Some copies of these sets also have the whole prompt, ready made, under `text`.
    read({ instruction = "", input, question, context, text, ...rest }) {
      const name = ["output", "response"].find((column) => column in rest);
      const parts = [instruction, input ?? question, context, name ? "" : text].filter((part) => !isBlank(part ?? ""));
      const row = { ...rest, input: parts.map((part) => plain(part!)).join("\n\n") };
      // Alone, the answer is an answer column. Beside another, such as a category, that would ask for JSON.
      const isCrowded = Object.keys(rest).some(
        (column) => column !== name && !BOOKKEEPING.includes(column) && !checkIn(column),
      );
      return name && isCrowded && !rest.expect
        ? { ...without(row, (column) => column === name), expect: answered([rest[name]!]) }
        : row;
    },
  },
];

/** A spreadsheet may have these in capitals. */
const LOWERED = /^(messages|instruction|input|context|output|response|ideal|__\w+)$/i;

const ROWS_LOOKED_AT = 200;

/** As it is, unless some row is of one of these forms. A column that the lab has a use for stays out of it. */
export function inOwnForm(table: CaseRows, file: string, { variables, properties, chosenInput }: OwnNames): CaseRows {
  const sample = table.rows.slice(0, ROWS_LOOKED_AT).map(({ values }) => values);
  const chosenChat =
    chosenInput !== null && chosenInput !== "input" && sample.some((row) => isChat(own(row, chosenInput)));
  const isOwn = (column: string) =>
    column !== "input" &&
    (variables.includes(column) || properties.has(column) || (column === chosenInput && !chosenChat));
  const lowered = (row: JsonObject) =>
    Object.fromEntries(
      Object.entries(row).map(([column, cell]) => [LOWERED.test(column) ? column.toLowerCase() : column, cell]),
    );
  const first = sample.map((row) => without(lowered(row), isOwn));
  const forms = chosenChat ? [chatIn([fold(chosenInput)])] : [...ROW_FORMS, chatIn(INPUT_NAMES)];
  const form = forms.find(({ fits }) => first.some(fits));
  if (!form) return table;
  const read = (row: JsonObject) => ({
    // promptfoo's assertions may quote any variable.
    ...form.read(form.name === "promptfoo" ? row : without(row, isOwn)),
    ...without(row, (column) => !isOwn(column)),
  });
  const written = { ...table, rows: table.rows.filter(({ values }) => !Object.values(values).every(isBlank)) };
  const rows = written.rows.map(({ line, values }) => ({
    line,
    values: placed(
      () => ({ file, line }),
      () => read(lowered(values)),
    ),
  }));
  const foreign = [...(table.foreign ?? []), form.name];
  return table.format === "table"
    ? { ...table, rows, header: [], foreign, written }
    : { format: "lines", rows, foreign, written };
}
