// The scripts and the data that a server's command names, as far as can be told by reading.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, parse, relative, resolve } from "node:path";
import { asText, own, parseJson } from "../../core/base/json";
import { isSecretName } from "../../core/lab/secrets";
import type { Command } from "../../core/lab/server-config";
import { withImports } from "../../core/lab/server-files";
import { isDependency } from "./lab-tree";
import { isFile, statsOf, textOf, upFrom, withSlashes } from "./paths";

/** A path, with the word that names it. `by` is the file that has that word, if the command does not. */
export interface Named {
  word: string;
  path: string;
  by?: string;
}

const SCRIPT = /\.([cm]?[jt]sx?|py|rb|sh|php|jar|go)$/;
const LOCAL_SCHEME = /\b(?:(?:sqlite|duckdb)[\w+]*:(?:\/\/\/)?|file:(?:\/\/)?)/g;
/** The groups leave out a login, a path and a query, any of which may be a secret. */
const ADDRESS = /\b([a-z][\w+]+:\/\/)(?:\S*@)?([^\s/?"';]*)\S*|\b((?:host|server)=[\w.-]+(?=[ ;])|localhost:\d+)/gi;
const DATABASE = /^(postgres|mysql|mariadb|mongodb|redis)[\w+]*:\/\//;
/** Libraries whose whole use is to reach a service. */
const CLIENTS =
  "requests httpx aiohttp urllib.request smtplib imaplib psycopg2? asyncpg pymysql pymongo redis boto3 axios got undici pg mysql2? mongodb ioredis nodemailer @octokit/\\w+ (?:node:)?https";
const CLIENT = new RegExp(
  String.raw`\b(?:import|from|require)[ ("']+(${CLIENTS.replaceAll(" ", "|")})(?![\w-])|\b(fetch)\(`,
);
const SETTINGS_FILE = /\.(json|ya?ml|toml|ini|cfg|conf)$/;
const SETTINGS_BYTES = 16_384;
const TILDE = /^~(?=$|[/\\])/;
const HOME =
  /platformdirs|appdirs|user_data_dir|env-paths|Path\.home\(\)|expanduser|homedir\(\)|env\.HOME\b|environ\W+(get\W+)?HOME\b|\$\{?HOME\b/;
/** Code that goes one folder above its own, and two. */
const CLIMBS = [/\.parent\.parent|\.parents\[1|dirname\([\w.]*dirname|["']\.\.["']/, /(\.parent){3}|\.parents\[2/];
/** These say where programs and certificates are, and not where data is. */
const FOR_PROGRAMS =
  /^((|PYTHON|NODE_|CLASS|GO|(DY)?LD_LIBRARY_)PATH|(PYTHON|JAVA_)HOME|VIRTUAL_ENV|(UV|PIP|NPM|SSL)_\w+|\w+_(CA_\w+|PROXY))$/i;
const SYSTEM = /^\/(dev|proc|bin|usr\/bin)\/|[/\\](python|node|uv)[\d.]*(\.exe)?$/;

const named = (folder: string, word: string): Named => ({
  word,
  path: resolve(folder, word.replace(TILDE, homedir)),
});
export const isRelative = (word: string): boolean => !isAbsolute(word) && !TILDE.test(word);
const isInstalled = ({ path }: Named): boolean => SYSTEM.test(path) || upFrom(path).slice(0, -1).some(isDependency);
/** `/home/me/new.db` is a path though it does not exist yet, and `/api/loans` is none. */
const isRooted = ({ word, path }: Named): boolean => !isRelative(word) && existsSync(upFrom(path).at(-2) ?? "");

/** The places that a setting names: as a whole, after a flag, in a URL, or among other words. */
export function placesIn(setting: string, folder: string): Named[] {
  const text = setting
    .replace(/^[\w-]+=/, "")
    .replace(LOCAL_SCHEME, "")
    .replace(ADDRESS, "");
  const whole = named(folder, text);
  const isOne =
    existsSync(whole.path) || (isRooted(whole) && !/[:?]/.test(text.slice(2)) && existsSync(dirname(whole.path)));
  return (isOne ? [text] : text.split(/[\s"',;=?]+|(?<!\b[A-Z]):/))
    .filter(Boolean)
    .map((word) => named(folder, word))
    .filter((each) => existsSync(each.path) || isRooted(each) || /^\.\.?[/\\]|^[^@-][^@]*\.[a-z]\w*$/.test(each.word));
}

/** Where the server works, and where its project is. uv takes either as a flag. */
export function foldersOf(lab: string, { command, args, cwd }: Command) {
  const words = /^(uv|poetry|npm|pnpm)\b/.test(basename(command))
    ? args.flatMap((arg) => arg.split(/(?<=^--\w+)=/))
    : [];
  const after = (flag: RegExp) => words.find((_, index) => flag.test(words[index - 1] ?? ""));
  const [directory, project] = [after(/^--(directory|prefix|dir)$/), after(/^--project$/)];
  const folder = named(resolve(lab, cwd), directory ?? ".").path;
  const flagged = [directory && named(resolve(lab, cwd), directory), project && named(folder, project)];
  return { folder, project: named(folder, project ?? ".").path, flagged: flagged.flatMap((each) => each || []) };
}

/** The scripts behind `python -m NAME`, a command that pyproject.toml declares, `npm run NAME` and `node FOLDER`. */
function entryPoints({ command, args }: Command, folder: string, project: string): string[] {
  const pyproject = textOf(join(project, "pyproject.toml")) ?? "";
  const modules = [...pyproject.matchAll(/^"?([\w.-]+)"?\s*=\s*["']([\w.]+):/gm)]
    .flatMap(([, name, module = ""]) => ([parse(command).name, ...args].includes(name!) ? [module] : []))
    .concat(args.filter((_, index) => args[index - 1] === "-m"))
    .flatMap((module) => [".py", "/__init__.py", "/__main__.py"].map((end) => module.replaceAll(".", "/") + end));
  const packageIn = (path: string) => parseJson(textOf(join(path, "package.json")) ?? "");
  const lines = /^(npm|pnpm|yarn)\b/.test(basename(command))
    ? args.map((arg) => own(own(packageIn(folder), "scripts"), arg))
    : [];
  const mains = /^node\b/.test(basename(command)) ? [resolve(folder, args[0] ?? "")] : [];
  return [
    ...[folder, join(project, "src")].flatMap((base) => modules.map((module) => join(base, module))),
    ...lines.flatMap((line) => placesIn(asText(line), folder).flatMap(({ path }) => (SCRIPT.test(path) ? [path] : []))),
    ...mains.flatMap((path) => [`${path}.js`, join(path, asText(own(packageIn(path), "main")) || "index.js")]),
  ].filter(isFile);
}

/** The values in a .env file or another of settings, the words of a shell script, and the quoted texts of any other. */
function wordsOf(file: string): { code: string; words: string[] } {
  const code = (textOf(file) ?? "").replace(/^[ \t]*(#|\/\/|\/?\*).*/gm, "");
  if (file.endsWith(".sh")) return { code, words: code.split(/[\s"'=;]+/) };
  const settings = [...code.matchAll(/^(?:export )?(\w+) *= *["']?([^"'\r\n]*)/gm)];
  if (basename(file).startsWith(".env"))
    return { code, words: settings.flatMap(([, name, value]) => (FOR_PROGRAMS.test(name!) ? [] : [value!])) };
  if (SETTINGS_FILE.test(file))
    return { code: "", words: [...code.matchAll(/[:=] *["']?([^"'\r\n,{}[\]]+)/g)].map(([, value]) => value!.trim()) };
  // `"data" / "loans.db"` and `join("data", "loans.db")` name one path.
  const joined = code.replace(/["'] *[/,] *["']/g, "/");
  const quoted = [code, joined].flatMap((text) =>
    [...text.matchAll(/(["'`])(.{0,300}?)\1/g)].map(([, , word]) => word!),
  );
  return { code, words: [...new Set(quoted)] };
}

/** What a file names that is there, or that plainly is a path. */
function namedBy(by: string, folder: string): Named[] {
  const { code, words } = wordsOf(by);
  const bases = [
    dirname(by),
    folder,
    ...upFrom(by)
      .slice(2)
      .filter((_, index) => CLIMBS[index]?.test(code)),
  ];
  const places = words.flatMap((written) => {
    const word = written.replace(LOCAL_SCHEME, "").replace(/^\$?\{[^}]*\}\/|\?.*/g, "");
    if (!/\w/.test(word) || /^\/[^/]*$/.test(word)) return [];
    const all = bases.map((base) => named(base, word));
    const found =
      all.find(({ path }) => statsOf(path) && !upFrom(by).includes(path)) ??
      all.find(({ path }) => isFile(`${path}.base64`));
    return found ?? (isRooted(all[0]!) || /^(\.\.\/)+[\w.-]\S*$/.test(word) ? all[0]! : []);
  });
  const home = HOME.exec(code)?.[0];
  return [...places, ...(home ? [{ word: `~/… (${home})`, path: homedir() }] : [])].map((each) => ({ ...each, by }));
}

export function serverNeeds(lab: string, command: Command) {
  const { folder, project, flagged } = foldersOf(lab, command);
  const env = Object.entries(command.env).flatMap(([name, value]) =>
    FOR_PROGRAMS.test(name) && !value.startsWith("..") ? [] : [value],
  );
  const args = command.args.filter((arg) => !flagged.some(({ word }) => arg === word || arg.endsWith(`=${word}`)));
  const placesOf = (settings: string[]) =>
    settings.flatMap((each) => placesIn(each, folder)).filter((each) => !isInstalled(each));
  const [inArgs, inEnv] = [placesOf(args), placesOf(env)];
  // A program with no extension is the server's own only where a path from the lab leads to it.
  const program = placesOf(/[/\\]/.test(command.command) ? [command.command] : []).filter(
    ({ word }) => SCRIPT.test(word) || isRelative(word),
  );
  const given = [...program, ...inArgs.filter(({ word }) => SCRIPT.test(word))];
  const wrapped = given
    .flatMap(({ path }) => (path.endsWith(".sh") ? namedBy(path, folder) : []))
    .filter(({ word }) => SCRIPT.test(word));
  const { root } = parse(given[0]?.path ?? folder);
  const first = [...[...given, ...wrapped].map(({ path }) => path), ...entryPoints(command, folder, project)];
  const scripts = withImports(
    [...new Set(first)].map((path) => withSlashes(relative(root, path))),
    (path) => textOf(resolve(root, path)),
  ).map((path) => resolve(root, path));
  // Python's dotenv takes the nearest one above.
  const searched = scripts.flatMap((file) =>
    textOf(file)?.includes("load_dotenv") ? (upFrom(file).find((each) => isFile(join(each, ".env"))) ?? []) : [],
  );
  const dotenvs = [folder, ...scripts.map(dirname), ...searched]
    .map((each) => join(each, ".env"))
    .concat(inArgs.map(({ path }) => path));
  const secrets = [...new Set(dotenvs)].filter((path) => basename(path).startsWith(".env") && isFile(path));
  const namedIn = (files: string[]) =>
    files.flatMap((file) => namedBy(file, folder)).filter((each) => !isInstalled(each));
  const inScripts = namedIn([...scripts, ...secrets]);
  const ofSettings = [...inArgs, ...inEnv, ...inScripts]
    .map(({ path }) => path)
    .filter((path) => SETTINGS_FILE.test(path) && (statsOf(path)?.size ?? Infinity) < SETTINGS_BYTES);
  const inFiles = [...inScripts, ...namedIn([...new Set(ofSettings)].filter((path) => !scripts.includes(path)))];
  const [address] = [...args, ...env, ...secrets.flatMap((file) => wordsOf(file).words)]
    .concat([...scripts, ...ofSettings].flatMap((file) => wordsOf(file).words.filter((word) => DATABASE.test(word))))
    .flatMap((text) => [...text.replace(LOCAL_SCHEME, "").matchAll(ADDRESS)].map((match) => match.slice(1).join("")))
    .concat(scripts.flatMap((file) => CLIENT.exec(wordsOf(file).code)?.slice(1).join("") ?? []))
    .concat(Object.keys(command.env).filter((name) => name.endsWith("HOST") || isSecretName(name)));
  const data = [...inArgs, ...inEnv, ...inFiles].filter(({ path }) => !scripts.includes(path));
  return { folder, project, flagged, given, scripts, secrets, data, address };
}
