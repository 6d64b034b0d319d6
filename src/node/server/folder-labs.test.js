import { chmodSync, existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { etabli, scratchFolder, servePage } from "../../../tests/support/command.js";
import { problemOf } from "../../../tests/support/core.js";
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
  async function read() {
    const lab = await labs.read(id);
    return { ...lab, files: new Map(lab.files) };
  }
  async function edit(change, seen) {
    const before = seen ?? (await read());
    return labs.write(id, changesFrom([before.files], change(before).files));
  }
  const at = (path) => join(folder.path, path);
  return { labs, id, read, edit, at, stamp: () => labs.list(id).stamp };
}

test("an edited file becomes UTF-8 and keeps its permissions, and nothing else is written", async () => {
  const { edit, at } = open();
  await edit((lab) => withFile(lab, "prompts/triage-fr.txt", "Rangez."));
  expect(readFileSync(at("prompts/triage.txt"))).toEqual(COURSE["prompts/triage.txt"]);
  chmodSync(at("prompts/triage.txt"), 0o640);
  expect(await edit((lab) => withFile(lab, "prompts/triage.txt", "Rangé.\r\n"))).toBe(true);
  expect(readFileSync(at("prompts/triage.txt"))).toEqual(Buffer.from("Rangé.\r\n"));
  expect(statSync(at("prompts/triage.txt")).mode & 0o777).toBe(0o640);
  expect(readdirSync(at(""), { recursive: true })).toHaveLength(Object.keys(COURSE).length + 2);
});

