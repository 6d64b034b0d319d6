// A lab on the server of the starting point `loans`, whose tools really write to a file.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { ROOT, scratchFolder } from "./command.js";

export const DESK = readFileSync(join(ROOT, "starters/loans/servers/desk/server.mjs"), "utf8");
export const BOOKS = JSON.stringify([
  { title: "Dune", borrower: null, days_left: 0 },
  { title: "Emma", borrower: "Sam", days_left: 5 },
]);
export const LEND = 'checkout {"title":"Dune","member":"Nora"}';
export const IS_LENT = [{ tool: "get_book", args: { title: "Dune" }, fields: { borrower: "Nora" } }];

export function folderWith(files) {
  const { path, remove } = scratchFolder(files);
  onTestFinished(remove);
  return { path, read: (name) => readFileSync(join(path, name), "utf8") };
}

export const deskFolder = () => folderWith({ "server.mjs": DESK, "books.json": BOOKS });

/** Its two variants differ only by a word that changes no call. */
export const deskLab = (desk = { command: "node", args: ["server.mjs"] }, cases = null, more = {}) => ({
  "lab.lab.yaml": JSON.stringify({
    version: 1,
    cases: "cases.json",
    mcpServers: { desk, ...more },
    defaults: { servers: ["desk", ...Object.keys(more)] },
    variants: [{ name: "a" }, { name: "b", prompt: "b.txt" }],
  }),
  "b.txt": "Be brief.",
  "cases.json": JSON.stringify(cases ?? [{ input: LEND, expect: { calls: ["checkout"], afterwards: IS_LENT } }]),
  "server.mjs": DESK,
  "books.json": BOOKS,
});
