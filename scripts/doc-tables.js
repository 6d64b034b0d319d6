// The manual's tables that could drift from the source. A page has each between `<!-- generated: NAME -->` and `<!-- end -->`.
import { readFileSync } from "node:fs";
import { LESSON_ORDER } from "../src/app/state/shipped";
import RECORDINGS from "../src/app/state/recordings.json";
import { inMegabytes, LIMITS } from "../src/core/base/limits";
import { CHECK_TABLE } from "../src/core/checks/table";
import { isAutomatic, STEPS } from "../src/core/improve/steps";
import { findings } from "../src/messages/en/findings";
import { program } from "../src/node/program";
import { etabli, scratchFolder } from "../tests/support/command.js";
import { filesUnder, labsIn } from "./shipped-files.ts";

export const PAGES = filesUnder("docs")
  .filter((path) => /^[^/]+\.md$/.test(path))
  .map((path) => `docs/${path}`);

const code = (text) => `\`${text}\``;
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function table(headings, rows) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

function usage({ flags, argChoices }) {
  return argChoices
    ? flags.replace(/<.*>/, argChoices.join("|"))
    : flags.replace(/<([^|>]*)(.*)>/, (_, name, literal) => name.toUpperCase() + literal);
}

function flagRow(option) {
  const preset = option.defaultValueDescription ?? option.defaultValue;
  const note = option.mandatory ? " (required)" : preset === undefined ? "" : ` (default: ${preset})`;
  return [code(usage(option)), capital(option.description) + note];
}

function commands() {
  const row = (command) => {
    const words = command.registeredArguments.map((argument) => {
      const name = argument.name().toUpperCase() + (argument.variadic ? "…" : "");
      return argument.required ? name : `[${name}]`;
    });
    return [code([command.name(), ...words].join(" ")), capital(command.description())];
  };
  return table(["Command", "Does"], program.commands.map(row));
}

/** Each flag comes once, under all the commands that give it the same meaning. */
function flags() {
  const owners = new Map();
  for (const command of [program, ...program.commands])
    for (const row of command.options.map((option) => JSON.stringify(flagRow(option))))
      owners.set(row, [...(owners.get(row) ?? []), code(command.name())]);
  const groups = new Map();
  for (const [row, names] of owners)
    groups.set(names.join(", "), [...(groups.get(names.join(", ")) ?? []), JSON.parse(row)]);
  const isLong = ([, rows]) => rows.length > 3;
  const others = [...groups].filter((group) => !isLong(group));
  return [
    ...[...groups].filter(isLong).map(([names, rows]) => table([`Flag of ${names}`, "Meaning"], rows)),
    table(
      ["Flag", "Of", "Meaning"],
      others.flatMap(([names, rows]) => rows.map(([flag, meaning]) => [flag, names, meaning])),
    ),
  ].join("\n\n");
}

const checks = () =>
  table(
    ["In `expect`", "In the page", "Its value is"],
    Object.entries(CHECK_TABLE).map(([key, { label, hint, hasBareColumn }]) => [
      code(key) + (hasBareColumn ? "†" : ""),
      label.en,
      hint.en,
    ]),
  );

const steps = () =>
  table(
    ["In reports", "The step"],
    Object.entries(STEPS).map(([kind, { en }]) => [code(kind) + (isAutomatic(kind) ? "†" : ""), en.name]),
  );

/** The braces name keys of `LIMITS`. */
const LIMIT_ROWS = {
  "A file, and a lab once unpacked": "{fileBytes} and {labBytes}",
  "Files in a folder or a zip": "{files}",
  "Cases, variants, and models compared": "{cases}, {variants} and {models}",
  "A lab that is copied for its servers": "{copyBytes} and {copyFiles} files, without dependencies and Git's objects",
  "A PDF or a text file that becomes a case": "{documentPages} pages, {documentCharacters} characters and {documentMs}",
  "Hand-ins graded together": "{handIns}",
  "A link": "{linkCharacters} characters",
  "Nesting of JSON": "{jsonDepth} levels",
  "A reply, or a program's output": "{replyBytes}",
  "A message from a stdio server": "{serverMessageBytes}",
  "A call of a script": "{scriptMs} and {scriptBytes}; {logLines} logged lines of {logLineCharacters} characters",
  "A validation, or a `matches`": "{validationMs}",
  "A tool's result, but not a skill": "{toolResultCharacters} characters; the cut is announced",
  "Lines that `search_notes` gives": "{searchHits}",
  "A run": "{runMinutes} minutes of model calls; {programCalls} calls by your own program",
  "Calls that `watch` keeps": "The last {watchedCalls}, within {labBytes}; one over {fileBytes} is only relayed",
  "The undo history": "{historySteps} changes, {labBytes} and 30 sets of runs",
  "Earlier results in the browser": "{earlierResults} a lab, besides each variant's latest",
  "Cases of one group in an HTML report": "{reportedCases}",
  "Columns for a reply's fields in a CSV": "{sheetFields}, with paths of {sheetPathCharacters} characters",
};

