// The contract of a host. Given one lab and the same options, the page and the command send the same requests, and
// come to the same report.
import { nextSteps } from "../src/core/improve/next-steps";
import { wordedStep } from "../src/messages/improving";
import { openTab } from "./support/session.js";
import { expect, onTestFinished, test } from "vitest";
import { changeConnection, connecting } from "../src/app/state/connections";
import { prefer } from "../src/app/state/preferences";
import { toJson } from "../src/core/report/exports";
import { wordedReport } from "../src/core/report/worded";
import { words } from "../src/messages/english";
import { verdictSentence } from "../src/messages/verdict";
import { english } from "../src/node/host/english";
import { etabli, scratchFolder } from "./support/command.js";
import { calls, lastMessage, says, systemOf } from "./support/mock-engine.js";

const cases = (count, checks = { equals: "yes" }) =>
  Array.from({ length: count }, (_, n) => ({ id: `c${n}`, input: `${n}`, ...checks }));
const [GOOD, POOR, FAIR] = ["good", "poor", "fair"].map((name) => ({ name, prompt: `${name}.txt` }));
const lab = (variants, rows = cases(6), manifest = {}, files = {}) => ({
  "lab.lab.yaml": { version: 1, title: "Lab", cases: "c.json", variants, ...manifest },
  "c.json": rows,
  "good.txt": "good",
  "poor.txt": "poor",
  "fair.txt": "fair",
  ...files,
});

function reply(body) {
  const [system, input] = [systemOf(body), lastMessage(body)];
  if (system.startsWith("You check")) return says({ reason: body.model, verdict: JSON.parse(input).reply });
  if (body.tools && body.messages.at(-1).role === "user") return calls("send", {});
  if (input === "fails") return { status: 400, body: "No." };
  return says(system === "good" || (system === "fair" && Number(input) % 2 === 0) ? "yes" : "no");
}

const JUDGED = cases(4, { expect: { rubric: "It agrees." } });
const TOOL = { "t.yaml": "- { name: send, result: sent, confirm: true }" };
const MODELS = ["small", "large"];

/** `flags` and `options` say the same thing, to the command and to the page. */
const JOBS = {
  "every case": { files: lab([POOR, GOOD, FAIR]), options: { untilDecided: false } },
  "stopping when sure": { files: lab([POOR, GOOD, FAIR], cases(40)), flags: ["--until-decided"] },
  repeats: {
    files: lab([POOR, { ...GOOD, temperature: 1 }]),
    flags: ["--until-decided", "--repeats", "2"],
    options: { repeats: 2 },
  },
  "shared replies": { files: lab([GOOD, { ...GOOD, name: "twin", repairs: 1 }]), flags: ["--until-decided"] },
  "a variant's own model": {
    files: lab([{ ...POOR, model: "large" }, GOOD, { ...FAIR, model: "large" }]),
    flags: ["--until-decided"],
  },
  "the lab's judge": { files: lab([POOR, GOOD], JUDGED, { judge: { model: "large" } }), flags: ["--until-decided"] },
  "several models, which never stop early": {
    files: lab([POOR, GOOD], cases(25)),
    flags: ["--until-decided", "--models", "small,large"],
    models: MODELS,
  },
  "several models, of which the first judges": {
    files: lab([POOR, GOOD], JUDGED),
    flags: ["--models", "large,small"],
    models: MODELS.toReversed(),
  },
  "one variant beside a broken one": {
    files: lab([GOOD, { name: "broken", prompt: "missing.txt" }]),
    flags: ["--variant", "good"],
    only: ["good"],
  },
  "an engine's error": {
    files: lab([POOR, GOOD], [...cases(3), { id: "x", input: "fails", equals: "yes" }]),
    flags: ["--until-decided"],
  },
  "tools that are approved": {
    files: lab([{ ...GOOD, tools: "t.yaml" }], cases(2), {}, TOOL),
    flags: ["--trust"],
    answer: true,
  },
  "tools that are refused": { files: lab([{ ...GOOD, tools: "t.yaml" }], cases(2), {}, TOOL), answer: false },
};

const TIMES = ["ms", "waitedMs", "medianMs", "p95Ms"];
const untimed = (json) => JSON.parse(json, (key, value) => (TIMES.includes(key) ? undefined : value));

test.each(Object.entries(JOBS))("%s", async (_, { files, flags = [], options, models = [], only, answer }) => {
  const tab = await openTab(files, { api: "ollama", models: MODELS, reply });
  const { engine, session } = tab;
  const { chosen } = connecting.getState();
  changeConnection(chosen, { model: null });
  prefer({ ...options, models: models.map((model) => ({ engine: chosen, model })) });
  session.host.subscribe(({ question }) => question?.answer(answer));
  await session.startBench(false, only);
  const ofPage = engine.requests.splice(0).map(({ text }) => text);
  const [view, { report }] = [session.lab.view(), await tab.bench()];
  const shown = wordedReport(report, english, wordedStep(nextSteps(view, report)[0], words));

  const folder = scratchFolder(files);
  onTestFinished(folder.remove);
  const { stdout } = await etabli(["bench", folder.path, "--engine", engine.url, "--json", "-", ...flags]);
  expect(ofPage.length).toBeGreaterThan(0);
  expect(shown.judge !== undefined).toBe(files["c.json"] === JUDGED);
  expect(engine.requests.map(({ text }) => text)).toEqual(ofPage);
  expect(untimed(stdout)).toEqual(untimed([...toJson(shown)].join("")));
});

test("two variants that send the same requests are called identical, in place of a verdict", async () => {
  const [type, description] = ["string", "Text"];
  const tools = (properties) => [
    { name: "send", description: "Sends it.", result: "sent", parameters: { properties } },
  ];
  const variants = ["served", "pasted", "reordered", "swapped"].map((name) => ({
    ...GOOD,
    name,
    tools: `${name}.json`,
  }));
  const files = lab(
    [variants[0], { ...variants[1], describe: "d.json" }, ...variants.slice(2)],
    cases(3),
    {},
    {
      "served.json": tools({ to: { description, type }, text: {} }),
      "pasted.json": tools({ to: { description, type }, text: {} }),
      "reordered.json": tools({ to: { type, description }, text: {} }),
      "swapped.json": tools({ text: {}, to: { description, type } }),
      "d.json": { post: { name: "send" } },
    },
  );
  const tab = await openTab(files, { reply });
  await tab.session.startBench(false);
  const { variants: reported } = (await tab.bench()).report;
  expect(reported.map(({ versusBaseline }) => versusBaseline?.verdict)).toEqual([
    undefined,
    "identical",
    "identical",
    "unclear",
  ]);
  expect(verdictSentence(reported.slice(0, 2), words)[0]).toBe("“pasted” and “served” are identical.");
  expect(verdictSentence(reported, words)[0]).toContain("“swapped”");

  const folder = scratchFolder(files);
  onTestFinished(folder.remove);
  const { stdout } = await etabli(["bench", folder.path, "--engine", tab.engine.url]);
  expect(stdout.match(/^\w+: (identical|too few)/gm)).toEqual([
    "pasted: identical",
    "reordered: identical",
    "swapped: too few",
  ]);
});
