// What a tool's result held before a run and after it, one value or one line at a time.
import { diffArrays } from "diff";
import { isObject, plain, type Json, type JsonObject } from "../base/json";
import { hasAnywhere } from "../base/text-match";
import type { ToolResult } from "../base/tool-result";
import { valuesIn } from "../checks/afterwards";
import { anyItem, memberPath } from "../checks/json-paths";

/** A line of text has no path. */
interface Fact {
  path: string;
  value: Json;
}

export interface Change {
  path: string;
  before?: Json;
  after?: Json;
  isChanged: boolean;
  /** The check of `afterwards` that holds the result to this, if one can. */
  check?: { key: "fields" | "contains" | "excludes"; value: Json };
}

const DIFF_MS = 200;

function leavesOf(value: Json, path: string): Fact[] {
  const inner = isObject(value)
    ? Object.entries(value).flatMap(([key, member]) => leavesOf(member, memberPath(path, key)))
    : Array.isArray(value)
      ? value.flatMap((item, index) => leavesOf(item, `${path}[${index}]`))
      : [];
  return inner.length > 0 ? inner : [{ path, value }];
}

function factsOf(result: ToolResult): Fact[] {
  const structured = valuesIn(result).find((value) => isObject(value) || Array.isArray(value));
  if (structured) return leavesOf(structured, "");
  return result.text.split("\n").flatMap((line) => (line.trim() === "" ? [] : { path: "", value: line.trim() }));
}

function checkFor({ path, before, after }: Omit<Change, "isChanged">, now: string): Change["check"] {
  if (after !== undefined)
    return path === "" ? { key: "contains", value: plain(after) } : { key: "fields", value: after };
  const gone = plain(before ?? "");
  return gone === "" || hasAnywhere(now, gone) ? undefined : { key: "excludes", value: gone };
}

/** Those that changed come first. An item that has only moved in its list has not changed. */
export function changesBetween(before: ToolResult | undefined, after: ToolResult): Change[] {
  const [was, now] = [factsOf(before ?? after), factsOf(after)];
  const keyOf = ({ path, value }: Fact) => `${anyItem(path)} ${plain(value)}`;
  const parts = diffArrays(was.map(keyOf), now.map(keyOf), { timeout: DIFF_MS }) ?? [
    { removed: true, added: false, count: was.length },
    { removed: false, added: true, count: now.length },
  ];
  const searched = [after.text, ...valuesIn(after).map(plain)].join("\n");
  const rows: Change[] = [];
  let gone: Change[] = [];
  for (const { added, removed, count } of parts) {
    const old = added ? [] : was.splice(0, count);
    if (removed) rows.push(...(gone = old.map(({ path, value }) => ({ path, before: value, isChanged: true }))));
    for (const { path, value } of removed ? [] : now.splice(0, count)) {
      const replaced = added && path !== "" && gone.find((row) => row.path === path);
      if (replaced) replaced.after = value;
      else rows.push({ path, before: added ? undefined : value, after: value, isChanged: added });
    }
    if (!removed) gone = [];
  }
  return rows
    .map((row) => ({ ...row, check: after.ok ? checkFor(row, searched) : undefined }))
    .toSorted((a, b) => Number(b.isChanged) - Number(a.isChanged));
}

/** What `afterwards` takes beside a tool and its arguments. */
export function checksFor(chosen: readonly Change[]): JsonObject {
  const of = (key: string) => chosen.flatMap(({ path, check }) => (check?.key === key ? { path, ...check } : []));
  const lists = ["contains", "excludes"].map((key) => [key, of(key).map(({ value }) => value)] as const);
  const fields = of("fields").map(({ path, value }) => [path, value]);
  return {
    ...(fields.length > 0 && { fields: Object.fromEntries(fields) }),
    ...Object.fromEntries(lists.filter(([, values]) => values.length > 0)),
  };
}
