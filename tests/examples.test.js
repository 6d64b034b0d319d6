import "./support/browser-globals.js";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { EXAMPLES, inFolder, parseRecording, playExample, replayTarget, statesOf } from "../scripts/examples.js";
import { filesUnder } from "../scripts/shipped-files.ts";
import { EDITOR_VIEWS, PARTS, RESULTS_TABS } from "../src/app/state/preferences";
import RECORDINGS from "../src/app/state/recordings.json";
import { LESSON_ORDER, STARTER_NAMES } from "../src/app/state/shipped";
import { sourceOf } from "../src/core/files/files";
import { lessonAtExercise } from "../src/app/state/shipped";
import { gradedVariants } from "../src/core/grading/graded-variant";
import { ownHandIn } from "../src/core/grading/own-hand-in";
import { meetsGoal } from "../src/core/lab/goal";
import { DEEDS, readGuide } from "../src/core/lab/guide";
import { editedText, editsIn } from "../src/core/lab/guide-edits";
import { parseManifest } from "../src/core/lab/manifest";
import { readLab } from "../src/core/lab/read-lab";
import { countText, writtenText } from "../src/core/run/tokens";
import { words } from "../src/messages/english";
import { figureText } from "../src/messages/figures";
import { summarise } from "../src/core/score/summary";
import { etabli } from "./support/command.js";

const byName = (a, b) => a.localeCompare(b);

const replayed = async (folder, file) =>
  JSON.parse((await etabli(["bench", folder, "--replay", file, "--trust", "--json", "-"])).stdout).variants;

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
    const { exchanges, problems } = await playExample(name, { replay: recording });
    expect(problems).toEqual([]);
    expect(new Set(exchanges.map(({ request }) => JSON.stringify(request))).size).toBe(recording.answers.size);
    expect(RECORDINGS[manifest.example]).toEqual({ file: `${name}.json`, model: recording.sources[0].model });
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

  test("begins with a prediction, ends with an exercise, and names the command for its model", () => {
    expect([steps[0].deed, steps.at(-1).deed]).toEqual(["choice", "goal"]);
    for (const { deed } of steps) expect(DEEDS).toContain(deed);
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

  test("has a solution that is handed in whole, so that the learner's own bench judges it", () => {
    const open = { manifest: `${name}.lab.yaml`, files: after(steps) };
    const own = { open, view: readLab(sourceOf(open.files), open.manifest), listings: new Map() };
    const variant = own.view.variants[names.indexOf(manifest.goal.variant)];
    const { exercise, received, leftOut } = ownHandIn(variant, own, lessonAtExercise({ ...open, files }));
    expect([leftOut, gradedVariants(received, exercise)[0].value.hash]).toEqual([[], variant.read.hash]);
  });

  test("has an exercise that its starter fails and its solution passes", async () => {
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

  test("has no error for lint to name", async () =>
    expect((await etabli(["lint", `bench/${name}`])).stdout).toMatch(/^0 errors/m));
});

// The lessons on skills and on judges compare no scores: one is about tokens, and the other about the judge.
test.each(EXAMPLES.filter((name) => !["skills", "judge"].includes(name)))(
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

const STARTERS = STARTER_NAMES.flatMap((name) => [`starters/${name}`, `starters/${name}-fr`]);

test.each([...STARTERS, "docs/judge"])("%s has nothing for lint to say", async (lab) => {
  // The first variant of this one is terse on purpose.
  const { stdout } = await etabli(["lint", lab, "--trust"]);
  if (lab.includes("loans")) expect(stdout).not.toMatch(/^error|(described|decrit)\.yaml/m);
  else expect(stdout).toBe("0 errors, 0 warnings, 0 hints\n");
});
