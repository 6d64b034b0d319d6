// Starts a lab's servers on this machine: in the lab's own folder, or in a copy of it.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { inMegabytes, LIMITS } from "../../core/base/limits";
import { attempt, fail } from "../../core/base/problem";
import { labPath } from "../../core/files/files";
import { scriptsOf, type Command } from "../../core/lab/server-config";
import { BROUGHT_FOLDER } from "../../core/lab/server-files";
import type { Copy, Launch, Platform, Process } from "../../core/mcp/platform";
import { CopyFolder } from "./copy-folder";
import { listFiles } from "./folder";
import { FOLDER, packedIn, treeOf, type Tree } from "./lab-tree";
import { launch } from "./launch";
import { pathSwap, placeIn, realOf, upFrom } from "./paths";
import { pythonEnv } from "./python-env";
import { foldersOf, isRelative, placesIn } from "./server-needs";
import { survey } from "./survey";

/** Where a lab that is only in the browser seems to be. */
const MADE_UP = resolve("/etabli-lab");
const TOO_LARGE = { code: "lab-too-large", megabytes: inMegabytes(LIMITS.copyBytes) } as const;

/** A server that was brought in finds its packages by NODE_PATH, which Node ignores in an `import`. */
function linkPackages(folder: string, command: Command): void {
  const { NODE_PATH = "" } = command.env;
  const [top, name] =
    scriptsOf({ ...command, legacy: false })[0]
      ?.split("/")
      .slice(0, -1) ?? [];
  if (top === BROUGHT_FOLDER && name && basename(NODE_PATH) === "node_modules" && existsSync(NODE_PATH))
    attempt(() => symlinkSync(NODE_PATH, join(folder, top, name, "node_modules"), "junction"));
}

function unpackBinaries(folder: string): void {
  const files = (attempt(() => listFiles(folder, BROUGHT_FOLDER)).value ?? []).map((path) => join(folder, path));
  for (const [path, binary] of files.map((each) => [each, packedIn(each, existsSync)] as const))
    if (binary) attempt(() => writeFileSync(binary, readFileSync(path, "utf8"), { encoding: "base64", flag: "wx" }));
}

function launchIn(copy: CopyFolder, tree: Tree, ...[command, onEvent]: Parameters<Launch>): Process {
  const [lab] = copy.names;
  const env = { ...command.env, ...pythonEnv(copy, tree, command) };
  // A setting may reach the lab through any link, or from `~`.
  const doors = [command.command, command.cwd, ...command.args, ...Object.values(env)]
    .flatMap((setting) => placesIn(setting, foldersOf(lab, command).folder))
    .flatMap(({ word, path }) => {
      const place = isRelative(word) ? undefined : placeIn(lab, path);
      return place ? [[word, copy.pathOf(place)] as const] : [];
    });
  const inward = pathSwap([...copy.names.map((name) => [name, copy.pathOf(lab)] as const), ...doors]);
  const outward = pathSwap(
    [
      [copy.pathOf(lab), lab],
      [copy.root, ""],
      [copy.home, ""],
    ],
    true,
  );
  const moved = {
    command: inward(command.command),
    args: command.args.map(inward),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, inward(value)])),
    cwd: inward(command.cwd),
  };
  linkPackages(copy.pathOf(lab), command);
  const child = launch(copy.pathOf(lab), moved, (event) =>
    onEvent("text" in event ? { ...event, text: outward(event.text) } : JSON.parse(outward(JSON.stringify(event)))),
  );
  return { ...child, send: (line) => child.send(inward(line)) };
}

async function copyOf(tree: Tree, names: CopyFolder["names"]): Promise<Copy & { path: string }> {
  const folder = await CopyFolder.holding(tree, names);
  const children: Process[] = [];
  let removal: Promise<void> | undefined;
  return {
    path: folder.pathOf(names[0]),
    launch(command, onEvent) {
      // The folder may be another run's by now.
      if (removal) fail({ code: "copy-failed", detail: "ENOENT" });
      children.push(launchIn(folder, tree, command, onEvent));
      return children.at(-1)!;
    },
    remove: () => (removal ??= Promise.all(children.map((child) => child.stop())).then(() => folder.release())),
  };
}

/** A lab that is only in the browser has no folder but its copies. */
export function copyOfFiles(files: readonly (readonly [path: string, text: string])[]) {
  const tree: Tree = new Map(
    upFrom(MADE_UP)
      .reverse()
      .map((folder) => [folder, FOLDER]),
  );
  for (const [name, text] of files) {
    const path = join(MADE_UP, labPath(name));
    for (const folder of upFrom(dirname(path)).reverse()) tree.set(folder, FOLDER);
    tree.set(path, { kind: "text", text });
  }
  return copyOf(tree, [MADE_UP]);
}

export function platformIn(folder: string): Platform {
  const names = [realOf(folder) ?? resolve(folder), resolve(folder)] as const;
  return {
    launch(command, onEvent) {
      unpackBinaries(folder);
      linkPackages(folder, command);
      return launch(folder, command, onEvent);
    },
    copy: async () => copyOf(treeOf(names[0]) ?? fail(TOO_LARGE), names),
    survey: (command) => survey(names, command),
    routes: [{ via: "http", fetch }],
  };
}
