// Files that the command writes for the user.
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { draftName, systemCode } from "./folder";
import { EXIT, ExitError } from "./terminal";

/** Before the bench, so that an hour of runs is not lost to a typo. It leaves no file, and an earlier one as it is. */
export function checkWritable(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (existsSync(file)) closeSync(openSync(file, "a"));
    else accessSync(dirname(file), constants.W_OK);
  } catch (error) {
    throw new ExitError(EXIT.usage, `${file} cannot be written (${systemCode(error)}).`);
  }
}

/**
 * The earlier file stays until the new one is whole. On a full disk, write-file-atomic and atomically would put a cut
 * file in its place, with no error.
 */
export function writeWhole(file: string, pieces: Iterable<string>): void {
  const earlier = statSync(file, { throwIfNoEntry: false });
  const target = earlier?.isFile() ? realpathSync(file) : file;
  // A device or a pipe, such as /dev/stdout, cannot be replaced.
  const draft = earlier && !earlier.isFile() ? target : join(dirname(target), draftName(basename(target)));
  const descriptor = openSync(draft, "w", earlier?.mode);
  try {
    for (const piece of pieces) writeFileSync(descriptor, piece);
    closeSync(descriptor);
    if (draft !== target) renameSync(draft, target);
  } finally {
    if (draft !== target) rmSync(draft, { force: true });
  }
}

export function print(pieces: Iterable<string>): void {
  for (const piece of pieces) process.stdout.write(piece);
}
