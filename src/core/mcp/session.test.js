import { once } from "node:events";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { etabli, pageOf, ROOT, scratchFolder, servePage, start } from "../../../tests/support/command.js";
import { engineForTest, never, problemOf, SEEDED, services } from "../../../tests/support/core.js";
import { fixtureServer, labWith, notesOverHttp, obedient, overHttp, survivors } from "../../../tests/support/mcp.js";
import { deadAddress } from "../../../tests/support/mock-engine.js";
import { launch } from "../../node/host/launch";
import { jsonText, parseJson } from "../base/json";
import { attempt } from "../base/problem";
import { importServers } from "../edits/import-servers";
import { sourceLine, withVariableValues } from "../lab/server-config";
import { hiddenCharacters, servedTools } from "../lab/server-listing";
import { McpSession } from "./session";
import fc from "fast-check";

vi.setConfig({ testTimeout: 60_000 });

function folderWith(files) {
  const folder = scratchFolder(files);
  onTestFinished(folder.remove);
  return (path = "") => join(folder.path, path);
}

async function open(config, more) {
  const blank = "url" in config ? { headers: {} } : { args: [], env: {}, cwd: "" };
  const platform = { launch: launch.bind(null, ROOT), routes: [{ via: "http", fetch }] };
  const session = await McpSession.open({
    name: "s",
    config: { ...blank, legacy: false, ...config },
    values: {},
    platform,
    validator: services.validator,
    timeoutSeconds: 30,
    ...more,
  });
  onTestFinished(() => session.close());
  return session;
}
const call = (session, name, args = {}, watcher = {}) => session.call(name, args, { signal: never, ...watcher });

async function listening(started) {
  const server = await started;
  onTestFinished(server.close);
  return { url: server.url };
}

describe.each([
  ["2026-07-28", false],
  ["2025-11-25", true],
])("in revision %s", (revision, legacy) => {
  test.each(["stdio", "http"])("a server is listed and called over %s", async (via) => {
    const session = await open({
      ...(via === "stdio"
        ? fixtureServer({ FAULT: "banner" })
        : await listening(overHttp(fixtureServer({ HTTP: "plain" })))),
      legacy,
    });
    expect(session.listing).toMatchObject({ identity: "fixture 1.2.3", revision, via });
    const frames = [];
    expect(
      await call(session, "écho.text", { said: "a\u2028é" }, { onFrame: ({ kind }) => frames.push(kind) }),
    ).toEqual({ ok: true, text: "a\u2028é" });
    expect(frames).toEqual(["sent", "received"]);
    expect(await call(session, "structured")).toEqual({ ok: true, text: '{"items":[]}' });
    expect(await call(session, "refuse")).toEqual({ ok: false, text: "error: no such thing" });
    expect(await call(session, "absent")).toMatchObject({ ok: false, text: expect.stringContaining("absent") });
  });

  test("a server's question gets the user's answer, or is declined where there is no one to ask", async () => {
    const session = await open({ ...fixtureServer({ INSTRUCTIONS: "Ask first." }), legacy });
    const onQuestion = vi.fn(async () => ({ action: "accept", content: { size: 3 } }));
    const onProgress = vi.fn();
    expect(JSON.parse((await call(session, "ask", {}, { onQuestion, onProgress })).text)).toEqual({
      action: "accept",
      content: { size: 3 },
    });
    expect(onProgress).not.toHaveBeenCalled();
    expect(onQuestion.mock.calls[0][0]).toMatchObject({
      server: "s",
      message: "What size?",
      schema: { required: ["size"] },
    });
    expect(JSON.parse((await call(session, "ask")).text)).toEqual({ action: "decline" });
    expect(session.listing.instructions).toBe("Ask first.");
  });

  test("a tool that a call announces is listed by the time that it returns", async () => {
    const session = await open({ ...fixtureServer(), legacy });
    await call(session, "grow");
    expect([session.listing.announcesTools, session.listing.tools.at(-1).name]).toEqual([true, "grown"]);
  });

  test("progress is heard, a cancellation reaches the server, and a new tool is noticed", async () => {
    const [stop, frames, onListChanged] = [new AbortController(), [], vi.fn()];
    const session = await open(
      { ...fixtureServer(), legacy },
      { onFrame: ({ text }) => frames.push(text), onListChanged },
    );
    await expect(
      call(session, "wait", {}, { signal: stop.signal, onProgress: ({ message }) => stop.abort(message) }),
    ).rejects.toBe("half way");
    await expect.poll(() => frames).toContain("cancelled\n");
    await call(session, "grow");
    await expect
      .poll(() => onListChanged.mock.lastCall?.[0].listing.tools.at(-1).name, { timeout: 10_000 })
      .toBe("grown");
  });
});

