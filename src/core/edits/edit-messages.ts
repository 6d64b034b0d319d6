// A file of messages, as a list for a form to edit.
import { stringify } from "yaml";
import { jsonText, type Json } from "../base/json";
import { attempt } from "../base/problem";
import { forYaml, isYaml } from "../files/document";
import { withValue } from "../files/document-edit";
import { extensionOf } from "../files/files";
import { messageEntries } from "../files/message-list";

/** Null if the text is not a list of objects. */
export function messageList(file: string, text: string): Json[] | null {
  const { value } = attempt(() =>
    messageEntries({ read: () => text, list: () => [] }, file).map((entry) => entry.object()),
  );
  return value ?? null;
}

/** `after` is `before` with messages changed, added at its end or removed. The others stay as they are written. */
export function withMessages(file: string, text: string, before: readonly Json[], after: readonly Json[]): string {
  if (extensionOf(file) === "jsonl") return after.map((message) => `${JSON.stringify(message)}\n`).join("");
  if (before.length === 0) return isYaml(file) ? stringify(after, forYaml) : `${jsonText(after, 2)}\n`;
  if (after.length < before.length)
    return before.reduceRight<string>(
      (next, message, at) => (after.includes(message) ? next : withValue(file, next, [at], undefined)),
      text,
    );
  return after.reduce<string>(
    (next, message, at) => (message === before[at] ? next : withValue(file, next, [at], message)),
    text,
  );
}
