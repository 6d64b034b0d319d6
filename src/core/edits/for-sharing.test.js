import fc from "fast-check";
import { expect, test } from "vitest";
import { filesOf, never, SEEDED, toReply, variant } from "../../../tests/support/core.js";
import { toMarkdown } from "../../messages/documents/report";
import { trustSheet } from "../../messages/documents/servers";
import { words } from "../../messages/english";
import { forSharingWithRecording, withRecorded } from "../bench/kept-recording";
import { serverEntries, serverVariables } from "../export/servers";
import { manifestOf, manifestText } from "../lab/lab-files";
import { variablesOf } from "../lab/server-config";
import { parseRecording } from "../recordings/read-recording";
import { neutralRequest, replayTarget } from "../recordings/recording";
import { chatRequest } from "../run/request";
import { filesWithHomes, forSharing, outsideServers, withoutHomes } from "./for-sharing";

const labWith = (server, more) => ({
  manifest: "x.lab.yaml",
  files: filesOf({
    "x.lab.yaml": `version: 1\nmcpServers:\n  desk: ${server}\nvariants: [{ name: a, servers: [desk] }]\n`,
    ...more,
  }),
});
const DESK = labWith(
  `{ command: /home/ada/bin/uv, args: [/home/ada/desk.py], env: { API_KEY: hush } } # See /Users/ada.`,
);

test.each([
  ["--db=/Users/ada/a.db", "--db=${HOME}/a.db"],
  ["sqlite:////root/a.db", "sqlite:///${HOME}/a.db"],
  ["/home/ada/bin:/home/ada/.local:/home/bob", "${HOME}/bin:${HOME}/.local:${HOME_2}"],
  ["C:\\Users\\Ada Lovelace\\desk.py", "${USERPROFILE}\\desk.py"],
  ['{"db": "c:\\\\users\\\\o\'neil\\\\a"}', '{"db": "${USERPROFILE}\\\\a"}'],
  ["/mnt/c/Users/zoé/a", "${HOME}/a"],
  ["${DB:-/home/ada/a.db}", "${DB}"],
  ...["https://a.example/home/ada", "data/root", "./home/ada", "/rootfs", "/Users/Shared/a", "${DB:-a.db}"].map(
    (same) => [same, same],
  ),
])("%s is shared as %s", (text, shared) => expect(withoutHomes(text)).toBe(shared));

test("a path is the same once its home folder is put back", () => {
  const part = fc.stringMatching(/^[a-z][a-z0-9_]{0,7}$/);
  const homes = fc.constantFrom("/home/", "/Users/", "C:\\Users\\", "D:/Users/");
  fc.assert(
    fc.property(fc.constantFrom("", "--db=", "file://", "-I"), homes, part, part, (lead, start, name, file) => {
      const shared = withoutHomes(`${lead}${start}${name}/${file}`);
      expect(shared.replace(/\$\{(HOME|USERPROFILE)\}/, "~")).toBe(`${lead}~/${file}`);
    }),
    SEEDED,
  );
});

test("the receiver is asked for a home folder, as for a key", () => {
  const shared = forSharing(DESK);
  expect(manifestText(shared)).not.toMatch(/ada|hush/);
  expect(variablesOf(manifestOf(shared).servers.desk).map(({ name }) => name)).toEqual(["HOME", "API_KEY"]);
  expect(forSharing(shared)).toBe(shared);
});

test("a reset gives away neither", () => {
  const lab = labWith("{ url: http://a.example, reset: [{ command: /home/ada/wipe, args: [--token, hush] }] }");
  expect(manifestOf(forSharing(lab)).servers.desk.reset).toEqual([
    { command: "${HOME}/wipe", args: ["--token", "${TOKEN}"] },
  ]);
});

test("nor do a program, a trust sheet and a report", () => {
  const {
    variants: [spec],
    servers,
  } = manifestOf(DESK);
  const texts = [
    JSON.stringify(serverEntries(spec, ["etabli"])),
    trustSheet("desk", servers.desk, {}, words),
    toMarkdown({ ...DESK, time: 0, note: "" }, { title: "x", floor: null, variants: [] }, words),
  ];
  for (const text of texts) expect(text).toMatch(/^(?![^]*(\bada\b|hush))[^]*\$\{HOME\}\/desk\.py/);
  expect(serverVariables(spec).map(({ name }) => name)).toContain("HOME");
});

test("a recording plays without the home folder of a tool's result, and one in a reply is pointed out", async () => {
  const messages = [{ role: "tool", name: "where", content: "In\n/home/ada/a.db" }];
  const { settings } = variant();
  const request = chatRequest(variant(), "m", messages, "step");
  const wanted = { ...settings, model: "m" };
  const source = { variant: "a", engine: "e", model: "m", date: "2027", repeat: 1 };
  const shared = (content) =>
    forSharingWithRecording(
      withRecorded(DESK, [{ ...source, request: neutralRequest(request, wanted), reply: toReply({ content }) }]),
    );
  const lab = shared("Found.");
  expect([...lab.files.values()].join()).not.toContain("/ada");
  const { engine } = replayTarget(parseRecording("r.json", lab.files.get("recording.json")), wanted, "a");
  expect(await engine.chat(request, { signal: never })).toMatchObject({ content: "Found." });
  expect([lab, shared("In /home/ada.")].map(filesWithHomes)).toEqual([[], ["recording.json"]]);
});

test.each([
  ["{ command: node, args: [s.mjs] }", []],
  ["{ command: etabli, args: [notes-server], env: { NOTES_DIR: notes } }", []],
  ["{ command: node, args: [s.mjs, --db=/srv/a.db] }", ["desk"]],
  ['{ command: node, args: [s.mjs], env: { DB: "${HOME}/a.db" } }', ["desk"]],
  ["{ command: uvx, args: [desk] }", ["desk"]],
  ["{ url: http://a.example }", ["desk"]],
])("of %s, %j is outside the lab", (server, names) =>
  expect(outsideServers(labWith(server, { "s.mjs": "" }))).toEqual(names),
);
