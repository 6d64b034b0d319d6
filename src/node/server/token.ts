// The token that lets a page use the command. Only this user can learn it.
import { createHmac, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { systemCode } from "../host/folder";
import { tell } from "../host/terminal";

export const randomText = (): string => randomBytes(32).toString("hex");

export const sign = (key: string, text: string): string => createHmac("sha256", key).update(text).digest("hex");

/** Kept between starts, so that a bookmark and an open tab go on working. */
export function userSecret(): string {
  const folder = join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "etabli");
  const file = join(folder, "secret");
  const fresh = randomText();
  try {
    const kept = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (/^[0-9a-f]{64}$/.test(kept)) return kept;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(file, fresh, { mode: 0o600 });
  } catch (error) {
    tell(
      `warning: ${file} cannot be used (${systemCode(error)}), so the address below lasts only until the next start.`,
    );
  }
  return fresh;
}
