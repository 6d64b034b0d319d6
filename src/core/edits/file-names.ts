// Whether a lab can hold a file of some name: in a zip, and in a folder of any system.
import { fail, type ProblemValues } from "../base/problem";
import { fold } from "../base/text";
import { isTextFile, labPath } from "../files/files";
import { isManifest } from "../lab/discover";
import type { LabFiles } from "../lab/lab-files";

const NOT_ON_WINDOWS = /[<>:"|?*\p{Cc}]|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;
const LONGEST_NAME_BYTES = 200;

/** The path to use. Throws why there is none. `replaced` is the file that is being renamed. */
export function newFilePath({ files, neighbours = [] }: LabFiles, written: string, replaced?: string): string {
  const path = labPath(written);
  const parts = path.split("/");
  const refuse = (why: ProblemValues["bad-file-name"]["why"]) => fail({ code: "bad-file-name", path: written, why });
  if (path === "" || /[/\\]$/.test(written)) refuse("folder");
  if (parts.some((part) => NOT_ON_WINDOWS.test(part))) refuse("signs");
  if (parts.some((part) => new TextEncoder().encode(part).length > LONGEST_NAME_BYTES)) refuse("long");
  if (!isTextFile(path) || isManifest(path)) refuse("kind");
  // Windows and macOS ignore letter case, and a name is either a file's or a folder's.
  const asFolder = (each: string) => `${fold(each)}/`;
  const clash = [...files.keys(), ...neighbours].find(
    (other) =>
      other !== replaced && (asFolder(other).startsWith(asFolder(path)) || asFolder(path).startsWith(asFolder(other))),
  );
  return clash === undefined ? path : fail({ code: "file-name-taken", path, other: clash });
}
