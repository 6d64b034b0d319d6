// A lesson's exercise, done in the editors and not with the guide's button.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseRecording, replayTarget, statesOf } from "../scripts/examples.js";
import { editVariant } from "../src/core/edits/edit-variant";
import { withChoices } from "../src/core/edits/parameter-type";
import { sourceOf } from "../src/core/files/files";
import { readLab } from "../src/core/lab/read-lab";
import { needsLiveModel } from "../src/core/recordings/recorded-lab";
import { openingMessages } from "../src/core/run/conversation";
import { chatRequest } from "../src/core/run/request";

const read = ({ files, manifest }) => readLab(sourceOf(files), manifest);
const goalVariant = ({ variants, manifest }) =>
  variants.find(({ spec }) => spec.name === manifest.goal.variant).read.variant;

const choices =
  (name, ...values) =>
  ({ tools: [{ parameters }] }) => {
    const properties = { ...parameters.properties, [name]: withChoices(parameters.properties[name], values) };
    return { type: "tool-parameters", tool: 0, text: JSON.stringify({ ...parameters, properties }) };
  };
const fields =
  (...names) =>
  ({ schema }) => {
    const properties = Object.fromEntries(names.map((name) => [name, schema.properties[name]]));
    return { type: "file", key: "schema", text: JSON.stringify({ ...schema, properties }) };
  };
const description = (tool, value) => () => ({ type: "tool-key", tool, key: "description", value });
const READ_NOTE = "Gives the text of a file. Use it whenever the user names a .md file.";

test.each([
  ["calculator", true, choices("operation", "add", "subtract", "multiply", "divide")],
  ["calculator-fr", true, choices("operation", "add", "subtract", "multiply", "divide")],
  ["calculator", false, choices("operation", "divide", "add", "subtract", "multiply")],
  ["tickets", true, choices("label", "defect", "wish")],
  ["arithmetic", true, fields("steps", "answer")],
  ["arithmetic", false, fields("steps")],
  ["notes", true, description(1, READ_NOTE)],
  ["notes", false, description(1, `${READ_NOTE} `)],
])("an edit of %s replays, and the page says so: %s", async (name, isRecorded, change) => {
  const lesson = { files: statesOf(name)[0], manifest: `${name}.lab.yaml` };
  const before = goalVariant(read(lesson));
  const view = read(editVariant(lesson, before.name, change(before), () => false).lab);
  const variant = goalVariant(view);
  const recording = parseRecording(name, readFileSync(`public/recordings/${name}.json`, "utf8"));
  const { engine, model } = replayTarget(recording, variant.settings, variant.name);
  const request = chatRequest(variant, model, openingMessages(variant, view.cases.cases[0]), "step");
  const [{ status }] = await Promise.allSettled([engine.chat(request, { signal: new AbortController().signal })]);
  expect(status).toBe(isRecorded ? "fulfilled" : "rejected");
  expect(needsLiveModel(view, lesson, new Map())).toBe(!isRecorded);
});

test.each([
  ["judge", "judge.lab.yaml", "a good answer", "a kind answer", true],
  ["judge", "judge.lab.yaml", "title: ", "title: My ", false],
  ["injection", "tools/send-to-team.js", 'includes("', 'endsWith("@', false],
])("in %s, whether an edit of %s from %s to %s needs a live model: %s", (name, path, from, to, expected) => {
  const lesson = { files: statesOf(name)[0], manifest: `${name}.lab.yaml` };
  const files = new Map(lesson.files).set(path, lesson.files.get(path).replace(from, to));
  expect(files).not.toEqual(lesson.files);
  expect(needsLiveModel(read({ ...lesson, files }), lesson, new Map())).toBe(expected);
});
