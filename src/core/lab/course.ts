import { stringify } from "yaml";
import { attempt } from "../base/problem";
import { extensionOf, type FileSource } from "../files/files";
import { LAB_VERSION } from "./manifest";

export const CASES_FOLDER = "bench";

export const stemOf = (path: string): string => path.replace(/^.*\//, "").replace(/\.[^.]*$/, "");

/**
 * The manifest that a course folder implies for one of its cases files: a variant for each prompt of that name or that
 * name plus a suffix, the plain one first, with the schema and tools of that name.
 */
export function courseManifest(source: FileSource, cases: string): string {
  const name = stemOf(cases);
  const listed = (folder: string) => attempt(() => source.list(folder)).value ?? [];
  const filesIn = (folder: string, extensions: string[]) =>
    listed(folder)
      .filter((path) => path.split("/").length === 2 && extensions.includes(extensionOf(path)))
      .toSorted();
  const prompts = filesIn("prompts", ["txt", "md"]);
  const own = [
    ...prompts.filter((path) => stemOf(path) === name),
    ...prompts.filter((path) => stemOf(path).startsWith(`${name}-`)),
  ];
  // `triage.txt` beside `triage.md` keep their extensions, to stay apart.
  const nameOf = (path: string) =>
    own.filter((other) => stemOf(other) === stemOf(path)).length > 1 ? path.replace(/^.*\//, "") : stemOf(path);
  const schema = filesIn("schemas", ["json"]).find((path) => [name, `${name}.schema`].includes(stemOf(path)));
  const tools = filesIn("tools", ["json", "yaml", "yml"]).find((path) => stemOf(path) === name);
  const notes = tools !== undefined && listed("notes").length > 0 ? "notes" : undefined;
  const variants = own.length > 0 ? own.map((prompt) => ({ name: nameOf(prompt), prompt })) : [{ name: "default" }];
  const defaults = (schema ?? tools) === undefined ? undefined : { schema, tools };
  return stringify({ version: LAB_VERSION, title: name, cases, notes, defaults, variants }, { lineWidth: 0 });
}