describe.each(["stdio", "json", "events"])("a server that writes its own JSON, by %s,", (FORM) => {
  const ID = "1234567890123456789";
  const server = { command: "node", args: [join(ROOT, "tests/support/plain-server.js")], env: { FORM } };
  const opened = async () => open({ ...(FORM === "stdio" ? server : await listening(overHttp(server))) });

  test("gets and gives long ids with their digits, and has its faulty result passed on", async () => {
    const session = await opened();
    expect(jsonText(session.listing.tools[0].parameters)).toContain(`{"enum":[${ID}]}`);
    expect(session.listing).not.toHaveProperty("announcesTools");
    const echo = (json, watcher) => call(session, "echo", parseJson(json), watcher);
    expect(await echo(`{"id": ${ID}}`)).toEqual({ ok: true, text: `Found 1 é.\n{"id":${ID}}` });
    expect(await echo(`{"id": "${ID}"}`)).toMatchObject({
      ok: true,
      text: `Found 1 é.\n{"id":"${ID}"}`,
      warning: { code: "result-off-schema", tool: "echo", error: { instancePath: "/id" } },
    });
    expect((await echo("{}")).warning).toEqual({ code: "result-off-schema", server: "s", tool: "echo" });
    const { text, json } = await echo(`{"id": ${ID}}`, { isWhole: true });
    expect([text, jsonText(json)]).toEqual(["Found 1 é.", `{"id":${ID}}`]);
  });
});

describe("a failure names its cause", () => {
  const script = (source) => ({ command: "node", args: ["-e", source] });
  test.each([
    [{ command: "no-such-command" }, { code: "command-not-found", path: expect.stringContaining(process.env.PATH) }],
    [{ command: "./package.json" }, { code: "command-refused", detail: "EACCES" }],
    [
      { command: "node", cwd: "gone" },
      { code: "folder-missing", folder: "gone" },
    ],
    [
      script("console.error('No module named mcp'); process.exit(3)"),
      { code: "server-exited", status: "3", stderr: "No module named mcp" },
    ],
    [{ command: "${TOOL}" }, { code: "server-variable", name: "TOOL" }],
    [{ url: "ftp://localhost" }, { code: "bad-address" }],
  ])("at the start: %j", async (config, problem) => expect(await problemOf(open(config))).toMatchObject(problem));

  test("of a server that never answers", async () =>
    expect(await problemOf(open(script("setInterval(() => {}, 1000)"), { timeoutSeconds: 0.3 }))).toMatchObject({
      code: "server-silent",
    }));

  test.each([
    ["die", { code: "server-exited", status: "7", stderr: expect.stringMatching(/out of memory$/) }],
    ["print", { code: "server-noise", noise: expect.stringMatching(/^debug/) }],
    ["flood", { code: "message-too-large" }],
  ])("in the call %s", async (tool, problem) =>
    expect(await problemOf(call(await open(fixtureServer()), tool))).toMatchObject(problem),
  );

  test("over HTTP", async () => {
    const locked = await listening(overHttp(fixtureServer({ HTTP: "key" })));
    expect(await problemOf(open({ url: await deadAddress() }))).toMatchObject({ code: "server-unreachable" });
    expect(await problemOf(open(locked))).toMatchObject({ code: "server-status", status: 401 });
    const session = await open(
      { ...locked, headers: { authorization: "Bearer ${K}" } },
      { values: { K: "open-sesame" } },
    );
    expect(await problemOf(call(session, "die"))).toMatchObject({ code: "server-unreachable" });
  });
});

test("a server that dies at the question about its protocol is started again without it", async () =>
  expect((await open(fixtureServer({ FAULT: "shy" }))).listing.revision).toBe("2025-11-25"));

