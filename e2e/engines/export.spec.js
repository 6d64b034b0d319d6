// Each exported program is run as its user would run it, and must send what `etabli bench` sends.
import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { test as base, expect } from "@playwright/test";
import { parse } from "yaml";
import { etabli, jsonLines, ROOT, scratchFolder } from "../../tests/support/command.js";
import { fixtureServer, labWith, obedient, overHttp, referenceServer } from "../../tests/support/mcp.js";
import { calls, says, startEngine } from "../../tests/support/mock-engine.js";
import { provider } from "../../tests/support/providers.js";
import { pythonWith } from "../support/python.js";

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the pattern.
  async folder({}, provide) {
    let made;
    await provide((files) => ({ ...(made = scratchFolder(files)), at: (path) => join(made.path, path) }));
    made?.remove();
  },
});

const AWKWARD = 'Say """ \\n ${process.exit(9)} `x` {{input}} {0} %s é \u2028 </script>\r\n';
const LANGUAGES = ["python", "typescript"];
let python;

test.beforeAll(() => {
  test.setTimeout(300_000);
  python = pythonWith("2.4.1", "openai==3.76.1", "jsonschema[format-nongpl]==4.26.0");
});
test.describe.configure({ timeout: 300_000 });

function sampleOf({ type, enum: choices, properties = {}, items = {} }) {
  if (choices) return choices[0];
  if (type === "object") return Object.fromEntries(Object.entries(properties).map(([key, of]) => [key, sampleOf(of)]));
  return { array: () => [sampleOf(items)], string: () => "the garden", boolean: () => true }[type]?.() ?? 2;
}

/** Calls every tool well and then badly, and gives a faulty answer before a better one. */
function erratic({ messages, tools }) {
  const last = messages.at(-1);
  if (tools && last.role === "user") {
    const offers = tools.map((tool) => tool.function);
    const [{ name }] = offers;
    const bad = [
      ["nowhere", {}],
      [name, "{broken"],
      [name, "[]"],
      [name, { stranger: 1 }],
    ];
    return { content: "Looking.", calls: [...offers.map((each) => [each.name, sampleOf(each.parameters)]), ...bad] };
  }
  return says(
    /^(Your reply|Ta réponse)/.test(last.content) ? "{}" : '```json\n{"category": 7, "items": [{}], "é": null}\n```',
  );
}

