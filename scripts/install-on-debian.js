import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const apt = (...args) =>
  spawnSync("apt-get", args, { stdio: "inherit", env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } })
    .status === 0;

/** Does nothing elsewhere, or for a user who is not root. */
export function installOnDebian(...packages) {
  if (process.getuid?.() === 0 && existsSync("/etc/debian_version") && apt("update")) apt("install", "-y", ...packages);
}
