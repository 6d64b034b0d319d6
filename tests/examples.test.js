import "./support/browser-globals.js";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { EXAMPLES, inFolder, parseRecording, playExample, replayTarget, statesOf } from "../scripts/examples.js";
import { filesUnder } from "../scripts/shipped-files.ts";
import { EDITOR_VIEWS, PARTS, RESULTS_TABS } from "../src/app/state/preferences";
import RECORDINGS from "../src/app/state/recordings.json";
import { LESSON_ORDER, STARTER_NAMES } from "../src/app/state/shipped";
import { sourceOf } from "../src/core/files/files";
import { lessonAtExercise } from "../src/app/state/shipped";
import { gradedVariants } from "../src/core/grading/graded-variant";
import { ownHandIn } from "../src/core/grading/own-hand-in";
import { withDerivedVariant } from "../src/core/improve/keep";
import { meetsGoal } from "../src/core/lab/goal";
import { DEEDS, readGuide } from "../src/core/lab/guide";
import { editedText, editsIn } from "../src/core/lab/guide-edits";
import { parseManifest } from "../src/core/lab/manifest";
import { readLab } from "../src/core/lab/read-lab";
import { needsLiveModel } from "../src/core/recordings/recorded-lab";
import { countText, writtenText } from "../src/core/run/tokens";
import { words } from "../src/messages/english";
import { figureText } from "../src/messages/figures";
import { summarise } from "../src/core/score/summary";
import { faultsByCall, openConversations } from "../src/core/watch/conversations";
import { readLog } from "../src/core/watch/log";
import { validator } from "./support/core.js";
import { etabli, scratchFolder } from "./support/command.js";

const byName = (a, b) => a.localeCompare(b);

const replayed = async (folder, file) =>
  JSON.parse((await etabli(["bench", folder, "--replay", file, "--trust", "--json", "-"])).stdout).variants;

/** They end by sending the learner to a task of their own, in place of an exercise. */
const leadsOut = (name) => /^(spreadsheet|program)/.test(name);
const hasWeakFirst = (name) => /^(notes|catalogue|tickets|program|loans)/.test(name);
const CLEAN = "0 errors, 0 warnings, 0 hints\n";

/** What lint says of the lab, or of some of its variants. */
async function linted(name, files, chosen = (variants) => variants) {
  const { goal: _goal, ...manifest } = parse(files.get(`${name}.lab.yaml`));
  const variants = chosen(manifest.variants);
  const folder = scratchFolder({ ...Object.fromEntries(files), [`${name}.lab.yaml`]: { ...manifest, variants } });
  return (await etabli(["lint", folder.path, "--trust"]).finally(folder.remove)).stdout;
}

async function expectOnlyWeakWarned(name, files) {
  if (!hasWeakFirst(name)) return expect(await linted(name, files)).toBe(CLEAN);
  expect(await linted(name, files, ([weak]) => [weak])).toMatch(/^0 errors, [1-9]/m);
  expect(await linted(name, files, ([, ...others]) => others)).toBe(CLEAN);
}

test("every lab in bench/ is offered in the page", () =>
  expect(new Set(EXAMPLES.map((name) => name.replace(/-fr$/, "")))).toEqual(new Set(LESSON_ORDER)));

