// The conditions under which the files of tests/fixtures/af8063c were made.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { calls, says } from "./mock-engine.js";

export const RELEASED = "tests/fixtures/af8063c";
export const released = (name) => readFileSync(`${RELEASED}/${name}`, "utf8");
export const releasedLabs = () => Object.entries(JSON.parse(released("labs.json")));

/** The files of one of its lessons, for measures that must not change when the lessons do. */
export const releasedLab = (name) => Object.fromEntries(new Map(releasedLabs()).get(name));

/** Calls the first tool with its first parameter, and otherwise answers in prose, so that every kind of turn is sent. */
export function anyTask({ tools, messages }) {
  if (!tools || messages.at(-1).role === "tool") return says("It is 5555.");
  const { name, parameters } = tools[0].function;
  return calls(
    name,
    Object.fromEntries(
      (parameters.required ?? []).map((key) => [key, parameters.properties[key].type === "string" ? "a" : 1]),
    ),
  );
}

export const digestOf = (requests) => ({
  requests: requests.length,
  sha256: createHash("sha256")
    .update(requests.map(({ path, text }) => `${path} ${text}\n`).join(""))
    .digest("hex"),
});
