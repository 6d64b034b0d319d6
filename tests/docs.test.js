import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { GENERATED, PAGES, TABLES, withFreshTables } from "../scripts/doc-tables.js";
import { filesUnder } from "../scripts/shipped-files.ts";

const read = (path) => readFileSync(path, "utf8");
const withoutCodeBlocks = (path) => read(path).replace(/^ *(`{3,}).*?^ *\1/gms, "");

/** As GitHub makes them. */
const anchorsOf = (path) =>
  [...withoutCodeBlocks(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

/** An `address` starts at the repository's root. */
function leadsSomewhere(address) {
  const [path, anchor] = address.split("#");
  return existsSync(path) && (anchor === undefined || anchorsOf(path).includes(anchor));
}

test.each(PAGES.filter((page) => read(page).match(GENERATED)))(
  "the generated tables of %s are up to date (else: npm run docs)",
  { timeout: 120_000 },
  async (page) => expect(read(page)).toBe(await withFreshTables(read(page))),
);

test("each generated table is on one page", () => {
  const names = PAGES.flatMap((page) => [...read(page).matchAll(GENERATED)].map(([, name]) => name));
  expect(names.toSorted()).toEqual(Object.keys(TABLES).toSorted());
});

test("every relative link in the manual leads to a file, and to a heading in it", () => {
  const links = [...PAGES, "README.md", "CHANGELOG.md", "AGENTS.md", "SKILL.md"].flatMap((page) => {
    const prose = withoutCodeBlocks(page).replace(/`.*?`/g, "");
    return [...prose.matchAll(/\]\((?!https?:)(.*?)\)/g)].map(([, link]) => ({
      page,
      address: link.startsWith("#") ? page + link : join(dirname(page), link),
    }));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter(({ address }) => !leadsSomewhere(address))).toEqual([]);
});

test("the README leads to every page", () =>
  expect(PAGES.filter((page) => !read("README.md").includes(`](${page}`))).toEqual([]));

test("every page of the manual that the product or a shipped lab names exists", () => {
  const files = ["src", "bench", "starters"].flatMap((folder) => filesUnder(folder).map((path) => join(folder, path)));
  const named = files
    .filter((file) => !file.endsWith(".test.js"))
    .flatMap((file) =>
      (read(file).match(/\bdocs\/[\w.-]+\.md(#[\w-]+)?/g) ?? []).map((address) => ({ file, address })),
    );
  expect(named.filter(({ address }) => !leadsSomewhere(address))).toEqual([]);
});
