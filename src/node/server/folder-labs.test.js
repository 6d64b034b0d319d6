import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder, servePage } from "../../../tests/support/command.js";
import { attempt } from "../../core/base/problem";
import { addVariant, setVariantKey, withFile } from "../../core/edits/edit";
import { removeVariant, renameFile } from "../../core/edits/references";
import { changesFrom } from "../../core/files/merge";
import { FolderLabs } from "./folder-labs";

const COURSE = {
  "bench/triage.jsonl": '{"message": "a", "contains": "b"}\n',
  "prompts/triage.txt": Buffer.from("\ufeffTrié.\r\n", "utf16le"),
  "prompts/triage-fr.txt": "Triez.",
  "prompts/other.txt": "Another lab's.",
  "AGENTS.md": "Rules.",
  ".env": "KEY=1",
};

function open(files = COURSE, index = 0) {
  const folder = scratchFolder(files);
  onTestFinished(folder.remove);
  const labs = new FolderLabs(folder.path);
  const { id } = labs.labs()[index];
  function read() {
    const lab = labs.read(id);
    return { ...lab, files: new Map(lab.files) };
  }
  const edit = (change, before = read()) => labs.write(id, changesFrom([before.files], change(before).files));
  const at = (path) => join(folder.path, path);
  return { labs, id, read, edit, at, stamp: () => labs.list(id).stamp };
}

test("an edit keeps the file's encoding and permissions, and writes nothing else", () => {
  const { edit, at } = open();
  chmodSync(at("prompts/triage.txt"), 0o640);
  expect(edit((lab) => withFile(lab, "prompts/triage.txt", "Rangé.\r\n"))).toBe(true);
  expect(readFileSync(at("prompts/triage.txt"))).toEqual(Buffer.from("\ufeffRangé.\r\n", "utf16le"));
  expect(statSync(at("prompts/triage.txt")).mode & 0o777).toBe(0o640);
  expect(readdirSync(at(""), { recursive: true })).toHaveLength(Object.keys(COURSE).length + 2);
});

