import { expect, test } from "vitest";
import { calls, says } from "../support/mock-engine.js";
import { openTab } from "../support/session.js";
import { withRecorded } from "../../src/core/bench/kept-recording";
import { exampleOf, expectingReply } from "../../src/core/drafts/review";
import { caseDraft, withCaseDraft } from "../../src/core/edits/case-draft";
import { renameFile } from "../../src/core/edits/references";
import { parseRecording } from "../../src/core/recordings/read-recording";
import { failureGroups } from "../../src/core/report/causes";
import { seenCases } from "../../src/core/run/conversation";
import { words } from "../../src/messages/english";
import { causeText, verdictSentence } from "../../src/messages/verdict";

const lab = (cases, name = "c.jsonl", variant = "") => ({
  "lab.lab.yaml": `version: 1\ncases: ${name}\nvariants: [{ name: a${variant} }]\n`,
  [name]: cases,
  "t.yaml": "- { name: add, result: '3' }\n- { name: count, result: '1' }",
});

async function benched(files, reply) {
  const tab = await openTab(files, { reply });
  await tab.session.startBench();
  const results = async () => (await tab.standings()).a.results;
  return { tab, results, view: () => tab.session.lab.view() };
}

test.each([
  [
    "a field in a table",
    lab("input,size,colour\nOne,big,red\n,,\nTwo,small,red\n", "c.csv"),
    says({ size: "big", colour: "red" }),
  ],
  [
    "a list on one line",
    lab(
      '[{"input":"One","equals":"No"},{"input":"Two","equals":"Yes"}]'.replaceAll('"equals":', '"check.equals":'),
      "c.json",
    ),
    says("No"),
  ],
  ["a number", lab('{"input":"One","expect":{"number":7}}\n{"input":"Two","expect":{"number":3}}\n'), says("It is 7.")],
  [
    "a tool",
    lab(
      '{"input":"One","expect":{"tool":"add"}}\n{"input":"Two","expect":{"tool":"count"}}\n',
      "c.jsonl",
      ", tools: t.yaml",
    ),
    calls("add", {}),
  ],
])("taking the model's answer for %s makes that case pass, and changes no other", async (_, files, reply) => {
  const { tab, results, view } = await benched(files, () => reply);
  expect((await results()).map(({ outcome }) => outcome)).toEqual(["pass", "wrong"]);
  const [{ hash }, { row }] = view().cases.cases;
  const corrected = expectingReply(caseDraft(view(), row), (await results())[1]);
  tab.session.lab.edit((files, now) => withCaseDraft(files, now, row, corrected));
  await tab.session.results.rescore();
  expect((await results()).map(({ outcome }) => outcome)).toEqual(["pass", "pass"]);
  expect([view().cases.cases[0].hash, tab.engine.requests.length]).toEqual([hash, 2]);
});

test("a rule is never rewritten to fit a reply", async () => {
  const { results, view } = await benched(lab('{"input":"One","expect":{"equals":"Yes","maxWords":1}}\n'), () =>
    says("Oh no"),
  );
  expect(expectingReply(caseDraft(view(), 0), (await results())[0])).toBeNull();
});

test("an example made of a failure has the expected answer, and its case counts as seen", async () => {
  const { tab, results, view } = await benched(lab("input,size\nOne,small\nTwo,big\n", "c.csv"), () =>
    says({ size: "big", why: "So." }),
  );
  const [first] = view().cases.cases;
  const example = exampleOf(view().variants[0].read.variant, first, (await results())[0], []);
  expect(example).toEqual([
    { role: "user", content: "One" },
    { role: "assistant", content: '{"size":"small","why":"So."}' },
  ]);
  tab.session.variants.change("a", { type: "file", key: "examples", text: JSON.stringify(example) });
  expect([...seenCases(view().variants[0].read.variant, view().cases.cases)]).toEqual([first.id]);
});

test("failures are grouped by cause, and an invalid reply is not blamed on its fields", async () => {
  const replies = {
    One: "```json\n{}\n```",
    Two: { size: "big", colour: "blue" },
    Three: { size: "big", colour: "red" },
  };
  const cases = "input,size,colour\nOne,small,red\nTwo,small,red\nThree,small,red\n";
  const { results } = await benched(lab(cases, "c.csv"), ({ messages }) => says(replies[messages.at(-1).content]));
  expect(failureGroups(await results()).map(({ cause, cases }) => [causeText(cause, words), cases.length])).toEqual([
    ["wrong size", 2],
    ["code fence around the JSON", 1],
    ["wrong colour", 1],
  ]);
});

test("the verdict claims a difference only where the test finds one, and never from stale scores", async () => {
  const files = (count) => ({
    "lab.lab.yaml": "version: 1\ncases: c.csv\nvariants: [{ name: a }, { name: b, prompt: p.txt }]\n",
    "c.csv": `input,check.equals\n${Array.from({ length: count }, (_, index) => `Case ${index},Yes\n`).join("")}`,
    "p.txt": "Say yes.",
  });
  const reply = ({ messages }) => says(messages.length > 1 ? "Yes" : "No");
  async function verdict(tab, baseline = null) {
    tab.session.results.setBaseline(baseline);
    return verdictSentence((await tab.bench()).report.variants, words).join(" ");
  }
  expect(await verdict((await benched(files(3), reply)).tab)).toBe(
    "Too few cases to tell “b” from “a”. It fixes 3 cases and breaks 0, which may be chance. A difference of this size needs about 10 more cases.",
  );
  const { tab } = await benched(files(8), reply);
  expect(await verdict(tab)).toBe("“b” is better than “a”. It fixes 8 cases and breaks 0.");
  expect(await verdict(tab, "b")).toBe("“a” is worse than “b”. It fixes 0 cases and breaks 8.");
  tab.type("p.txt", "Say no.");
  expect(await verdict(tab)).toMatch(/^“a” scores 0%\./);
});

test("a lab's recording grows one input at a time, follows a rename, and is never written over if it is something else", () => {
  const reply = (content) => ({ id: null, content, reasoning: "", calls: [], truncated: false, usage: {} });
  const exchange = (input, content) => ({
    variant: "a",
    engine: "e",
    model: "m",
    date: "2026-01-01",
    repeat: 1,
    request: { messages: [input] },
    reply: reply(content),
    ms: 1200,
  });
  const start = {
    manifest: "lab.lab.yaml",
    files: new Map([["lab.lab.yaml", "version: 1\nvariants: [{ name: a }]\n"]]),
  };
  const once = withRecorded(start, [exchange("One", "old"), exchange("Two", "kept")]);
  const twice = withRecorded(renameFile(once, "recording.json", "demo.json"), [exchange("One", "new")]);
  const { answers } = parseRecording("demo.json", twice.files.get("demo.json"));
  expect([...answers.values()].flat().map(({ reply, ms }) => [reply.content, ms])).toEqual([
    ["new", 1200],
    ["kept", 1200],
  ]);
  expect(() => withRecorded({ ...twice, files: new Map(twice.files).set("demo.json", "{}") }, [])).toThrow(
    /not-a-recording/,
  );
});
