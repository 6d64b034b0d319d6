// Reads what a server needs from outside the lab, so that the page can add it. It writes nothing.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { LIMITS } from "../../core/base/limits";
import { fail, type ProblemValues } from "../../core/base/problem";
import type { Gathered } from "../../core/edits/bring-server";
import { checkFileSize, checkLabSize, encodeText, isPrivate, isTextFile } from "../../core/files/files";
import { isSecretName, looksSecret, PASSWORD_IN_URL } from "../../core/lab/secrets";
import type { Command } from "../../core/lab/server-config";
import { BASE64, isSecretFile } from "../../core/lab/server-files";
import { listFiles } from "./folder";
import { isDependency } from "./lab-tree";
import { isFile, isWithin, namesIn, placeIn, statsOf, textOf, upFrom, withSlashes } from "./paths";
import { isRelative, serverNeeds } from "./server-needs";

const PROJECT_FILE =
  /^(pyproject\.toml|uv\.lock|requirements\.txt|setup\.(py|cfg)|(package|package-lock|tsconfig)\.json)$/;
/** Building a Python project fails without those that it lists. */
const NOTICE = /^(README|LICENSE)(\.\w+)?$/;

const refuse = (why: ProblemValues["cannot-bring"]["why"], what: string) => fail({ code: "cannot-bring", why, what });

/** What a lab's files would change, such as a table, which gets a byte-order mark, travels as a binary file does. */
function asLabFile(from: string, path: string): [string, string] {
  const bytes = readFileSync(from);
  const text = new TextDecoder().decode(bytes);
  if (!isTextFile(path) || bytes.includes(0) || !bytes.equals(encodeText(path, text)))
    return [path + BASE64, bytes.toString("base64")];
  const settings = [...text.matchAll(/\b(\w+)["']?\s*[:=,]\s*["']([^"'\n]+)["']/g)];
  const hasKey = settings.some(([, name, value]) => looksSecret(value!) && isSecretName(name!));
  return hasKey || PASSWORD_IN_URL.test(text) ? refuse("secret", from) : [path, text];
}

/** `into` is the server's folder in the lab. */
export function gatherServer(lab: string, command: Command, into: string): Gathered {
  const { folder, project, flagged, given, scripts, secrets, data } = serverNeeds(lab, command);
  const isAway = (path: string) => placeIn(lab, path) === undefined;
  const away = scripts.filter(isAway);
  const wanted = data.filter(({ path, by }) => isAway(path) && !secrets.includes(by!));
  const fixed = wanted.find(({ word, by }) => by && !(isRelative(word) && isAway(by)));
  if (fixed) refuse("named-in-script", `${basename(fixed.by!)}: ${fixed.word}`);
  if (away.length > 0 && away.length < scripts.length) refuse("named-in-script", relative(lab, away[0]!));
  if (given.some(({ word, path }) => word === command.command && isAway(path)))
    refuse("no-interpreter", command.command);
  for (const path of away) if (!isFile(path)) fail({ code: "file-missing", path });

  const isProject = (each: string) =>
    !isWithin(each, homedir()) && namesIn(each).some((name) => PROJECT_FILE.test(name));
  const home = isAway(project) ? project : away[0] && (upFrom(away[0]).find(isProject) ?? dirname(away[0]));
  const together = [
    ...away,
    ...flagged.map(({ path }) => path).filter(isAway),
    ...wanted.flatMap(({ path, by }) => (by ? [path] : [])),
  ];
  const top = home && upFrom(home).find((each) => together.every((path) => isWithin(each, path)));
  // A setting may name a file elsewhere in place of one of the same name beside the script.
  const apart = (path: string) => join(top && existsSync(join(top, basename(path))) ? "outside" : "", basename(path));
  const placeOf = (path: string) => join(into, top && isWithin(top, path) ? relative(top, path) : apart(path));
  const atHome = home ? namesIn(home).map((name) => join(home, name)) : [];
  const pyproject = home && textOf(join(home, "pyproject.toml"));
  if (
    isAway(project) &&
    (pyproject
      ? /\b(path|workspace) *= *(true|["']\.\.|["']\/)/.test(pyproject)
      : atHome.some(isDependency) && !atHome.includes(join(project, "package.json")))
  )
    refuse("dependencies", project);
  const packages = pyproject ? namesIn(join(home, "src")).map((name) => join(home, "src", name, "__init__.py")) : [];
  const ofProject = atHome.filter(
    (path) => PROJECT_FILE.test(basename(path)) || (pyproject && NOTICE.test(basename(path))),
  );

  const sources = new Map<string, string>();
  const leftOut = new Set([...secrets, ...atHome].filter((path) => isAway(path) && basename(path).startsWith(".env")));
  let bytes = 0;
  for (const path of [
    ...away,
    ...ofProject,
    ...packages,
    ...wanted.flatMap((each) => [each.path, `${each.path}-wal`]),
  ]) {
    for (const name of statsOf(path)?.isDirectory() ? listFiles(path, "") : [""]) {
      const [from, to] = [join(path, name), withSlashes(join(placeOf(path), name))];
      if (!isFile(from) || sources.get(to) === from || from.endsWith("-shm")) continue;
      if (isSecretFile(basename(from)) && !away.includes(from)) leftOut.add(from);
      else if (isPrivate(to) || sources.has(to)) refuse("file-name", from);
      else sources.set(to, from);
      checkFileSize(from, statsOf(from)!.size);
      checkLabSize((bytes += statsOf(from)!.size));
      if (sources.size > LIMITS.copyFiles) fail({ code: "too-many-files", limit: LIMITS.copyFiles });
    }
  }
  if (sources.size === 0) refuse("nothing", wanted[0]?.word ?? command.command);

  const inLab = (path: string) => placeIn(lab, path) ?? join(lab, placeOf(path));
  const way = (from: string, path: string) => withSlashes(relative(inLab(from), inLab(path))) || ".";
  const settings = [...given, ...data].filter(
    ({ path, by }) => !by && !leftOut.has(path) && (isAway(path) || isAway(folder)),
  );
  const modules = away.some((path) => /\.[cm]?[jt]s$/.test(path))
    ? upFrom(away[0]!)
        .map((each) => join(each, "node_modules"))
        .find(existsSync)
    : undefined;
  const imported = (command.env.PYTHONPATH?.split(delimiter) ?? [])
    .map((word) => ({ word, path: resolve(folder, word) }))
    .filter(({ path }) => top && isWithin(top, path) && !upFrom(path).some(isDependency));
  return {
    files: [...sources].map(([to, from]) => asLabFile(from, to)),
    moves: [
      ...[...settings, ...imported].map(({ word, path }) => [word, way(folder, path)] as const),
      ...flagged.map(
        ({ word, path }) => [word, way(path === folder ? resolve(lab, command.cwd) : folder, path)] as const,
      ),
    ],
    env: {
      ...(modules && { NODE_PATH: modules }),
      // The interpreter's environment may have the original as an editable install.
      ...(pyproject &&
        !isAway(project) && { PYTHONPATH: way(folder, packages.some(isFile) ? join(home, "src") : home) }),
    },
    cwd: way(lab, resolve(lab, command.cwd)).replace(/^\.$/, ""),
    leftOut: [...leftOut],
  };
}
