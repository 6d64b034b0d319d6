import { plain, type Json, type JsonObject } from "../json";
import type { Field } from "./field";

export interface ExpectedCall {
  tool: string;
  args?: JsonObject;
  absent?: string[];
}

export interface Expect {
  fields?: JsonObject;
  replySchema?: JsonObject;
  equals?: string;
  contains?: string[];
  tool?: string | null;
  keyword?: string;
  args?: JsonObject;
  argsSchema?: JsonObject;
  calls?: ExpectedCall[];
  never?: string[];
}

export const FIRST_CALL_KEYS: readonly string[] = ["tool", "keyword", "args", "argsSchema"];
export const EXPECT_KEYS = ["fields", "replySchema", "equals", "contains", ...FIRST_CALL_KEYS, "calls", "never"];

/** Such a case stops after one reply, runs no tool, and ignores the schema and repairs. */
export function onlyFirstCall(expect: Expect): boolean {
  const keys = Object.keys(expect);
  return keys.length > 0 && keys.every((key) => FIRST_CALL_KEYS.includes(key));
}

/** People write `contains: 42` as often as `"42"`. */
function literal(field: Field): string {
  return typeof field.value === "number" || typeof field.value === "boolean" ? plain(field.value) : field.name();
}

const oneOrMore = (field: Field): Field[] => (Array.isArray(field.value) ? field.items() : [field]);
const names = (field: Field): string[] => oneOrMore(field).map((item) => item.name());

function readCall(field: Field): ExpectedCall {
  if (typeof field.value === "string") return { tool: field.name() };
  field.only(["tool", "args", "absent"]);
  const call: ExpectedCall = { tool: field.at("tool").name() };
  if (field.at("args").isSet) call.args = field.at("args").object();
  if (field.at("absent").isSet) call.absent = names(field.at("absent"));
  return call;
}

const isEmpty = (value: Json | undefined): boolean =>
  ["[]", "{}", '""', "null"].includes(JSON.stringify(value ?? null));

export function readExpect(root: Field): Expect {
  root.only(EXPECT_KEYS);
  const expect: Expect = {};
  function read<K extends keyof Expect>(key: K, as: (field: Field) => Expect[K]): void {
    if (!isEmpty(root.at(key).value)) expect[key] = as(root.at(key));
  }
  read("fields", (field) => field.object());
  read("replySchema", (field) => field.object("schema"));
  read("equals", literal);
  read("contains", (field) => oneOrMore(field).map(literal));
  if (root.at("tool").value === null) expect.tool = null;
  read("tool", (field) => field.name());
  read("keyword", literal);
  read("args", (field) => field.object());
  read("argsSchema", (field) => field.object("schema"));
  read("calls", (field) => oneOrMore(field).map(readCall));
  read("never", names);
  return expect;
}
