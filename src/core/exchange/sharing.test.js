import { deflateSync } from "node:zlib";
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js/lib/zip-core-custom.js";
import { describe, expect, test } from "vitest";
import { filesOf, problemOf, SEEDED, TRIAGE } from "../../../tests/support/core.js";
import { attempt } from "../base/problem";
import { previewRows } from "../sheets/column-preview";
import { checkSizes, sourceOf } from "../files/files";
import { changesFrom, merge } from "../files/merge";
import { readLab } from "../lab/read-lab";
import { labFromLink, labToFragment } from "./link";
import { unpackLabs } from "./unpack";
import { labsFromZip, zipOf as labZip } from "./zip";
import fc from "fast-check";

const MANIFEST = "version: 1\ncases: cases.jsonl\nvariants: [{ name: a, prompt: prompts/a.txt }]\n";
const MEGABYTE = 2 ** 20;

const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("", "\ufeffmarked", "a\r\nb\n", "\0a"));
const anyPath = fc
  .array(fc.constantFrom("prompts", "é è", "日本", "a.b", "__proto__"), { minLength: 1, maxLength: 3 })
  .map((parts) => `${parts.join("/")}.txt`);
// A manifest that is half typed must travel too.
const anyLab = fc
  .tuple(fc.oneof(fc.constant(MANIFEST), anyText), fc.array(fc.tuple(anyPath, anyText)))
  .map(([manifest, files]) => ({ manifest: "x.lab.yaml", files: new Map([["x.lab.yaml", manifest], ...files]) }));

test("lab → zip → lab, where a byte-order mark is no part of a text", () =>
  fc.assert(
    fc.asyncProperty(anyLab, async (lab) => {
      const files = new Map([...lab.files].map(([path, text]) => [path, text.replace(/^\ufeff/, "")]));
      expect(await labsFromZip(await labZip(lab.files))).toEqual([{ ...lab, files }]);
    }),
    { ...SEEDED, numRuns: 60 },
  ));

test("lab → link → lab", () =>
  fc.assert(
    fc.asyncProperty(anyLab, async (lab) => {
      expect(await labFromLink(await labToFragment(lab))).toEqual(lab);
    }),
    SEEDED,
  ));

async function zipOf(files, options) {
  const writer = new ZipWriter(new BlobWriter(), { filenameValidation: "tolerant", ...options });
  for (const [path, text] of Object.entries(files)) await writer.add(path, new TextReader(text));
  return Buffer.from(await (await writer.close()).arrayBuffer());
}
const refusal = (bytes) => problemOf(labsFromZip(new Blob([bytes])));

describe("a zip", () => {
  test("may hold its lab in a folder, among what macOS and git leave there", async () => {
    const files = {
      "w3/x.lab.yaml": MANIFEST,
      "w3/prompts/a.txt": "A",
      "w3/.env": "KEY",
      "__MACOSX/w3/._x.lab.yaml": "?",
      "w3/logo.png": "?",
    };
    expect(await labsFromZip(new Blob([await zipOf(files)]))).toEqual([
      { manifest: "x.lab.yaml", files: filesOf({ "x.lab.yaml": MANIFEST, "prompts/a.txt": "A" }) },
    ]);
  });

  test.each([
    ["path-escapes", { "x.lab.yaml": MANIFEST, "../up.txt": "" }],
    ["path-escapes", { "x.lab.yaml": MANIFEST, "C:\\up.txt": "" }],
    ["newer-version", { "x.lab.yaml": "version: 2\n" }],
    ["no-lab", { "readme.txt": "" }],
    ["file-too-large", { "x.lab.yaml": MANIFEST, "prompts/a.txt": "a".repeat(20 * MEGABYTE + 1) }],
  ])("is refused with %s", async (code, files) => expect(await refusal(await zipOf(files))).toMatchObject({ code }));

  test("that is cut short, has a changed byte or understates a size is refused", async () => {
    const plain = await zipOf({ "x.lab.yaml": MANIFEST, "prompts/a.txt": "Be brief." }, { level: 0 });
    const changed = Buffer.from(plain.toString("latin1").replace("Be brief", "Be grief"), "latin1");
    const lying = await zipOf({ "x.lab.yaml": "#".repeat(MEGABYTE) }, { zip64: false });
    lying.writeUInt32LE(10, lying.indexOf("PK\x01\x02") + 24);
    expect(await refusal(plain)).toBe(null);
    for (const bytes of [plain.subarray(0, -30), changed, lying, Buffer.from("<html>")])
      expect(await refusal(bytes)).toMatchObject({ code: "bad-zip" });
  });
});

