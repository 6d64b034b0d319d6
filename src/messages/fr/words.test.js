import { expect, test } from "vitest";
import { services } from "../../../tests/support/core.js";
import { messagesIn, withEnglish } from "../../../tests/support/english.js";
import { TOOL_TEXT } from "../../core/base/model-text";
import { EXPECT_KEYS, expectedText } from "../../core/checks/expect";
import { blankLab } from "../../core/edits/edit";
import { compatibleInfo } from "../../core/engines/engine-info";
import { sourceOf } from "../../core/files/files";
import { readLab } from "../../core/lab/read-lab";
import { replayTarget, wantedKey } from "../../core/recordings/recording";
import { words as english } from "../english";
import { words as t } from "../french";

test("English is told from French, in a sentence, a label and a code", () => {
  const texts = [english.bench.run, english.problem({ code: "no-cases" }), "fenced-json", "stream-cut", "maxWords 2/3"];
  expect(withEnglish(texts)).toHaveLength(texts.length);
  expect(withEnglish(["Lancez llama-server, puis ouvrez `the lab` dans prompts/first.txt"])).toEqual([]);
});

test("no French message has English in it", () => {
  // That file has the English which it translates.
  const texts = messagesIn("fr").flatMap(({ file, text }) => (file === "stored-text.ts" ? [] : text));
  expect(texts.length).toBeGreaterThan(1000);
  expect(withEnglish(texts)).toEqual([]);
});

test("every check has a French name, and a field keeps its own", () => {
  const keys = EXPECT_KEYS.flatMap((key) => [key, `turn2.${key}`]);
  expect(withEnglish([...keys.map(t.checks.name), ...EXPECT_KEYS.map(t.checkLabel)])).toEqual([]);
  expect(withEnglish(EXPECT_KEYS.flatMap((key) => [t.checkFailure(key), t.checks.mismatch(key, "1", "2")]))).toEqual(
    [],
  );
  expect(["fields.tool", "turn3.fields.a.b", "turn2.number"].map(t.checks.name)).toEqual([
    "tool",
    "a.b (tour 3)",
    "nombre (tour 2)",
  ]);
  expect(expectedText({ args: { a: 1 }, replySchema: {} }, t.checks)).toBe("arguments · schéma du cas");
  const paths = [["input"], ["check.maxWords"], ["expect", "tool"], ["expect", "fields", "tool"], ["number"]];
  expect(paths.map(t.cases.heading)).toEqual(["entrée", "mots, au plus", "appelle d’abord", "tool", "number"]);
});

test("the labels that the core gives to engines are French on screen", () => {
  const { label } = compatibleInfo("localhost:1234", {});
  const source = {
    variant: "a",
    engine: label,
    model: "m",
    date: "2026-03-01T00:10:00Z",
    wanted: wantedKey(null, null),
  };
  const labelOf = (sources) => replayTarget({ id: "", sources, answers: new Map() }, {}, "a").engine.label;
  expect([label, labelOf([source]), labelOf([])].map((engine) => t.run.origin("m", engine))).toEqual([
    "m, via l’API compatible OpenAI de localhost:1234",
    "m, via un enregistrement du 1 mars 2026 (l’API compatible OpenAI de localhost:1234)",
    "m, via un enregistrement",
  ]);
  expect(t.editors.noGrammars(label)).toMatch(/^L’API compatible/);
});

test("Établi's own details are translated, and a script's are not", () => {
  const said = (reason) => t.problem({ code: "script-failed", reason, logs: [] });
  expect(withEnglish([TOOL_TEXT.scriptTimeout, TOOL_TEXT.noDefaultExport].map(said))).toEqual([]);
  expect(said("x is not defined")).toContain("x is not defined");
});

test.each([
  [{ unevaluatedProperties: false }, { a: 1 }, /a.» n’est pas permis/],
  [{ prefixItems: [{}], unevaluatedItems: false }, [1, 2], /trop d’éléments \(1 au plus\)/],
  [{ prefixItems: [{}], items: false }, [1, 2], /trop d’éléments \(1 au plus\)/],
  [{ pattern: "^a$" }, "b", /au motif \^a\$/],
])("a reply that breaks %j is told so in French", async (rules, value, said) => {
  const [error] = await services.validator.validate(
    { $schema: "https://json-schema.org/draft/2020-12/schema", ...rules },
    value,
  );
  expect(t.schemaError(error)).toMatch(said);
});

test("a new lab can start with a French variant", () => {
  const { files, manifest } = blankLab(t.labs.untitled, t.variants.first);
  const [{ spec, problem }] = readLab(sourceOf(files), manifest).variants;
  expect([spec.name, spec.files.prompt, problem]).toEqual(["départ", "prompts/depart.txt", undefined]);
});

test.each([
  ["English", english],
  ["French", t],
])("the list of shortcuts has the letters that Replies takes in %s", (_, { shortcuts, scoring, replies }) => {
  const listed = Object.values(shortcuts.keys).flatMap((keys) => keys.split(", "));
  expect(listed).toEqual(expect.arrayContaining(Object.values({ ...scoring.keys, ...replies.keys })));
});
