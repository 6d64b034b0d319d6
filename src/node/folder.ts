import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, sep } from "node:path";
import { checkFileSize, decodeText, type FileSource } from "../core/lab/files";
import { inMegabytes, LIMITS } from "../core/limits";
import { fail, ProblemError } from "../core/problem";
import { errorText } from "../core/text";

export const systemCode = (error: unknown): string =>
  error instanceof Error && "code" in error ? String(error.code) : errorText(error);

function reading<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ProblemError) throw error;
    const detail = systemCode(error);
    return detail === "ENOENT" || detail === "ENOTDIR" ? undefined : fail({ code: "file-unreadable", path, detail });
  }
}

/** A lab's folder on disk. Nothing outside it is read, through links either. */
export function folderSource(folder: string): FileSource {
  const texts = new Map<string, string>();
  let totalBytes = 0;

  function inside(path: string): string {
    const real = realpathSync(join(folder, path));
    const fromRoot = relative(realpathSync(folder), real);
    return fromRoot.split(sep)[0] === ".." || isAbsolute(fromRoot) ? fail({ code: "path-escapes", path }) : real;
  }

  function read(path: string): string {
    const real = inside(path);
    const stats = statSync(real);
    if (!stats.isFile()) fail({ code: "file-unreadable", path, detail: "not a file" });
    checkFileSize(path, stats.size);
    if ((totalBytes += stats.size) > LIMITS.labBytes)
      fail({ code: "lab-too-large", megabytes: inMegabytes(LIMITS.labBytes) });
    const text = decodeText(readFileSync(real));
    texts.set(path, text);
    return text;
  }

  function list(path: string): string[] {
    return readdirSync(inside(path), { withFileTypes: true })
      .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
      .flatMap((entry) => {
        const child = path === "" ? entry.name : `${path}/${entry.name}`;
        return entry.isDirectory() ? list(child) : [child];
      });
  }

  return {
    read: (path) => texts.get(path) ?? reading(path, () => read(path)),
    list: (path) => reading(path, () => list(path)) ?? fail({ code: "file-missing", path }),
  };
}
