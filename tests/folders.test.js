import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, scratchFolder } from "./support/command.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** The files that the project's own lint settings refuse, among these. */
function refusedAmong(sources) {
  const { path, remove } = scratchFolder({
    ...Object.fromEntries(Object.entries(sources).map(([file, text]) => [`src/${file}`, text])),
    ".oxlintrc.json": { ...JSON.parse(read(".oxlintrc.json")), options: {} },
    "package.json": { type: "module" },
    "scripts/folder-order.js": read("scripts/folder-order.js"),
  });
  onTestFinished(remove);
  const oxlint = join(ROOT, "node_modules/oxlint/bin/oxlint");
  const { stdout } = spawnSync(process.execPath, [oxlint, "--format", "json", "src"], { cwd: path, encoding: "utf8" });
  return new Set(JSON.parse(stdout).diagnostics.map(({ filename }) => filename.slice("src/".length)));
}

const importing = (path) => `import { value } from "${path}";\nexport const copy = value;`;

test("lint refuses an import that goes the wrong way, however it is written", () => {
  const allowed = {
    "core/run/down.ts": importing("../base/json"),
    "core/run/subfolder.ts": importing("./findings/calls"),
    "app/panels/run/own.ts": importing("./Lane"),
    "app/shell/panel.ts": importing("../panels/run/Lane"),
  };
  const refused = {
    "core/base/static.ts": importing("../run/loop"),
    "core/base/type.ts": 'import type { Hooks } from "../run/loop";\nexport type Copy = Hooks;',
    "core/base/inline-type.ts": 'export type Copy = import("../run/loop").Hooks;',
    "core/base/dynamic.ts": 'export const load = () => import("../run/loop");',
    "core/base/template.ts": "export const load = (name: string) => import(`../run/${name}.ts`);",
    "core/base/named.ts": 'export { runLoop } from "../run/loop";',
    "core/base/all.ts": 'export * from "../run/loop";',
    "core/run/findings/parent.ts": importing("../loop"),
    "core/unlisted/file.ts": "export const value = 1;",
    "core/export/wording.ts": importing("../../messages/english"),
    "core/base/node.ts": importing("node:fs"),
    "core/base/dom.ts": "export const title = document.title;",
    "node/page.ts": importing("../app/state/words"),
    "app/shell/node.ts": importing("../../node/host/folder"),
    "app/state/react.ts": importing("react"),
    "app/panels/run/other.ts": importing("../bench/Grid"),
    "app/panels/bench/other.ts": importing("../run/Lane"),
  };
  expect(refusedAmong({ ...allowed, ...refused })).toEqual(new Set(Object.keys(refused)));
});

test("no folder has more than 25 source files", () => {
  const folders = readdirSync(join(ROOT, "src"), { recursive: true, withFileTypes: true })
    .filter(({ name }) => /(?<!\.test)\.(tsx?|js)$/.test(name))
    .map(({ parentPath }) => parentPath);
  expect(folders).toContain(join(ROOT, "src/core/base"));
  expect([...new Set(folders)].filter((folder) => folders.filter((each) => each === folder).length > 25)).toEqual([]);
});
