import type { FileSource } from "./files";

/** Computes again only if `key` or a file that was read has changed, so that a keystroke rereads only what it touched. */
export type Remembered<T> = (source: FileSource, key: unknown[], compute: (source: FileSource) => T) => T;

export function remembered<T>(): Remembered<T> {
  let last: { key: unknown[]; checks: ((source: FileSource) => boolean)[]; value: T } | undefined;
  return (source, key, compute) => {
    if (last?.key.every((part, index) => part === key[index]) && last.checks.every((holds) => holds(source)))
      return last.value;
    const checks: ((later: FileSource) => boolean)[] = [];
    const value = compute({
      read(path) {
        const text = source.read(path);
        checks.push((later) => later.read(path) === text);
        return text;
      },
      list(folder) {
        const paths = source.list(folder);
        checks.push((later) => later.list(folder).join("\0") === paths.join("\0"));
        return paths;
      },
    });
    last = { key, checks, value };
    return value;
  };
}
