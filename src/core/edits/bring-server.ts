// Brings a server's files into the lab, so that a copy of the lab holds its data.
import { sameJson } from "../base/json";
import { literally } from "../base/text";
import { checkSizes } from "../files/files";
import { manifestOf, type LabFiles } from "../lab/lab-files";
import { redactor, type Command, type ServerConfig, type Values } from "../lab/server-config";
import { withManifestValue } from "./edit";
import { newFilePath } from "./file-names";

/** What the command found on disk. */
export interface Gathered {
  files: [path: string, text: string][];
  /** Each path in the server's settings, with the one that replaces it. */
  moves: (readonly [from: string, to: string])[];
  /** What it now needs to find its packages. */
  env: Command["env"];
  /** Its working folder, from the lab's. */
  cwd: string;
  /** The files that may hold secrets, and stay where they are. */
  leftOut: string[];
}

export type Brought = Pick<Gathered, "files" | "leftOut"> & { command: Command };

/** `filled` is `written` with its variables' values. A variable stays, unless it is part of a path that moves. */
export function movedCommand(
  written: Command & ServerConfig,
  filled: Command,
  values: Values,
  { moves, env, cwd }: Gathered,
): Command {
  const places = new Map(moves.filter(([from, to]) => from !== to));
  const any = [...places.keys()].sort((a, b) => b.length - a.length).map(literally);
  const pattern = new RegExp(String.raw`(?:file://)?(${any.join("|")})(?![\w./\\-])`, "g");
  const swap = (text: string) => text.replace(pattern, (whole, from: string) => places.get(from) ?? whole);
  function moved(text: string, value: string): string {
    if (swap(value) === value) return text;
    return swap(text) === text ? redactor(written, values)(swap(value)) : swap(text);
  }
  const settings = Object.entries(written.env).map(([name, text]) => [name, moved(text, filled.env[name]!)]);
  const args = written.args.map((text, index) => moved(text, filled.args[index]!));
  return { command: written.command, args, env: { ...env, ...Object.fromEntries(settings) }, cwd };
}

export function withBroughtServer(start: LabFiles, name: string, { files, command }: Brought): LabFiles {
  const added = files.map(([path, text]) => [newFilePath(start, path), text] as const);
  const lab: LabFiles = { ...start, files: new Map([...start.files, ...added]) };
  checkSizes(lab.files);
  const before = manifestOf(start).servers[name];
  return (["args", "env", "cwd"] as const)
    .filter((key) => before && "command" in before && !sameJson(before[key], command[key]))
    .reduce((next, key) => withManifestValue(next, ["mcpServers", name, key], command[key] || undefined), lab);
}
