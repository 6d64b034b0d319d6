import { jsonText } from "../base/json";
import { hash } from "../base/text";
import { isSameSaid, readMarks, saidIn, type Said } from "../cases/marks";
import { askedIn, type Case } from "../cases/task";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { freePath, withFile, withManifestValue } from "./edit";

/** With `right` null, the reply has no mark any more. Other lines stay as they are written. */
export function withMark(start: LabFiles, each: Case, said: Said, right: boolean | null): LabFiles {
  const named = manifestOf(start).marks;
  const path = named ?? freePath(start, "", "marks", "jsonl");
  const lab = named === null ? withManifestValue(start, ["marks"], path) : start;
  const before = lab.files.get(path) ?? "";
  const others = readMarks(path, before)
    .filter((row) => row.case === each.id && isSameSaid(row.mark, said))
    .reduceRight((text, { start: from, end }) => text.slice(0, from) + text.slice(end).replace(/^\r?\n/, ""), before);
  const line = jsonText({ case: each.id, asked: hash(askedIn(each)), right, ...saidIn(said) });
  return withFile(lab, path, right === null ? others : `${others.replace(/(?<=[^\n])$/, "\n")}${line}\n`);
}