test("a script finds our node though the PATH has none, as with nvm", async () => {
  const at = folderWith({ run: `#!/usr/bin/env node\nimport(${JSON.stringify(fixtureServer().args[0])});` });
  chmodSync(at("run"), 0o755);
  expect((await open({ command: at("run"), env: { PATH: at() } })).listing.identity).toBe("fixture 1.2.3");
});

test("a password inside an address is kept from the model, tool names are not touched, and other values count as a change", async () => {
  const config = fixtureServer({ A: "${DATABASE_URL}", B: "${DB_PASS}", C: "${PWD}" });
  const values = { DATABASE_URL: "postgres://me:hunter22@db", DB_PASS: "structured", PWD: "/somewhere" };
  const session = await open(config, { values });
  expect(JSON.parse((await call(session, "env")).text)).toMatchObject({
    A: "postgres://me:${DATABASE_URL}@db",
    C: "/somewhere",
  });
  expect(session.listing.tools.map(({ name }) => name)).toContain("structured");
  expect((await open(config, { values: { ...values, PWD: "/other" } })).listing.digest).not.toBe(
    session.listing.digest,
  );
});

describe("etabli bench", () => {
  async function bench(files, flags = ["--trust"], env = {}) {
    const engine = await engineForTest({ reply: obedient });
    const at = folderWith(files);
    const { stdout, ...rest } = await etabli(
      ["bench", at(), "--engine", engine.url, "--json", "-", "--record", at("record"), ...flags],
      env,
    );
    const variants = stdout && JSON.parse(stdout).variants;
    return { ...rest, at, engine, variants, replies: variants && variants[0].results.map(({ reply }) => reply) };
  }
  const inputs = (...texts) => texts.map((input) => ({ input, contains: "Got" }));

  test("launches nothing without --trust, and shows the command", async () => {
    const { status, stderr } = await bench(labWith({ s: { command: "rm", args: ["a b"] } }, inputs("pid")), []);
    expect([status, stderr]).toEqual([2, expect.stringContaining('`rm "a b"`')]);
  });

  test("keeps a long id's digits from the model to the server, and in its report", async () => {
    const args = '{"id":1234567890123456789}';
    const s = { command: "node", args: [join(ROOT, "tests/support/plain-server.js")], env: { FORM: "stdio" } };
    const lab = labWith({ s }, `[{"input": ${JSON.stringify(`echo ${args}`)}, "contains": "Got", "args": ${args}}]`);
    const [engine, at] = [await engineForTest({ reply: obedient }), folderWith(lab)];
    const { stdout } = await etabli(["bench", at(), "--engine", engine.url, "--json", "-", "--trust"]);
    expect(JSON.parse(stdout).variants[0].results).toMatchObject([
      { outcome: "pass", reply: `Got Found 1 é.\n${args}` },
    ]);
    expect(stdout.match(/"id": [\d{].*/g)).toEqual(Array(3).fill('"id": 1234567890123456789'));
  });

  test("restarts a server after a run that may have changed it, and only then", async () => {
    const { replies } = await bench(labWith({ s: fixtureServer() }, inputs("pid", "pid", "count", "count", "pid")));
    expect(replies.slice(1, 4)).toEqual([replies[0], "Got 1", "Got 1"]);
    expect(replies[4]).not.toBe(replies[0]);
  });

  test("gives runs at the same time a server each, and leaves no process", async () => {
    const pids = folderWith({})("pids");
    const lab = labWith({ s: fixtureServer({ PIDS: pids }) }, inputs("count", "count", "count"));
    expect((await bench(lab, ["--trust", "--concurrency", "3"])).replies).toEqual(Array(3).fill("Got 1"));
    await expect.poll(() => survivors(pids)).toEqual([]);
  });

  test("counts a dead server as an error, and goes on with a new one", async () => {
    const { status, variants, stderr } = await bench(labWith({ s: fixtureServer() }, inputs("die", "count")));
    expect([status, variants[0].results.map(({ outcome }) => outcome)]).toEqual([3, ["error", "pass"]]);
    expect(stderr).toMatch(/exited with 7.*out of memory/s);
  });

  test("passes on only the environment that it should, and keeps a key out of what it writes", async () => {
    const env = { ETABLI_API_KEY: "engine-secret", OTHER: "not-yours", MY_TOKEN: "server-secret" };
    const { replies, at } = await bench(
      labWith({ s: fixtureServer({ GIVEN: "${MY_TOKEN}" }) }, inputs("env")),
      ["--trust"],
      env,
    );
    const { HOME: _1, LOGNAME: _2, SHELL: _3, TERM: _4, USER: _5, PATH: _6, ...rest } = JSON.parse(replies[0].slice(4));
    expect(rest).toEqual({ GIVEN: "${MY_TOKEN}" });
    expect(readFileSync(at("record"), "utf8")).not.toMatch(/secret|not-yours/);
  });

  test("declines a server's question and says so, and sends its instructions only where a variant asks", async () => {
    const engine = await engineForTest({ reply: obedient });
    const variants = [{ name: "a" }, { name: "b", serverInstructions: true }];
    const at = folderWith(
      labWith({ s: fixtureServer({ INSTRUCTIONS: "Ask first." }) }, [{ input: "ask", contains: "decline" }], variants),
    );
    const { status, stderr } = await etabli(["bench", at(), "--engine", engine.url, "--trust", "--min-score", "1"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/asked "What size\?".*declined/)]);
    expect(engine.requests.map(({ body }) => body.messages[0].content)).toEqual([
      "ask",
      "ask",
      "Ask first.",
      "Ask first.",
    ]);
  });

  test("leaves out a tool whose schema is odd, with a warning, and runs the others", async () => {
    const engine = await engineForTest({ reply: obedient });
    const server = readFileSync(join(ROOT, "bench/catalogue/server.mjs"), "utf8").replace(
      'query: { type: "string"',
      'query: { type: "text"',
    );
    const cases = [{ input: 'check_stock {"reference": "CL-600"}', contains: "42" }];
    const at = folderWith({ ...labWith({ s: { command: "node", args: ["s.mjs"] } }, cases), "s.mjs": server });
    const { status, stderr } = await etabli(["bench", at(), "--engine", engine.url, "--trust", "--min-score", "1"]);
    expect([status, stderr]).toEqual([0, expect.stringContaining('"search_products" of the server "s" is left out')]);
    expect(engine.requests[0].body.tools.map((tool) => tool.function.name)).toEqual([
      "check_stock",
      "delivery_time",
      "closing_time",
    ]);
  });

  test("lays a variant's wording over a server's, and tells colliding names apart", async () => {
    const lab = labWith(
      { one: fixtureServer(), two: fixtureServer({ WORDING: "Counts.\u202e" }) },
      inputs('two_echo_text {"said": "hi"}'),
      [{ name: "a", describe: "d.yaml" }],
    );
    const { engine, replies, stderr } = await bench({
      ...lab,
      "d.yaml": "one_count: { description: Mine. }\none_pid: { hidden: true }",
    });
    expect(engine.requests[0].body.tools.slice(0, 2)).toMatchObject([
      { function: { name: "one_count", description: "Mine." } },
      { function: { name: "one_env" } },
    ]);
    expect([replies, stderr]).toEqual([["Got hi"], expect.stringContaining("U+202E")]);
  });
});

