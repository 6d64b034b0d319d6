import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tests/support/command.js";

/** A Python with this version of the MCP SDK, and any other packages. Two test files may each be installing one. */
export function pythonWith(version, ...others) {
  const folder = join(ROOT, `node_modules/.cache/mcp-${version}-${others.length}`);
  const python = join(folder, process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) execFileSync("python3", ["-m", "venv", folder]);
  execFileSync(python, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    `mcp==${version}`,
    ...others,
  ]);
  return python;
}
