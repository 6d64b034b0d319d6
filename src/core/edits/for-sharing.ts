// A lab as others get it: without typed keys, and without home folders, which tell a person's name.
import { asObject } from "../base/json";
import { attempt } from "../base/problem";
import { freeName } from "../base/text";
import { manifestOf, manifestText, type LabFiles } from "../lab/lab-files";
import { scriptsOf } from "../lab/server-config";
import { withFile } from "./edit";
import { withServer, writtenServers } from "./edit-servers";
import { withoutTypedSecrets } from "./typed-secrets";

const NAME = String.raw`(?!(?:Shared|Public|linuxbrew)\b)[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_.@'-]*[\p{L}\p{M}\p{N}_])?`;
const ON_WINDOWS = String.raw`[A-Za-z]:[\\/]+[Uu]sers[\\/]+${NAME}(?:(?: ${NAME}){1,3}(?=[\\/"]|$))?`;
const ON_UNIX = String.raw`(?:/var|(?:/mnt)?/[a-z])?/(?:home|Users)/${NAME}(?:(?: ${NAME})+(?=/))?|/root(?![\w-]|\.\w)`;
/** Where a path starts, and not within one or within an address. In JSON, it may follow an escaped line end. */
const HOME_FOLDER = new RegExp(String.raw`(?<=^|[^\w.~}\]]|\\[nt]|^-\w)(?:${ON_WINDOWS}|${ON_UNIX})`, "gu");

export const hasHome = (text: string): boolean => text.search(HOME_FOLDER) !== -1;

/** With a variable for each home folder in its texts. It is named as the system names it, so a command finds its value. */
export function withoutHomes<Value>(value: Value): Value {
  const variables = new Map<string, string>();
  function variableFor(home: string): string {
    const isTaken = (name: string) => [...variables.values()].includes(name);
    if (!variables.has(home))
      variables.set(home, freeName(home.startsWith("/") ? "HOME" : "USERPROFILE", isTaken, "_"));
    return `\${${variables.get(home)}}`;
  }
  // A default cannot hold a variable.
  const hidden = (text: string) =>
    text
      .replace(/(?<=\$\{\w+):-[^}]*/g, (fallback) => (hasHome(fallback) ? "" : fallback))
      .replace(HOME_FOLDER, variableFor);
  return JSON.parse(JSON.stringify(value), (_, part: unknown) => (typeof part === "string" ? hidden(part) : part));
}

function withoutServerHomes(start: LabFiles): LabFiles {
  const servers = Object.entries(withoutHomes(writtenServers(start)));
  const lab = servers.reduce((next, [name, entry]) => withServer(next, name, asObject(entry)), start);
  return withFile(lab, lab.manifest, manifestText(lab).replace(/(?<=^|\s)#.*/g, withoutHomes));
}

/** The same object if it has nothing to hide. */
export function forSharing(start: LabFiles): LabFiles {
  const lab = withoutTypedSecrets(start);
  const safe = attempt(() => withoutServerHomes(lab)).value ?? lab;
  return manifestText(safe) === manifestText(start) ? start : safe;
}

/** What else names a home folder is the user's own text, or a model's, and is theirs to change. */
export const filesWithHomes = ({ files }: LabFiles): string[] =>
  [...files].flatMap(([path, text]) => (hasHome(text) ? path : []));

/** The servers that need an address, a program or a path that does not go with the lab's files. */
export function outsideServers(lab: LabFiles): string[] {
  return Object.entries(attempt(() => manifestOf(lab).servers).value ?? {}).flatMap(([name, config]) => {
    if ("url" in config) return name;
    const hasProgram = config.command === "etabli" || scriptsOf(config).some((path) => lab.files.has(path));
    const words = [config.command, config.cwd, ...config.args, ...Object.values(config.env)];
    return hasProgram &&
      !words.some((word) => /(^|=)([/\\~]|\.\.|[a-z]:[/\\]|\$\{\w+\}[/\\])/i.test(word) || hasHome(word))
      ? []
      : name;
  });
}