describe("a link", () => {
  const linkOf = (value) =>
    `#lab=1.${deflateSync(typeof value === "string" ? value : JSON.stringify(value)).toString("base64url")}`;
  const good = linkOf(["x.lab.yaml", [["x.lab.yaml", MANIFEST]]]);

  test.each([
    ["bad-link", good.slice(0, -9)],
    ["bad-link", linkOf(["x.lab.yaml", []])],
    ["bad-link", "#lab=hello"],
    ["newer-version", good.replace("=1.", "=2.")],
    ["newer-version", linkOf(["x.lab.yaml", [["x.lab.yaml", "version: 2"]]])],
    ["path-escapes", linkOf(["x.lab.yaml", [["../x", ""]]])],
    ["lab-too-large", linkOf(" ".repeat(51 * MEGABYTE))],
  ])("is refused with %s %#", async (code, link) => expect(await problemOf(labFromLink(link))).toMatchObject({ code }));

  test("is not made of a lab that is too large for one", async () => {
    const noise = fc.sample(fc.uuid(), { ...SEEDED, numRuns: 4000 }).join();
    expect(await problemOf(labToFragment({ manifest: "x", files: filesOf({ x: noise }) }))).toMatchObject({
      code: "link-too-long",
    });
  });
});

test("a course folder gives a lab for each cases file, and only what they refer to is read", async () => {
  const read = [];
  const files = {
    "bench/triage.jsonl": '{"message": "a", "history": "long.json"}',
    "bench/tools.csv": "question,tool\n",
    "bench/report.json": '{"version": 1, "variants": []}',
    "long.json": "[]",
    "prompts/triage-fewshot.txt": "",
    "prompts/triage.txt": "",
    "prompts/triaged.txt": "",
    "schemas/triage.json": "{}",
    "tools/tools.yaml": "- { name: a, run: tools/a.js }",
    "tools/a.js": "",
    "AGENTS.md": "",
    "main.py": "",
    ".env": "",
    "node_modules/x/bench/y.csv": "",
  };
  const packed = Object.entries(files).map(([path, text]) => ({
    path: `course/${path}`,
    size: text.length,
    read: async () => read.push(path) && Buffer.from(text),
  }));
  const labs = await unpackLabs(packed, false);
  expect(labs.map((lab) => [...lab.files.keys()].sort((a, b) => a.localeCompare(b)))).toEqual([
    ["AGENTS.md", "bench/tools.csv", "tools.lab.yaml", "tools/a.js", "tools/tools.yaml"],
    [
      "AGENTS.md",
      "bench/triage.jsonl",
      "long.json",
      "prompts/triage-fewshot.txt",
      "prompts/triage.txt",
      "schemas/triage.json",
      "triage.lab.yaml",
    ],
  ]);
  expect(Object.keys(files).filter((path) => !read.includes(path))).toEqual([
    "prompts/triaged.txt",
    "main.py",
    ".env",
    "node_modules/x/bench/y.csv",
  ]);
});

test("sizes are counted in bytes, for each file and for the lab", () => {
  const sizeProblem = (...texts) => attempt(() => checkSizes(new Map(texts.entries()))).problem?.code;
  const big = "a".repeat(18 * MEGABYTE);
  expect([sizeProblem(big, big), sizeProblem(big, big, big), sizeProblem("é".repeat(11 * MEGABYTE))]).toEqual([
    undefined,
    "lab-too-large",
    "file-too-large",
  ]);
});

test("a merge keeps every text that either side wrote", () => {
  const files = fc
    .dictionary(fc.constantFrom("a", "b", "c"), fc.constantFrom("1", "2", "3"))
    .map((each) => new Map(Object.entries(each)));
  fc.assert(
    fc.property(files, files, files, (base, ours, theirs) => {
      const { files: merged, conflicts } = merge(theirs, changesFrom([base], ours));
      for (const path of "abc") {
        const [old, mine, other] = [base, ours, theirs].map((side) => side.get(path));
        const clash = mine !== old && other !== old && mine !== other;
        expect(merged.get(path)).toBe(mine === old || clash ? other : mine);
        const copy = conflicts.find((conflict) => conflict.path === path)?.copy;
        expect(merged.get(copy)).toBe(clash ? mine : undefined);
      }
    }),
    SEEDED,
  );
});

test.each([
  ['Catégorie\tEntrée\r\nOutage\t"Two\nlines"\r\n', true, ["category", "input"], ["Outage", "Two\nlines"]],
  [
    '1\tOutage\tIt is down\n2\taccess\t"Locked" out\n',
    false,
    ["", "category", "input"],
    ["2", "access", '"Locked" out'],
  ],
  ["Down, again\nNo mail, at all\n", false, ["input"], ["No mail, at all"]],
  ["message,category\na,outage\n", true, ["input", "category"], ["a", "outage"]],
  ['{"vars": {"question": "a"}, "expected": {"tool": null}}', true, ["input", "tool"], ["a", "none"]],
])("pasted rows are previewed with a guess at their columns %#", (text, hasHeader, roles, lastRow) => {
  const files = { "x.lab.yaml": "version: 1\nvariants: [{ name: a, schema: s.json }]", "s.json": TRIAGE };
  const preview = previewRows(readLab(sourceOf(filesOf(files)), "x.lab.yaml"), "", text);
  expect([preview.roles, preview.hasHeader, preview.rows.at(-1)]).toEqual([roles, hasHeader, lastRow]);
});