test("a manifest is written only while a setting needs one, and the command line then uses it", async () => {
  const { edit, at, read } = open();
  await edit((lab) => addVariant(lab, "triage", "triage-new", false).lab);
  expect([existsSync(at("prompts/triage-new.txt")), existsSync(at("triage.lab.yaml"))]).toEqual([true, false]);
  await edit((lab) => setVariantKey(lab, "triage", "instructions", "AGENTS.md"));
  expect((await read()).files.get("AGENTS.md")).toBe("Rules.");
  await edit((lab) => setVariantKey(lab, "triage", "constrain", true));
  expect((await etabli(["lint", at("bench/triage.jsonl")])).stdout).toMatch(
    /triage\.lab\.yaml:\d+: `constrain` needs a schema/,
  );
  await edit((lab) => removeVariant(lab, "triage"));
  expect([existsSync(at("triage.lab.yaml")), existsSync(at("AGENTS.md"))]).toEqual([false, true]);
  await edit((lab) => withFile(lab, lab.manifest, `# Mine.\n${lab.files.get(lab.manifest)}`));
  expect(readFileSync(at("triage.lab.yaml"), "utf8")).toMatch(/^# Mine/);
});

test("a file of another lab is neither taken for a new one nor deleted", async () => {
  const { edit, at } = open({ ...COURSE, "bench/triage-fr.jsonl": "" }, 1);
  await edit((lab) => addVariant(lab, "triage", "other", true).lab);
  await edit((lab) => removeVariant(lab, "triage-fr"));
  expect(readFileSync(at("prompts/other.txt"), "utf8")).toBe("Another lab's.");
  expect(readdirSync(at("prompts"))).toEqual(["other-2.txt", "other.txt", "triage-fr.txt", "triage.txt"]);
});

test("a change on disk shows in the stamp, and a write over it is refused whole", async () => {
  const { edit, at, read, stamp } = open();
  const before = await read();
  const stamps = [stamp(), stamp()];
  writeFileSync(at("prompts/triage-fr.txt"), "Theirs");
  stamps.push(stamp());
  writeFileSync(at("prompts/triage-new.txt"), "");
  expect(new Set([...stamps, stamp()]).size).toBe(3);
  expect(
    await edit((lab) => withFile(withFile(lab, "prompts/triage.txt", "A"), "prompts/triage-fr.txt", "B"), before),
  ).toBe(false);
  const { files } = await read();
  expect(["triage", "triage-fr"].map((name) => files.get(`prompts/${name}.txt`))).toEqual(["Trié.\r\n", "Theirs"]);
});

test("hidden files and what is outside are neither read nor written, through links either", async () => {
  const outside = scratchFolder({ "secret.txt": "Secret" });
  onTestFinished(outside.remove);
  const { edit, at, read } = open();
  symlinkSync(join(outside.path, "secret.txt"), at("prompts/triage-out.txt"));
  symlinkSync(at(".env"), at("prompts/triage-env.txt"));
  symlinkSync(outside.path, at("linked"));
  expect([...(await read()).files.values()].join()).not.toMatch(/Secret|KEY/);
  expect((await read()).problems.map(({ code }) => code)).toEqual(["path-private", "path-escapes"]);
  const paths = ["../x", "linked/new/x", "prompts/triage-out.txt", ".env", ".git/config", "node_modules/x"];
  expect(
    await Promise.all(paths.map(async (path) => (await problemOf(edit((lab) => withFile(lab, path, "x")))).code)),
  ).toEqual([...Array(3).fill("path-escapes"), ...Array(3).fill("path-private")]);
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

test("a file that is deleted and brought back, or renamed, keeps its text and permissions", async () => {
  const { edit, at } = open();
  chmodSync(at("prompts/triage.txt"), 0o640);
  await edit((lab) => withFile(lab, "prompts/triage.txt", null));
  await edit((lab) => withFile(lab, "prompts/triage.txt", "Trié.\r\n"));
  // A second name for the same file, as another letter case is on Windows and macOS.
  symlinkSync(at("prompts"), at("Same"));
  await edit((lab) => renameFile(lab, "prompts/triage.txt", "prompts/sorted.txt"));
  await edit((lab) => renameFile(lab, "prompts/sorted.txt", "Same/sorted.txt"));
  expect(readFileSync(at("prompts/sorted.txt"), "utf8")).toBe("Trié.\r\n");
  expect(statSync(at("prompts/sorted.txt")).mode & 0o777).toBe(0o640);
});

test("a write that fails half way does not conflict with itself when it is tried again", async () => {
  const { edit, read } = open();
  const before = await read();
  const typed = (text) => (lab) => withFile(lab, "prompts/triage.txt", text);
  expect((await problemOf(edit((lab) => withFile(typed("A")(lab), "AGENTS.md/x", ""), before))).code).toBe(
    "file-unwritable",
  );
  expect(await edit(typed("AB"), before)).toBe(true);
});

test("files that a half-typed manifest named in passing leave the lab again", async () => {
  const { edit, read } = open();
  const before = await read();
  const withNotes = (line) => (lab) => withFile(lab, lab.manifest, before.files.get(lab.manifest) + line);
  await edit(withNotes("notes: ."));
  expect((await read()).files.has("prompts/other.txt")).toBe(true);
  await edit(withNotes(""));
  expect((await read()).files).toEqual(before.files);
});

test("a skill that is renamed takes along the files that the page never loads, and brings them back", async () => {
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
    await edit((lab) => renameFile(lab, `skills/${from}/SKILL.md`, `skills/${to}/SKILL.md`));
    expect(readFileSync(at(`skills/${to}/assets/form.png`))).toEqual(picture);
    expect(existsSync(at(`skills/${from}/assets/form.png`))).toBe(false);
  }
});

test("a workbook is read again when it changes, by two requests at once too", async () => {
  const workbook = readFileSync(new URL("../../../tests/fixtures/cases.xlsx", import.meta.url));
  const { read, at } = open({ "bench/bills.xlsx": workbook });
  for (const { files } of await Promise.all([read(), read()])) expect(files.get("bench/bills.xlsx")).toContain("Café");
  writeFileSync(at("bench/bills.xlsx"), "damaged");
  expect((await read()).problems).toEqual([{ code: "bad-workbook", path: "bench/bills.xlsx" }]);
});