const run = (program, args, env) =>
  new Promise((resolve) => {
    const child = execFile(
      program,
      args,
      { env: { ...process.env, FORCE_COLOR: undefined, ...env } },
      (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
    );
  });

/** `reply` is how a llama-server replies, or all the options of another engine. */
const engineWith = (reply) => startEngine(typeof reply === "function" ? { reply } : reply);

/** Without the requests that were refused, since a program does not remember a refusal. */
const bodiesOf = ({ requests, refusal }) =>
  requests
    .filter(({ body }) => !refusal?.(body))
    .map(({ body: { stream: _stream, stream_options: _options, ...body } }) => body);

/** As they were written, since the bodies have them rounded. */
const idsSent = ({ requests }) => requests.flatMap(({ text }) => text.match(/\d{19}/g) ?? []);

async function exported(lab, variant, language, ...flags) {
  const out = lab.at(`out/${variant}-${language}`);
  const { status, stderr } = await etabli([
    "export",
    lab.path,
    "--variant",
    variant,
    "--to",
    language,
    "--out",
    out,
    ...flags,
  ]);
  expect(status, stderr).toBe(0);
  if (language === "typescript" && !existsSync(join(out, "node_modules")))
    symlinkSync(join(ROOT, "node_modules"), join(out, "node_modules"));
  const [program, main] = language === "python" ? [python, "main.py"] : [process.execPath, "main.mjs"];
  async function start(reply, args, env) {
    const engine = await engineWith(reply);
    const result = await run(program, [join(out, main), ...args], {
      ENGINE_URL: engine.url,
      MODEL: "scripted",
      ...env,
    });
    await engine.close();
    return { ...result, sent: bodiesOf(engine), ids: idsSent(engine) };
  }
  return { out, start, command: `"${program}" "${join(out, main)}"` };
}

async function expectSameAsBench(lab, variant, reply, args, env = {}) {
  const engine = await engineWith(reply);
  const bench = await etabli(
    ["bench", lab.path, "--variant", variant, "--engine", engine.url, "--trust", "--json", "-"],
    env,
  );
  await engine.close();
  expect(bench.status, bench.stderr).toBe(0);
  const [{ reply: last, outcome }] = JSON.parse(bench.stdout).variants[0].results;
  const { warnings } = JSON.parse(bench.stdout).variants[0];
  const wanted = bodiesOf(engine);
  const both = LANGUAGES.map(async (language) => {
    const { start } = await exported(lab, variant, language);
    const { sent, ids, stdout, stderr } = await start(reply, args, { ALLOW_CHANGES: "1", ...env });
    expect(sent, `${variant} in ${language}: ${stderr}`).toEqual(wanted);
    expect(ids).toEqual(idsSent(engine));
    // The order of keys is part of what the model reads.
    expect(JSON.stringify(sent[0].tools)).toBe(JSON.stringify(wanted[0].tools));
    expect(stdout).toBe(`${last}\n`);
    return stderr;
  });
  return { wanted, outcome, ids: idsSent(engine), warnings, logs: await Promise.all(both) };
}

const filesIn = (path) =>
  readdirSync(path, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((file) => [relative(path, file), readFileSync(file)]);

for (const shelf of ["bench", "starters"])
  for (const name of readdirSync(join(ROOT, shelf)))
    test(`every variant of ${name} sends what its bench sends`, async ({ folder }) => {
      const files = Object.fromEntries(filesIn(join(ROOT, shelf, name)));
      const { checks: _checks, compare: _compare, ...manifest } = parse(String(files[`${name}.lab.yaml`]));
      const pairs = (manifest.variables ?? []).map((variable) => [variable, `a=b ${AWKWARD}`]);
      const lab = folder({
        ...files,
        [`${name}.lab.yaml`]: { ...manifest, cases: "one.json" },
        "one.json": [{ input: AWKWARD, ...Object.fromEntries(pairs), expect: { contains: "x" } }],
      });
      for (const variant of manifest.variants)
        await expectSameAsBench(lab, variant.name, erratic, [AWKWARD, ...pairs.map((pair) => pair.join("="))]);
    });

test("a program asks the engine and the model that it was exported for", async ({ folder }) => {
  const engine = await startEngine({ api: "ollama", models: ["other", "chosen"] });
  const lab = folder({ "x.lab.yaml": { version: 1, variants: [{ name: "a" }] } });
  for (const language of LANGUAGES) {
    const { start } = await exported(lab, "a", language, "--engine", engine.url, "--model", "chosen");
    expect((await start({}, ["Hi"], { ENGINE_URL: "", MODEL: "" })).stdout.trim()).toBe("Hello.");
  }
  await engine.close();
  expect(engine.requests.map(({ body }) => body.model)).toEqual(["chosen", "chosen"]);
});

const AS_PROGRAMS = {
  "x.lab.yaml": {
    version: 1,
    cases: "c.json",
    variables: ["who"],
    defaults: { prompt: "p.txt", tools: "t.json", describe: "d.json", schema: "s.json", maxSteps: 3 },
    variants: [{ name: "a", constrain: true, repairs: 1 }],
  },
  "p.txt": "Help {{who}}.",
  "t.json": [{ name: "look", parameters: { type: "object", properties: {} }, result: "found" }],
  "d.json": { look: { name: "search" } },
  "s.json": { type: "object", properties: { n: { type: "number" } }, required: ["n"] },
  "c.json": [
    ["right", { calls: ["look"], fields: { n: 1 } }],
    ["wrong", { fields: { n: 2 } }],
    ["mended", { never: ["look"], fields: { n: 1 } }],
    ["broken", { calls: ["look"] }],
    ["endless", { calls: ["look"] }],
    ["endless", { tool: "look" }],
    ["valid", {}],
    ["broken", {}],
  ].map(([input, expected]) => ({ input, who: "Ada", expect: expected })),
};

function byInput({ messages, tools }) {
  const [input, last] = [messages[1].content, messages.at(-1)];
  if (tools && input !== "mended" && (input === "endless" || last.role === "user")) return calls("search", {});
  return says(input === "broken" || (input === "mended" && last.content === input) ? "{}" : { n: 1 });
}

for (const [language, api] of [
  ["python", "llama"],
  ["typescript", "ollama"],
])
  test(`a program in ${language}, benched as one, gets its variant's score`, async ({ folder }) => {
    const [lab, engine] = [folder(AS_PROGRAMS), await startEngine({ api, reply: byInput })];
    const { command } = await exported(lab, "a", language);
    const flags = ["--variant", "a", "--program", command, "--engine", engine.url, "--json", "-"];
    const { stdout, stderr } = await etabli(["bench", lab.path, ...flags]).finally(engine.close);
    const passes = JSON.parse(stdout).variants.map(({ results }) => results.map(({ outcome }) => outcome === "pass"));
    expect(passes, stderr).toEqual(Array(2).fill([true, false, true, false, false, true, true, false]));
    expect(JSON.parse(stdout).variants.map(({ score }) => score)).toEqual([0.5, 0.5]);
  });

const EVERYTHING = {
  "x.lab.yaml": {
    version: 1,
    cases: "cases.json",
    notes: "notes",
    variables: ["who"],
    mcpServers: {
      one: fixtureServer({
        ONLY: "count,env,refuse,structured",
        INSTRUCTIONS: "Count first.",
        API_KEY: "sk-hush-hush",
      }),
      two: { command: "etabli", args: ["notes-server"], env: { NOTES_DIR: "notes", TOKEN: "${TOKEN:-hush-again}" } },
    },
    defaults: { prompt: "p.txt", message: "m.txt", instructions: "AGENTS.md", examples: "examples.json", seed: 3 },
    variants: [
      {
        name: "all",
        tools: "t.json",
        skills: "skills",
        servers: ["one", "two"],
        serverInstructions: true,
        describe: "d.json",
        schema: "s.json",
        schemaInPrompt: true,
        constrain: true,
        repairs: 2,
      },
      { name: "grammar", grammar: "g.gbnf" },
      { name: "tools", tools: "t.json", maxSteps: 2 },
    ],
  },
  "cases.json": [{ input: "Hello", who: "{{input}}", expect: { contains: "x" } }],
  "p.txt": `${AWKWARD}{{ who }}\r\n`,
  "m.txt": "{{who}} says: {{input}} {{other}}",
  "AGENTS.md": AWKWARD,
  "examples.json": [
    { role: "user", content: "I am {{who}}" },
    ...["count", "size"].flatMap((name) => [
      {
        role: "assistant",
        content: "",
        tool_calls: [{ id: name, type: "function", function: { name, arguments: "{}" } }],
      },
      { role: "tool", tool_call_id: name, content: "1" },
    ]),
    { role: "assistant", content: AWKWARD },
  ],
  "g.gbnf": 'root ::= "x"',
  "s.json": {
    type: "object",
    properties: {
      category: { enum: ["é", 1], type: "string" },
      items: { items: { properties: { type: { const: 1 } }, required: ["type", "b"] }, minItems: 2 },
    },
    required: ["day"],
    additionalProperties: false,
  },
  "d.json": {
    env: { hidden: true },
    two_search_notes: { description: AWKWARD, parameters: { query: "Mine" } },
    fixed: { description: "Tuned" },
    count: { name: "size" },
    size: { name: "count" },
    load_skill: { name: "read_guide" },
  },
  "t.json": [
    {
      name: "search_notes",
      builtin: "search_notes",
      parameters: { type: "object", properties: { query: { type: "string" } } },
    },
    { name: "fixed", result: "é".repeat(5000), confirm: true },
    { name: "by-hand" },
    { name: "size", run: "size.js" },
    { name: "size.again", run: "size.js" },
  ],
  "size.js":
    'export default (_, { notes, state }) => { console.log("noise"); if (state.seen) throw new Error("seen"); state.seen = 1; return { notes }; }',
  "notes/a.md": `${"The Gärden grows.\r\n".repeat(7)}Nothing.`,
  "skills/tea/SKILL.md": `---\nname: tea\ndescription: About tea\n---\n${"Steep. ".repeat(900)}`,
  "skills/tea/the garden": "Pick the leaves.",
};

test("a lab with every feature is sent the same in French", async ({ folder }) => {
  const lab = folder({ ...EVERYTHING, "x.lab.yaml": { ...EVERYTHING["x.lab.yaml"], language: "fr" } });
  const env = { API_KEY: "sk-hush-hush", TOKEN: "t" };
  const { wanted } = await expectSameAsBench(lab, "all", erratic, ["Hello", "who={{input}}"], env);
  expect(wanted.at(-1).messages.at(-1).content).toMatch(/^Ta réponse n'a pas été acceptée/);
});

test("a lab with every feature is sent the same, its text stays text, and its keys are not written", async ({
  folder,
}) => {
  const lab = folder(EVERYTHING);
  const env = { API_KEY: "sk-hush-hush", TOKEN: "t" };
  const { wanted } = await expectSameAsBench(lab, "all", erratic, ["Hello", "who={{input}}"], env);
  expect(wanted.map((body) => [Boolean(body.tools), Boolean(body.response_format)])).toEqual([
    [true, false],
    [true, false],
    [false, true],
    [false, true],
    [false, true],
  ]);
  expect(wanted[0].messages[0].content).toContain("Count first.");
  await expectSameAsBench(lab, "grammar", erratic, ["Hello", "who={{input}}"]);
  for (const [path, text] of LANGUAGES.flatMap((language) =>
    readdirSync(lab.at(`out/all-${language}`))
      .filter((name) => name.includes("."))
      .map((name) => [name, readFileSync(lab.at(`out/all-${language}/${name}`), "utf8")]),
  ))
    expect(text, path).not.toMatch(path.startsWith("main.") ? /hush|process\.exit\(9\)/ : /hush/);

  const types = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--noUnusedLocals",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  const programs = ["all", "grammar"].map((variant) => lab.at(`out/${variant}-typescript/main.ts`));
  expect(await run(join(ROOT, "node_modules/.bin/tsc"), [...types, ...programs])).toMatchObject({
    status: 0,
    stdout: "",
  });
});

for (const language of LANGUAGES)
  test(`in ${language}, retries and steps are bounded, and a change needs approval`, async ({ folder }) => {
    const { start } = await exported(folder(EVERYTHING), "tools", language);
    const args = ["Hello", "who=me"];
    const busy = await start(() => ({ status: 503, headers: { "retry-after-ms": "1" } }), args);
    expect([busy.status, busy.sent.length, busy.stdout]).toEqual([1, 3, ""]);
    const looping = await start(() => calls("fixed", {}), args);
    expect([looping.status, looping.sent.length]).toEqual([1, 2]);
    expect(looping.stderr).toMatch(/^model.*\ncall.*\nresult.*needs approval.*\nmodel.*\nfailed.*after 2 steps/);
    expect(await start(() => says("Fine."), ["Hello"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Add who=VALUE"),
    });
    expect(await start(() => says("Fine."), args)).toMatchObject({ status: 0, stdout: "Fine.\n" });
  });

for (const language of LANGUAGES)
  test(`in ${language}, a tool that the bench stands in for is really called, once it is approved`, async ({
    folder,
  }) => {
    const lab = folder({
      ...labWith({ one: fixtureServer({ ONLY: "count" }) }, [], [{ name: "a", describe: "d.json" }]),
      "d.json": { count: { name: "tally", result: "Done." } },
    });
    const { start } = await exported(lab, "a", language);
    expect((await start(obedient, ["tally"])).stdout).toContain("needs approval");
    expect((await start(obedient, ["tally"], { ALLOW_CHANGES: "1" })).stdout).toBe("Got 1\n");
  });

for (const language of LANGUAGES)
  test(`in ${language}, each row of a file is sent as the bench sends it, with servers and scripts afresh`, async ({
    folder,
  }) => {
    const lab = folder({
      "x.lab.yaml": {
        version: 1,
        cases: "c.csv",
        variables: ["city"],
        checks: { maxWords: 50 },
        mcpServers: { one: fixtureServer({ ONLY: "count", INSTRUCTIONS: "Count first." }) },
        variants: [
          { name: "a", prompt: "p.txt", tools: "t.json", servers: ["one"], serverInstructions: true },
          { name: "bare", prompt: "p.txt" },
        ],
      },
      "p.txt": "In {{city}}.",
      "t.json": [{ name: "tick", run: "tick.js" }],
      "tick.js": "let calls = 0;\nexport default (_, { state }) => [++calls, (state.n = (state.n ?? 0) + 1)];",
      "c.csv": '\ufeffNote;Message;City\r\n1;"Allô,\r\n""x""; y"; Lyon \r\n;;\n2;a 5" nail;Nice\r\n',
      "c.jsonl":
        '{"input": 1.50, "vars": {"city": {"id": 7}}}\n{"input": "down"}\n{"city": "x"}\n{"input": "a", "history": [{}]}\n{"input": "b"}',
      "c.txt": "one\r\n\r\ntwo, three\r\n",
      "open.csv": 'input,city\n"a,b\nc,d\n',
      "long.csv": "input,city\na,b\nc,d,e\n",
      "other.csv": "body,city\na,b\n",
      "list.jsonl": '{"input": "a"}\n[1]\n',
      "ansi.txt": Buffer.from("café", "latin1"),
    });
    const counting = ({ messages }) =>
      messages.at(-1).role === "user"
        ? {
            calls: [
              ["tick", {}],
              ["count", {}],
            ],
          }
        : says("é");
    const engine = await engineWith(counting);
    await etabli(["bench", lab.path, "--variant", "a", "--engine", engine.url, "--trust"]);
    await engine.close();
    const whole = await (
      await exported(lab, "a", language)
    ).start(counting, ["--inputs", lab.at("c.csv")], { ALLOW_CHANGES: "1" });
    expect(whole.sent, whole.stderr).toEqual(bodiesOf(engine));
    expect([whole.status, whole.stdout]).toEqual([
      0,
      jsonLines(
        { row: 1, input: 'Allô,\r\n"x"; y', reply: "é", error: null },
        { row: 2, input: 'a 5" nail', reply: "é", error: null },
      ),
    ]);

    const { start } = await exported(lab, "bare", language);
    const echo = ({ messages }) =>
      says(messages.at(-1).content === "down" ? "" : messages.map(({ content }) => content).join(" "));
    async function on(file) {
      const { status, stdout, stderr, sent } = await start(echo, ["--inputs", lab.at(file), "city=Paris"]);
      const rows = stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
      return [status, sent.length > 0 ? rows.map(({ reply, error }) => error ?? reply) : stderr];
    }
    expect(await on("c.txt")).toEqual([0, ["In Paris. one", "In Paris. two, three"]]);
    expect(await on("c.jsonl")).toEqual([
      1,
      [
        'In {"id":7}. 1.50',
        "The reply is not valid: it is empty",
        'The row has no "Message".',
        expect.stringContaining("conversation"),
        "In Paris. b",
      ],
    ]);
    const causes = {
      "open.csv": "not closed",
      "long.csv": "Row 2 has more",
      "other.csv": "No row has",
      "list.jsonl": "Row 2 is not",
      "ansi.txt": "UTF-8",
      "none.csv": "none.csv",
    };
    for (const [file, cause] of Object.entries(causes))
      expect(await on(file)).toEqual([1, expect.stringContaining(cause)]);
  });

test("a Python function takes the place of a script, and then no Établi is started", async ({ folder }) => {
  const { out, start } = await exported(folder(EVERYTHING), "tools", "python");
  const edit = (name, from, to) =>
    writeFileSync(join(out, name), readFileSync(join(out, name), "utf8").replace(from, to));
  edit("main.py", "FUNCTIONS = {}", 'FUNCTIONS = {"size": lambda: {"é": 1}}');
  edit("settings.json", "etabli.js", "gone.js");
  const reply = ({ messages }) => (messages.at(-1).role === "tool" ? says(messages.at(-1).content) : calls("size", {}));
  expect(await start(reply, ["Hello", "who=me"])).toMatchObject({ status: 0, stdout: '{"é":1}\n' });
});

const THINKER = {
  "x.lab.yaml": {
    version: 1,
    cases: "cases.json",
    defaults: { model: "m", tools: "t.json", schema: "s.json", constrain: true, contextSize: 512 },
    variants: [{ name: "a" }, { name: "open", schema: "open.json" }],
  },
  "cases.json": [{ input: "Hello", expect: { contains: "x" } }],
  "t.json": [{ name: "add", result: "3" }],
  "s.json": { type: "object", additionalProperties: false },
  "open.json": { type: "object" },
};
const thinker = ({ messages, tools }) =>
  tools && messages.length < 4 ? calls("add", {}, { reasoning: "Let me add." }) : says("{}");

function service(name) {
  const { reply, ...options } = provider(name);
  const refusal = (body) => reply(body).status && reply(body);
  return { ...options, refusal, reply: (body) => refusal(body) || thinker(body) };
}

const LEVELS = {
  default_generation_settings: {},
  chat_template: "{{ reasoning_effort }}",
  chat_template_caps: { reasoning_effort_levels: ["minimal", "high"] },
};
const cutShort = (body) =>
  body.messages.length === 1 ? calls("add", '{"a', { reasoning: "Let me add.", finish: "length" }) : thinker(body);
const OF_OLLAMA = {
  "/api/version": { version: "0.33.0" },
  "/api/show": { thinking: { values: ["low", "high"] }, parameters: "typical_p 0.5" },
};

/** The variant, the engine, and some of the last request. */
const DIALECTS = {
  "a llama-server with levels of thinking": [
    "a",
    { routes: { "/props": LEVELS }, reply: cutShort },
    { chat_template_kwargs: { reasoning_effort: "minimal" } },
  ],
  Ollama: [
    "a",
    { api: "ollama", routes: OF_OLLAMA },
    { think: "low", options: { num_ctx: 512, presence_penalty: 0, typical_p: 1 } },
  ],
  OpenAI: ["a", service("OpenAI"), { response_format: { json_schema: { strict: true } }, max_completion_tokens: 1024 }],
  "OpenAI, with a schema that cannot be strict,": ["open", service("OpenAI"), { response_format: {} }],
};

for (const [name, [variant, options, last]] of Object.entries(DIALECTS))
  test(`${name} is sent what the bench sends it`, async ({ folder }) => {
    const engine = { models: ["m"], reply: thinker, ...options };
    const { wanted } = await expectSameAsBench(folder(THINKER), variant, engine, ["Hello"], { MODEL: "m" });
    expect(wanted).toHaveLength(4);
    expect(wanted.at(-1)).toMatchObject(last);
    expect(JSON.stringify(wanted.at(-1))).toContain("Let me add.");
  });

const SECRET = 'hush/"é" hush';
const LONG = "long".repeat(17);
const callsAll = ({ messages, tools }) =>
  messages.length === 1
    ? { calls: tools.map((tool) => [tool.function.name, sampleOf(tool.function.parameters)]) }
    : says("Done.");

test("servers of every age are named and read as in the bench, and their secrets are blotted out", async ({
  folder,
}) => {
  const remote = await overHttp(fixtureServer({ HTTP: "key", ONLY: "tell", TELL: "open-sesame" }));
  const NAMES = `3d.view,a.b,a_b,mine,${LONG}1,${LONG}2`;
  const servers = {
    modern: fixtureServer({
      FAULT: "modern",
      ONLY: `tell,complain,ramble,ask,${NAMES}`,
      NAMES,
      TELL: "${API_KEY}",
      INSTRUCTIONS: "Use ${DATABASE}, ${BUILD} and ${PLAIN}.",
    }),
    shy: fixtureServer({ FAULT: "shy", ONLY: "refuse" }),
    remote: { url: remote.url, headers: { Authorization: "Bearer ${WORD}" } },
    python: { command: python, args: ["server.py"] },
  };
  const lab = folder({
    ...labWith(servers, THINKER["cases.json"], [
      { name: "a", tools: "t.json", describe: "d.json", serverInstructions: true },
    ]),
    "server.py": readFileSync(join(ROOT, "e2e/engines/server.py")),
    "t.json": [{ name: "mine" }],
    "d.json": { mine: { hidden: true }, modern_a_b_2: { description: "The second" } },
  });
  const env = {
    API_KEY: SECRET,
    WORD: "open-sesame",
    DATABASE: "db://me:hush-hush@here",
    BUILD: "hush1234".repeat(3),
    PLAIN: "ordinary",
  };
  const reply = (body) => callsAll({ ...body, messages: body.messages.slice(1) });
  const { wanted, logs } = await expectSameAsBench(lab, "a", reply, ["Hello"], env).finally(remote.close);
  expect(wanted[0].messages[0].content).toBe("Use db://me:${DATABASE}@here, ${BUILD} and ordinary.");
  expect(wanted[0].tools.map((tool) => tool.function.name)).toEqual(
    expect.arrayContaining(["_3d_view", "modern_mine", "modern_a_b_2"]),
  );
  for (const text of [JSON.stringify(wanted), ...logs]) {
    expect(text).toContain("${API_KEY}");
    expect(text).not.toMatch(/hush|sesame/);
  }
});

test("a parameter behind a root $ref is reworded as in the bench", async ({ folder }) => {
  const inputSchema = { type: "object", $ref: "#/$defs/Node", $defs: { Node: { properties: { label: {} } } } };
  const server = `import { createInterface } from "node:readline";
    const about = { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } };
    for await (const line of createInterface(process.stdin)) {
      const { id, method } = JSON.parse(line);
      const result = method === "initialize" ? about : { tools: [${JSON.stringify({ name: "plant", inputSchema })}] };
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    }`;
  const lab = folder({
    ...labWith({ trees: { command: "node", args: ["s.mjs"], legacy: true } }, THINKER["cases.json"], [
      { name: "a", describe: "d.json" },
    ]),
    "s.mjs": server,
    "d.json": { plant: { parameters: { label: "Mine" } } },
  });
  const { wanted } = await expectSameAsBench(lab, "a", () => says("Fine."), ["Hello"]);
  expect(wanted[0].tools[0].function.parameters.$defs.Node.properties.label).toEqual({ description: "Mine" });
});
for (const api of ["llama", "ollama"])
  test(`long ids and Pydantic's schemas and results go to ${api} as in the bench`, async ({ folder }) => {
    const ID = "1234567890123456789";
    const made = [
      ["find", `{"id":${ID}}`],
      ["both", `{"id":${ID},"code":"Ab"}`],
      ["naive", '{"due":"2026-01-31T09:30:00Z"}'],
      ["naive", '{"due":"2026-01-31T09:30:00"}'],
    ];
    const ofOllama = made.map(([name, args]) => `{"function":{"name":"${name}","arguments":${args}}}`).join();
    const raw = `{"message":{"role":"assistant","content":"","tool_calls":[${ofOllama}]},"done":true,"done_reason":"stop"}`;
    const first = api === "ollama" ? { raw } : { calls: made };
    const engine = {
      api,
      ...(api === "ollama" && { routes: OF_OLLAMA }),
      models: ["m"],
      reply: ({ messages }) => (messages.length > 1 ? says("Done.") : first),
    };
    const lab = folder({
      ...labWith({ orders: { command: python, args: ["orders.py"] } }, THINKER["cases.json"]),
      "orders.py": readFileSync(join(ROOT, "e2e/engines/orders.py")),
    });
    const { wanted, ids, warnings } = await expectSameAsBench(lab, "a", engine, ["Hello"], { MODEL: "m" });
    expect(wanted[1].messages.slice(2).map(({ content }) => content)).toEqual([
      `Found 1 order.\n{"id":${ID},"name":"Zoé \\"Z\\"","total":"12.50","weight":2,"paid":true}`,
      expect.stringMatching(/^\{"id":1234567890123456789,.*\n\{"id":1234567890123456790,.*$/),
      '{"due":"2026-01-31T09:30:00"}',
      expect.stringContaining("the time zone is missing"),
    ]);
    expect(new Set(ids)).toEqual(new Set([ID, "1234567890123456790"]));
    expect(warnings).toContainEqual({ code: "result-off-schema", message: expect.stringMatching(/naive.*time zone/) });
  });

test("the reference server, whose tools depend on what a client can do, offers the same ones", async ({ folder }) => {
  const lab = folder(labWith({ all: referenceServer("everything") }, [{ input: "get-tiny-image", contains: "x" }]));
  await expectSameAsBench(lab, "a", obedient, ["get-tiny-image"]);
});

for (const language of LANGUAGES)
  test(`in ${language}, a server or an engine that fails is no answer, and shows no key`, async ({ folder }) => {
    const servers = { one: fixtureServer({ ONLY: "die", TELL: "${API_KEY}" }) };
    const lab = folder(labWith(servers, [], [{ name: "a" }, { name: "bare", servers: [] }]));
    const died = await (await exported(lab, "a", language)).start(obedient, ["die"], { API_KEY: SECRET });
    expect([died.status, died.sent.length, died.stdout]).toEqual([1, 1, ""]);
    expect(died.stderr).toMatch(/Started with \$\{API_KEY\}[^]*out of memory/);
    expect(died.stderr).not.toContain("hush");

    const { start } = await exported(lab, "bare", language);
    const [denied, filtered, refused] = await Promise.all([
      start(() => ({ status: 401, body: '[{"message":"Wrong key sk-hush"}]' }), ["Hello"], { ENGINE_KEY: "sk-hush" }),
      start(() => says("Once upon", { finish: "content_filter: RECITATION" }), ["Hello"]),
      start(() => ({ refusal: "I cannot." }), ["Hello"]),
    ]);
    expect(denied).toMatchObject({ status: 1, stderr: expect.stringContaining("Wrong key ***") });
    expect(filtered).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("RECITATION") });
    expect(refused).toMatchObject({ status: 0, stdout: "I cannot.\n" });
  });
