// The variables that keep Python in a copy from writing to the real lab, or loading its sources.
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { hash } from "../../core/base/text";
import type { Command } from "../../core/lab/server-config";
import type { CopyFolder } from "./copy-folder";
import type { Tree } from "./lab-tree";
import { namesIn, placeIn, textOf, upFrom } from "./paths";
import { foldersOf } from "./server-needs";

function packageFolders(environment: string): string[] {
  const versions = namesIn(join(environment, "lib")).filter((name) => name.startsWith("python"));
  return ["Lib", ...versions.map((name) => join("lib", name))].map((lib) => join(environment, lib, "site-packages"));
}

const pathsIn = (folder: string): string[] => namesIn(folder).map((name) => join(folder, name));

/** The folders from which an environment's editable installs import. */
function editableFolders(environment: string): string[] {
  return packageFolders(environment)
    .flatMap(pathsIn)
    .filter((file) => /\.pth$|editable.*\.py$/.test(basename(file)))
    .flatMap((file) => {
      const text = textOf(file) ?? "";
      if (file.endsWith(".pth")) return text.split(/\r?\n/);
      // The finders of setuptools and of Hatch name each package, and not the folder that holds it.
      const packages = (text.match(/^(MAPPING|F\.map_module).*/gm) ?? []).join().matchAll(/'(.+?)(?:.__init__\.py)?'/g);
      return [...packages].map(([, path = ""]) => dirname(path));
    })
    .filter((path) => isAbsolute(path));
}

export function pythonEnv(copy: CopyFolder, tree: Tree, command: Command): Command["env"] {
  const [lab] = copy.names;
  const { project } = foldersOf(lab, command);
  const linked = [...tree].flatMap(([path, { kind }]) => (kind === "dependency" ? [path] : []));
  const programs = (command.env.PATH ?? process.env.PATH ?? "").split(delimiter);
  const environments = [...linked, ...[dirname(command.command), ...programs].map((bin) => resolve(lab, bin, ".."))];
  const sources = [...new Set(environments)].flatMap(editableFolders).flatMap((path) => placeIn(lab, path) ?? []);
  const nearest = upFrom(project).find((folder) =>
    [".venv", "pyproject.toml"].some((name) => existsSync(join(folder, name))),
  );
  const hasEnvironment = command.env.UV_PROJECT_ENVIRONMENT ?? (nearest && existsSync(join(nearest, ".venv")));
  const packages = linked.flatMap(packageFolders).flatMap(pathsIn);
  const isCompiled = packages.some((folder) => existsSync(join(folder, "__pycache__")));
  return {
    // Without an environment, uv makes one. Beside the tree, it serves the next run too.
    ...(hasEnvironment ? { UV_NO_SYNC: "1" } : { UV_PROJECT_ENVIRONMENT: join(copy.home, hash(project)) }),
    // uv installs no bytecode, and compiling the SDK at each start would double its time.
    ...(linked.length > 0 &&
      (isCompiled ? { PYTHONDONTWRITEBYTECODE: "1" } : { PYTHONPYCACHEPREFIX: join(copy.home, "pyc") })),
    ...(sources.length > 0 && { PYTHONPATH: [command.env.PYTHONPATH ?? [], ...sources].flat().join(delimiter) }),
  };
}