test("a manifest is written only while a setting needs one, and the command line then uses it", async () => {
  const { edit, at, read } = open();
  edit((lab) => addVariant(lab, "triage", "triage-new", false).lab);
  expect([existsSync(at("prompts/triage-new.txt")), existsSync(at("triage.lab.yaml"))]).toEqual([true, false]);
  edit((lab) => setVariantKey(lab, "triage", "instructions", "AGENTS.md"));
  expect(read().files.get("AGENTS.md")).toBe("Rules.");
  edit((lab) => setVariantKey(lab, "triage", "constrain", true));
  expect((await etabli(["lint", at("bench/triage.jsonl")])).stdout).toMatch(
    /triage\.lab\.yaml:\d+: `constrain` needs a schema/,
  );
  edit((lab) => removeVariant(lab, "triage"));
  expect([existsSync(at("triage.lab.yaml")), existsSync(at("AGENTS.md"))]).toEqual([false, true]);
  edit((lab) => withFile(lab, lab.manifest, `# Mine.\n${lab.files.get(lab.manifest)}`));
  expect(readFileSync(at("triage.lab.yaml"), "utf8")).toMatch(/^# Mine/);
});

test("a file of another lab is neither taken for a new one nor deleted", () => {
  const { edit, at } = open({ ...COURSE, "bench/triage-fr.jsonl": "" }, 1);
  edit((lab) => addVariant(lab, "triage", "other", true).lab);
  edit((lab) => removeVariant(lab, "triage-fr"));
  expect(readFileSync(at("prompts/other.txt"), "utf8")).toBe("Another lab's.");
  expect(readdirSync(at("prompts"))).toEqual(["other-2.txt", "other.txt", "triage-fr.txt", "triage.txt"]);
});

test("a change on disk shows in the stamp, and a write over it is refused whole", () => {
  const { edit, at, read, stamp } = open();
  const before = read();
  const stamps = [stamp(), stamp()];
  writeFileSync(at("prompts/triage-fr.txt"), "Theirs");
  stamps.push(stamp());
  writeFileSync(at("prompts/triage-new.txt"), "");
  expect(new Set([...stamps, stamp()]).size).toBe(3);
  expect(edit((lab) => withFile(withFile(lab, "prompts/triage.txt", "A"), "prompts/triage-fr.txt", "B"), before)).toBe(
    false,
  );
  expect(["triage", "triage-fr"].map((name) => read().files.get(`prompts/${name}.txt`))).toEqual([
    "Trié.\r\n",
    "Theirs",
  ]);
});

test("hidden files and what is outside are neither read nor written, through links either", () => {
  const outside = scratchFolder({ "secret.txt": "Secret" });
  onTestFinished(outside.remove);
  const { edit, at, read } = open();
  symlinkSync(join(outside.path, "secret.txt"), at("prompts/triage-out.txt"));
  symlinkSync(at(".env"), at("prompts/triage-env.txt"));
  symlinkSync(outside.path, at("linked"));
  expect([...read().files.values()].join()).not.toMatch(/Secret|KEY/);
  expect(read().problems.map(({ code }) => code)).toEqual(["path-private", "path-escapes"]);
  const paths = ["../x", "linked/new/x", "prompts/triage-out.txt", ".env", ".git/config", "node_modules/x"];
  expect(paths.map((path) => attempt(() => edit((lab) => withFile(lab, path, "x"))).problem?.code)).toEqual([
    ...Array(3).fill("path-escapes"),
    ...Array(3).fill("path-private"),
  ]);
  expect(readdirSync(outside.path)).toEqual(["secret.txt"]);
});

test("only the served page may ask for the folder", async () => {
  const server = await servePage(open().at(""));
  onTestFinished(server.close);
  const status = (headers) =>
    new Promise((resolve) =>
      get(`${server.root}api/labs`, { headers }, (response) => resolve(response.resume().statusCode)),
    );
  const own = { "x-etabli-proof": await server.proof() };
  const callers = [
    own,
    {},
    { "x-etabli-proof": "0".repeat(64) },
    { ...own, origin: "http://localhost:1" },
    { ...own, host: "other.test" },
  ];
  expect(await Promise.all(callers.map(status))).toEqual([200, 403, 403, 403, 403]);
});

test("a folder that does not exist is a usage error", async () =>
  expect(await etabli(["bnech"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("neither a folder nor a command"),
  }));

test("a file that is deleted and brought back, or renamed, is as it was", () => {
  const { edit, at } = open();
  edit((lab) => withFile(lab, "prompts/triage.txt", null));
  edit((lab) => withFile(lab, "prompts/triage.txt", "Trié.\r\n"));
  // A second name for the same file, as another letter case is on Windows and macOS.
  symlinkSync(at("prompts"), at("Same"));
  edit((lab) => renameFile(lab, "prompts/triage.txt", "prompts/sorted.txt"));
  edit((lab) => renameFile(lab, "prompts/sorted.txt", "Same/sorted.txt"));
  expect(readFileSync(at("prompts/sorted.txt"))).toEqual(COURSE["prompts/triage.txt"]);
});

test("a write that fails half way does not conflict with itself when it is tried again", () => {
  const { edit, read } = open();
  const before = read();
  const typed = (text) => (lab) => withFile(lab, "prompts/triage.txt", text);
  expect(attempt(() => edit((lab) => withFile(typed("A")(lab), "AGENTS.md/x", ""), before)).problem.code).toBe(
    "file-unwritable",
  );
  expect(edit(typed("AB"), before)).toBe(true);
});

test("files that a half-typed manifest named in passing leave the lab again", () => {
  const { edit, read } = open();
  const before = read();
  const withNotes = (line) => (lab) => withFile(lab, lab.manifest, before.files.get(lab.manifest) + line);
  edit(withNotes("notes: ."));
  expect(read().files.has("prompts/other.txt")).toBe(true);
  edit(withNotes(""));
  expect(read().files).toEqual(before.files);
});

test("a skill that is renamed takes along the files that the page never loads, and brings them back", () => {
  const picture = Buffer.of(0x89, 0x50, 0, 1);
  const { edit, at } = open({
    "x.lab.yaml": "version: 1\nvariants: [{ name: a, skills: skills }]\n",
    "skills/refund/SKILL.md": "---\nname: refund\ndescription: Gives money back.\n---\nGo.",
    "skills/refund/assets/form.png": picture,
  });
  for (const [from, to] of [
    ["refund", "repay"],
    ["repay", "refund"],
  ]) {
    edit((lab) => renameFile(lab, `skills/${from}/SKILL.md`, `skills/${to}/SKILL.md`));
    expect(readFileSync(at(`skills/${to}/assets/form.png`))).toEqual(picture);
    expect(existsSync(at(`skills/${from}/assets/form.png`))).toBe(false);
  }
});