describe.each(EXAMPLES)("the lesson %s", { timeout: 120_000 }, (name) => {
  const file = `public/recordings/${name}.json`;
  const recording = parseRecording(file, readFileSync(file, "utf8"));
  const [files] = statesOf(name);
  const manifest = parseManifest("", files.get(`${name}.lab.yaml`));
  const names = manifest.variants.map((spec) => spec.name);
  const guides = ["guide.md", "guide.fr.md"].flatMap((path) => files.get(path) ?? []);
  const { steps } = readGuide(guides[0]);

  test("has a recording of every request that it and its edits make, and of no other (else: npm run record)", async () => {
    const { exchanges, problems, entry } = await playExample(name, { replay: recording });
    expect(problems).toEqual([]);
    expect(new Set(exchanges.map(({ request }) => JSON.stringify(request))).size).toBe(recording.answers.size);
    expect(RECORDINGS[manifest.example]).toEqual({ ...entry, model: recording.sources[0].model });
    expect(manifest.example).toMatch(new RegExp(`^${name}(-\\d+)?$`));
  });

  test("can be followed in French, by the same steps", () => {
    const shape = (text) => [readGuide(text).steps.map(({ deed, choices }) => [deed, choices.length]), editsIn(text)];
    const isFrenchTitled = /^x-title-fr: /m.test(files.get(`${name}.lab.yaml`));
    expect(name.endsWith("-fr") || EXAMPLES.includes(`${name}-fr`) || (isFrenchTitled && guides.length === 2)).toBe(
      true,
    );
    expect(shape(guides.at(-1))).toEqual(shape(guides[0]));
  });

  test("begins with a prediction, ends with an exercise or a task of one's own, and names the command for its model", () => {
    expect([steps[0].deed, steps.at(-1).deed]).toEqual(["choice", leadsOut(name) ? null : "goal"]);
    for (const { deed } of steps.slice(0, -1)) expect(DEEDS).toContain(deed);
    const model = recording.sources[0].model.replace(/-Q\d.*/, "");
    for (const text of guides) expect(text).toMatch(new RegExp(`llama-server -hf \\S+/${model}-GGUF`));
  });

  test("has links that lead somewhere, and takes every score from the results", () => {
    const known = { view: EDITOR_VIEWS, part: PARTS, tab: RESULTS_TABS, file: [...files.keys()], variant: names };
    const none = { results: [], summary: summarise([]) };
    const standings = names.map((each) => ({ ...none, view: { spec: { name: each } } }));
    for (const text of guides) {
      const links = [...text.matchAll(/\]\(#(.*?)\)/g)].flatMap(([, link]) => [...new URLSearchParams(link)]);
      const figures = text.match(/\{\{.*?\}\}/g);
      expect(Math.min(links.length, figures.length)).toBeGreaterThan(2);
      for (const [key, value] of links) expect(known[key]).toContain(value);
      expect(
        figures.filter((each) => figureText(each, { standings, report: { variants: [] } }, words) === null),
      ).toEqual([]);
      expect(text).not.toMatch(/\d+\/\d+/);
    }
  });

  const after = (done) =>
    done
      .flatMap(({ task }) => editsIn(task))
      .reduce((state, edit) => new Map(state).set(edit.file, editedText(state, edit)), files);

  test.skipIf(leadsOut(name))(
    "has a solution that is handed in whole, so that the learner's own bench judges it",
    () => {
      const open = { manifest: `${name}.lab.yaml`, files: after(steps) };
      const own = { open, view: readLab(sourceOf(open.files), open.manifest), listings: new Map() };
      const variant = own.view.variants[names.indexOf(manifest.goal.variant)];
      const { exercise, received, leftOut } = ownHandIn(variant, own, lessonAtExercise({ ...open, files }));
      expect([leftOut, gradedVariants(received, exercise)[0].value.hash]).toEqual([[], variant.read.hash]);
    },
  );

  test.skipIf(leadsOut(name))("has an exercise that its starter fails and its solution passes", async () => {
    const { goal } = manifest;
    async function isMet(state) {
      const variants = await inFolder(name, state, (folder) => replayed(folder, file));
      const { score, counts } = variants.find((each) => each.name === goal.variant);
      const { read } = readLab(sourceOf(state), `${name}.lab.yaml`).variants[names.indexOf(goal.variant)];
      const { tokens } = await countText(replayTarget(recording, {}), writtenText(read.variant));
      return meetsGoal(goal, { score, isWhole: counts.error === 0, promptTokens: tokens });
    }
    expect([await isMet(after(steps.slice(0, -1))), await isMet(after(steps))]).toEqual([false, true]);
  });

  // The exercise of `catalogue` is to describe the parameter that lint names.
  test("draws warnings only on the variant that is meant to be weak", () =>
    expectOnlyWeakWarned(name, name === "catalogue" ? after(steps) : files));
});

// The lessons on skills and on judges compare no scores: one is about tokens, and the other about the judge.
// That on spreadsheets makes its second variant on the way.
test.each(EXAMPLES.filter((name) => !/^(skills|judge|spreadsheet)/.test(name)))(
  "in the lesson %s, a variant beats the first with a verdict, and reaches 70%% unless the guide says why not",
  { timeout: 60_000 },
  async (name) => {
    const [, ...others] = await replayed(`bench/${name}`, `public/recordings/${name}.json`);
    const best = others.reduce((leader, each) => (each.score > leader.score ? each : leader));
    expect(best.score < 0.7).toBe(name === "orders-fr");
    expect(best.versusBaseline.difference).toBeGreaterThan(0);
    expect(best.versusBaseline.pAdjusted).toBeLessThan(0.05);
  },
);

test.each(["spreadsheet", "spreadsheet-fr"])(
  "in the lesson %s, the next step lists the labels, replays with a verdict, and reaches 70%% unless the guide says why not",
  { timeout: 60_000 },
  async (name) => {
    const file = `public/recordings/${name}.json`;
    const { next } = await playExample(name, { replay: parseRecording(file, readFileSync(file, "utf8")) });
    const start = { manifest: `${name}.lab.yaml`, files: statesOf(name)[0] };
    const read = ({ files, manifest }) => readLab(sourceOf(files), manifest);
    const { lab } = withDerivedVariant(start, read(start).variants[0].read.variant, next, next.name);
    const { nextVariant } = RECORDINGS[read(start).manifest.example];
    expect([nextVariant, undefined].map((hash) => needsLiveModel(read(lab), start, new Map(), hash))).toEqual([
      false,
      true,
    ]);
    const copy = scratchFolder(Object.fromEntries(lab.files));
    const [, made] = await replayed(copy.path, file).finally(copy.remove);
    expect([made.name, made.versusBaseline.verdict]).toEqual([
      name === "spreadsheet" ? "labels" : "étiquettes",
      "better",
    ]);
    expect(made.score < 0.7).toBe(name === "spreadsheet-fr");
  },
);

test.each(["program", "program-fr"])(
  "the log of %s has the fault, and the first variant's prompt and tool",
  async (name) => {
    const [files] = statesOf(name);
    const watched = openConversations(validator, () => null);
    await watched.addAll(await readLog("calls.jsonl", files.get("calls.jsonl"), async () => {}), async () => {});
    const codes = watched.all.map(({ calls }) =>
      faultsByCall(calls, true)
        .flat()
        .map(({ code }) => code),
    );
    expect(codes).toEqual(Array(3).fill(["reply-not-sent-back"]));
    const { prompt, tools } = readLab(sourceOf(files), `${name}.lab.yaml`).variants[0].read.variant;
    const { request } = JSON.parse(files.get("calls.jsonl").split("\n")[0]);
    expect(request.messages[0].content).toBe(prompt);
    expect(tools).toMatchObject(request.tools.map((tool) => tool.function));
    expect(files.get("loop.py")).toContain(JSON.stringify(prompt));
  },
);

test("in the lesson on skills, both variants score 60% or more", { timeout: 60_000 }, async () => {
  const variants = await replayed("bench/skills", "public/recordings/skills.json");
  expect(Math.min(...variants.map(({ score }) => score))).toBeGreaterThanOrEqual(0.6);
});

test("the page ships a recording of each lesson, and no other", () => {
  const files = EXAMPLES.map((name) => `${name}.json`).toSorted(byName);
  expect(filesUnder("public/recordings").toSorted(byName)).toEqual(files);
  expect(
    Object.values(RECORDINGS)
      .map(({ file }) => file)
      .toSorted(byName),
  ).toEqual(files);
});

test.each(STARTER_NAMES.flatMap((name) => [name, `${name}-fr`]))(
  "the starter %s draws warnings only on a variant that is meant to be weak",
  { timeout: 60_000 },
  (name) => {
    const folder = `starters/${name}`;
    const files = new Map(filesUnder(folder).map((path) => [path, readFileSync(`${folder}/${path}`, "utf8")]));
    return expectOnlyWeakWarned(name, files);
  },
);

test("docs/judge has nothing for lint to say", async () =>
  expect((await etabli(["lint", "docs/judge"])).stdout).toBe(CLEAN));