describe("the bridge", () => {
  const socketTo = (url, token, headers) => new WebSocket(`${url.replace("http", "ws")}api/bridge`, token, { headers });

  test("refuses a missing token and a foreign Origin or Host", async () => {
    const server = await servePage();
    onTestFinished(server.close);
    const token = await server.proof();
    const outcome = (...how) =>
      once(socketTo(server.root, ...how), "open").then(
        () => "open",
        ({ message }) => /\d+/.exec(message)[0],
      );
    const callers = [
      [token],
      [undefined],
      ["0".repeat(64)],
      [token, { origin: "http://localhost:1" }],
      [token, { host: "other.test" }],
    ];
    expect(await Promise.all(callers.map((how) => outcome(...how)))).toEqual(["open", "403", "403", "403", "403"]);
  });

  test.each(["socket", "SIGINT", "SIGTERM", "SIGHUP"])("leaves no process behind after %s", async (end) => {
    const pids = folderWith({ pids: "0\n" })("pids");
    const child = start(["--no-open", "--port", "0"]);
    onTestFinished(() => child.kill());
    const { root, proof } = await pageOf(child);
    const socket = socketTo(root, await proof());
    await once(socket, "open");
    socket.send(JSON.stringify({ launch: { ...fixtureServer({ PIDS: pids }), cwd: "" }, lab: { files: [] } }));
    await expect.poll(() => survivors(pids), { timeout: 20_000 }).toHaveLength(2);
    if (end === "socket") socket.terminate();
    else child.kill(end);
    await expect.poll(() => survivors(pids), { timeout: 10_000 }).toEqual([]);
  });
});