function limits() {
  const untold = Object.keys(LIMITS).filter((key) => !Object.values(LIMIT_ROWS).join().includes(`{${key}}`));
  if (untold.length > 0) throw new Error(`Give these limits a row in scripts/doc-tables.js: ${untold.join(", ")}`);
  function amount(_, key) {
    if (key.endsWith("Bytes")) return `${inMegabytes(LIMITS[key])} MB`;
    return key.endsWith("Ms") ? `${LIMITS[key] / 1000} s` : LIMITS[key].toLocaleString("en");
  }
  return table(
    ["What", "At most"],
    Object.entries(LIMIT_ROWS).map(([what, most]) => [what, most.replace(/\{(\w+)\}/g, amount)]),
  );
}

const SAMPLE_FINDING = {
  errors: [],
  known: [],
  tool: "a tool",
  names: ["a parameter"],
  id: "a",
  expected: "b",
  limit: 5,
  steps: 20,
  tokens: 4096,
  contextSize: 8192,
  status: null,
  calls: LIMITS.programCalls,
  megabytes: inMegabytes(LIMITS.replyBytes),
  lines: "",
};

/** A message goes on to the consequence and the cure, which the screen gives when they are needed. */
const firstClause = (message) => message.split(/, so |, from |: | \(|\. |\.$/)[0];

const findingTable = () =>
  table(
    ["Code", "What it says"],
    Object.entries(findings).map(([key, words]) => [code(key), firstClause(words(SAMPLE_FINDING).what)]),
  );

/** It breaks each rule of lint once. */
const FAULTY_LAB = {
  "x.lab.yaml": `version: 1
cases: cases.csv
variables: [city, unused]
variants: [{ name: a, prompt: prompt.txt, message: message.txt, schema: schema.json, constrain: true, tools: tools.json }]`,
  "cases.csv": "question,city,unused,note,check.maxWords\nWhere?,Rome,1,a,9\nWhen?,Oslo,2,b,9\n",
  "prompt.txt": `Be helpful. You are in {{city}}. {{note}}\nExample: {"code": 1}\n${"Say more. ".repeat(20)}`,
  "message.txt": "Hello.",
  "schema.json": {
    type: "object",
    requierd: ["code"],
    properties: { code: { type: "string", pattern: "^\\d+$" }, tags: { type: "array", uniqueItems: true } },
  },
  "tools.json": [
    {
      name: "find",
      description: "Finds\u200b",
      parameters: { type: "object", properties: { q: { type: "string", pattern: "^a$" } } },
    },
  ],
};

async function lint() {
  const { path, remove } = scratchFolder(FAULTY_LAB);
  const { stdout } = await etabli(["lint", path, "--api", "ollama"]).finally(remove);
  const remarks = [...stdout.matchAll(/^(error|warning|hint): (?:.*?\.\w+(?::\d+)?: )?(.*?)(?:\. .*|\.)?$/gm)];
  return table(
    ["Level", "For example"],
    remarks.map(([, level, message]) => [level, message]),
  );
}

const lessons = () =>
  LESSON_ORDER.map((name, at) => {
    const [, title] = /^title: "?(.*?)"?$/m.exec(readFileSync(`bench/${name}/${name}.lab.yaml`, "utf8"));
    return `${at + 1}. ${title} (${code(name)})`;
  }).join("\n");

async function scoreRow(name) {
  const replay = ["--replay", `public/recordings/${name}.json`, "--trust", "--json", "-"];
  const { variants } = JSON.parse((await etabli(["bench", `bench/${name}`, ...replay])).stdout);
  const { model } = Object.values(RECORDINGS).find(({ file }) => file === `${name}.json`);
  const [best] = variants.slice(1).toSorted((a, b) => b.score - a.score);
  const { fixed, broke, verdict } = best?.versusBaseline ?? {};
  return [
    code(name),
    model.split("-")[0],
    variants.map(({ name: variant, counts, results }) => `${variant} ${counts.pass}/${results.length}`).join(", "),
    best ? `+${fixed.length} −${broke.length}, ${verdict}` : "none",
  ];
}

async function scores() {
  const names = LESSON_ORDER.flatMap((name) => [name, `${name}-fr`]).filter((name) => labsIn("bench").includes(name));
  return table(["Lesson", "Model", "Cases passed", "Best against first"], await Promise.all(names.map(scoreRow)));
}

export const TABLES = { commands, flags, checks, steps, limits, findings: findingTable, lint, lessons, scores };

export const GENERATED = /<!-- generated: (\w+) -->.*?<!-- end -->/gs;

export async function withFreshTables(page) {
  const names = [...page.matchAll(GENERATED)].map(([, name]) => name);
  const fresh = Object.fromEntries(await Promise.all(names.map(async (name) => [name, await TABLES[name]()])));
  return page.replace(GENERATED, (_, name) => `<!-- generated: ${name} -->\n\n${fresh[name]}\n\n<!-- end -->`);
}
