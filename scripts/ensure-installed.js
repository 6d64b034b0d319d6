// Lets `npm start` and `npm test` work on a fresh clone. It imports no package, since none may be installed yet.
import "./check-node.js";
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  // The script that called this one builds, so `prepare` need not.
  const command = [process.env.npm_execpath, "ci", "--include=dev", "--ignore-scripts"];
  process.exit(spawnSync(process.execPath, command, { stdio: "inherit" }).status ?? 1);
}