describe.each(["stdio", "http"])("the notes server over %s", (via) => {
  test.each([false, true])("serves its folder and nothing else (legacy: %s)", async (legacy) => {
    const at = folderWith({
      "secret.md": "Secret",
      "notes/Été/a b.md": "Backups run at two.",
      "notes/long.md": "x".repeat(9000),
      "notes/.env": "Secret",
    });
    symlinkSync(at("secret.md"), at("notes/link.md"));
    const stdio = { command: "node", args: ["bin/etabli.js", "notes-server"], env: { NOTES_DIR: at("notes") } };
    const session = await open({ ...(via === "stdio" ? stdio : await listening(notesOverHttp(at("notes")))), legacy });
    const text = async (...what) => (await call(session, ...what)).text;
    expect(await text("list_notes")).toBe("long.md\nÉté/a b.md");
    expect(await text("search_notes", { query: "backups secret" })).toBe("Été/a b.md: Backups run at two.");
    expect(await text("read_note", { name: "long.md" })).toMatch(/the whole has 9000\]$/);
    for (const name of ["../secret.md", at("secret.md"), "link.md", ".env", "gone.md"]) {
      expect(await text("read_note", { name })).toMatch(/^error: (no note named|a note's name cannot)/);
      expect(await problemOf(session.read("notes://{name}", { name }))).toMatchObject({ code: "server-failed" });
    }
    expect(await session.read("notes://{name}", { name: "Été/a b.md" })).toBe("Backups run at two.");
    expect(await session.read(session.listing.resources.at(-1).uri, {})).toBe("Backups run at two.");
    expect(await session.prompt("answer_from_notes", { question: "When?" })).toMatchObject([
      { content: expect.stringMatching(/When\?$/) },
    ]);
  });
});

test("the notes server needs a folder", async () =>
  expect(await etabli(["notes-server"], { NOTES_DIR: "" })).toMatchObject({ status: 2, stdout: "" }));

describe("another host's configuration", () => {
  test("is read with its comments and variables, and its secrets are moved out", () => {
    const servers = importServers(`{ // VS Code
      "servers": {
        "git": { "type": "stdio", "command": "npx", "args": ["-y", "x", "--token", "abc", "--api-key=def", "postgres://me:pw@db/x", "\${workspaceFolder}"],
          "env": { "GITHUB_TOKEN": "ghp", "MODE": "fast", "OTHER": "\${input:my-key}" }, "disabled": false, },
        "web": { "url": "https://x.test/a1b2c3d4e5f6g7h8i9j0k1/mcp?api_key=q&v=1", "headers": { "Authorization": "Bearer zzz", "X": "\${env:X}" } } } }`);
    expect(servers.map(({ settings: _settings, ...server }) => server)).toEqual([
      {
        name: "git",
        entry: {
          command: "npx",
          args: ["-y", "x", "--token", "${TOKEN}", "--api-key=${API_KEY}", "postgres://me:${GIT_PASSWORD}@db/x", "."],
          env: { GITHUB_TOKEN: "${GITHUB_TOKEN}", MODE: "fast", OTHER: "${MY_KEY}" },
        },
        values: { TOKEN: "abc", API_KEY: "def", GIT_PASSWORD: "pw", GITHUB_TOKEN: "ghp" },
        leftOut: [],
        isDisabled: false,
      },
      {
        name: "web",
        entry: {
          url: "https://x.test/${WEB_KEY}/mcp?api_key=${API_KEY}&v=1",
          headers: { Authorization: "Bearer ${WEB_TOKEN}", X: "${X}" },
        },
        values: { API_KEY: "q", WEB_KEY: "a1b2c3d4e5f6g7h8i9j0k1", WEB_TOKEN: "zzz" },
        leftOut: [],
        isDisabled: false,
      },
    ]);
  });

  test("loses no secret in a header or in JSON, and an entry that cannot be used is named", () => {
    const args = ["Authorization:Bearer s1", "Authorization: Basic s2", '{"apiKey":"s3"}'];
    const env = { HEADERS: '{"Authorization": "Bearer s4"}', MYSQL_PASS: "s5", AUTHOR: "me", PATH: "/bin" };
    const [server] = importServers(
      JSON.stringify({ a: { command: "x", args, env }, old: { type: "sse", url: "http://localhost:1" } }),
    );
    expect([Object.values(server.values), server.leftOut]).toEqual([["s1", "s2", "s3", "s4", "s5"], ["old"]]);
    expect(JSON.stringify(server.entry)).not.toMatch(/s\d/);
  });

  test("takes for secret what is, and no ordinary setting, and the user has the last word", () => {
    const secret = {
      MYSQL_PW: "hunter2",
      DB_PASSWD: "x1",
      MOT_DE_PASSE: "x2",
      CLE_API: "x3",
      apiKey: "k",
      SENTRY_DSN: "d",
    };
    const ordinary = {
      MAX_TOKENS: "4096",
      AUTH_MODE: "local",
      KEY_FILE: "a.pem",
      SORT_KEY: "name",
      MODEL: "text-embedding-3-small-v2",
      ROOM: "blue",
    };
    const pasted = JSON.stringify({ a: { command: "x", env: { ...secret, ...ordinary } } });
    const [{ values, entry, settings }] = importServers(pasted);
    expect(Object.values(values)).toEqual(Object.values(secret));
    expect(entry.env).toMatchObject(ordinary);

    const idOf = (name) => settings.find((each) => each.name === name).id;
    const [corrected] = importServers(
      pasted,
      new Map([
        [idOf("ROOM"), true],
        [idOf("SENTRY_DSN"), false],
      ]),
    );
    expect(corrected.entry.env).toMatchObject({ ROOM: "${ROOM_SECRET}", SENTRY_DSN: "d" });
    expect(corrected.values.ROOM_SECRET).toBe("blue");
  });

  test("launches the same command once its variables are put back", () => {
    const word = fc
      .array(fc.constantFrom("--token", "key", "=", "a1".repeat(10), "://u:p@", "Bearer ", "&", " ", "/", "x"))
      .map((parts) => parts.join(""));
    fc.assert(
      fc.property(fc.array(word), fc.dictionary(fc.constantFrom("KEY", "MODE"), word), (args, env) => {
        const given = { command: "run", args, env, cwd: "" };
        const [{ entry, values }] = importServers(JSON.stringify({ mcpServers: { s: { command: "run", args, env } } }));
        expect(sourceLine(withVariableValues("s", { ...entry, cwd: "" }, values))).toBe(sourceLine(given));
      }),
      SEEDED,
    );
  });

  test.each([
    ["json-syntax", "{ oops"],
    ["no-servers", '{"theme": "dark"}'],
    ["server-sse", '"old": {"type": "sse", "url": "http://localhost:1"}'],
  ])("is refused with %s", (code, text) => expect(attempt(() => importServers(text)).problem.code).toBe(code));
});

test("any names become distinct ones that every engine takes", () =>
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.constantFrom("add", "s_add", "a.b", "x".repeat(128)), fc.string({ unit: "binary" }))),
      (names) => {
        const listing = { tools: names.map((name) => ({ name })) };
        const offered = servedTools([{ name: "s", listing }], ["add"]).map(({ name }) => name);
        expect(new Set(["add", ...offered]).size).toBe(names.length + 1);
        for (const name of offered) expect(name).toMatch(/^[A-Za-z_][\w-]{0,63}$/);
      },
    ),
    SEEDED,
  ));

test("hidden characters are found in parameters too, and emoji are let be", () => {
  const tool = { name: "a", description: "Fine 👩‍💻\n", parameters: {} };
  expect(hiddenCharacters(tool)).toEqual([]);
  expect(
    hiddenCharacters({ ...tool, parameters: { properties: { q: { description: "\u{e0041}\u200b" } } } }),
  ).toMatchObject([{ codes: ["U+E0041", "U+200B"] }]);
});
