import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { pageOf, ROOT, scratchFolder, start } from "../../../tests/support/command.js";
import { survivors } from "../../../tests/support/mcp.js";
import { LIMITS } from "../../core/base/limits";
import { attempt } from "../../core/base/problem";
import { movedCommand, withBroughtServer } from "../../core/edits/bring-server";
import { sourceOf } from "../../core/files/files";
import { referencedFiles } from "../../core/lab/discover";
import { manifestOf } from "../../core/lab/lab-files";
import { withVariableValues } from "../../core/lab/server-config";
import { gatherServer } from "./gather-server";
import { environment } from "./launch";
import { SCRATCH_PREFIX } from "./leftovers";
import { pathSwap } from "./paths";
import { copyOfFiles, platformIn } from "./platform";

const BINARY = Buffer.from([0, 255, 1, 254]);
const command = (line, env = {}) => ({ command: line.split(" ")[0], args: line.split(" ").slice(1), env, cwd: "" });
const shell = (script, env) => ({ ...command("sh", env), args: ["-c", script] });

/** Gives the way to a path in a new folder. */
function folderWith(files) {
  const { path, remove } = scratchFolder(files);
  onTestFinished(remove);
  return (name = "") => join(fs.realpathSync(path), name);
}

/** What a process writes before it exits. */
const output = (place, what, line) =>
  new Promise((resolve) => {
    const texts = [];
    const child = place.launch(what, (event) => ("text" in event ? texts.push(event.text) : resolve(texts.join("\n"))));
    if (line) child.send(line);
  });

async function inCopy(platform, ...how) {
  const copy = await platform.copy();
  return output(copy, ...how).finally(() => copy.remove());
}

describe("a copy", () => {
  test("is private and whole, and the next one has nothing of it", async () => {
    const at = folderWith({
      "lab/.env": "A=1",
      "lab/a.db": BINARY,
      "lab/a.db-wal": "w",
      "lab/d/b": "old",
      "lab/e/f": "f",
      "out/x": "x",
    });
    fs.chmodSync(at("lab/a.db"), 0o751);
    await sleep(30);
    const platform = platformIn(at("lab"));
    const look = shell("find . -printf '%p %y %m\\n' | sort; cat d/b e/f; cksum a.db; ls ..");
    const before = await inCopy(platform, look);
    expect(before).toBe((await output(platform, look)).replace(/\nout$/, ""));
    const copy = await platform.copy();
    const [scratch] = new RegExp(`.*${SCRATCH_PREFIX}[^/]+`).exec(copy.path);
    expect(fs.statSync(scratch).mode & 0o777).toBe(0o700);
    await output(copy, shell(`printf new > d/b; chmod 600 a.db; rm -r .env e; ln -s ${at("out")} e; touch n ../n`));
    await copy.remove();
    expect(await inCopy(platform, look)).toBe(before);
    expect(fs.readdirSync(at("out"))).toEqual(["x"]);
    fs.writeFileSync(at("lab/d/b"), "NEW");
    expect(await inCopy(platform, shell("cat d/b"))).toBe("NEW");
  });

  test("takes every path into the lab, and shows the lab's path for its own", async () => {
    const at = folderWith({ "lab/data": "", "lab2/x": "other", "out/file": "", "out/folder/file": "" });
    fs.writeFileSync(at("lab/run.sh"), `echo script >> ${at("lab/data")}`);
    for (const [link, target] of Object.entries({
      door: "lab",
      "lab/own": "lab/data",
      "lab/f": "out/file",
      "lab/d": "out/folder",
    }))
      fs.symlinkSync(at(target), at(link));
    const script = `read -r line; sh run.sh; for each in "$line" "\${URL#sqlite:///}" "\${DB#--db=}" own f d/file
      do echo x >> "$each"; done; wc -l < data; pwd; cat ${at("lab2/x")}`;
    const env = { URL: `sqlite:///${at("lab/data")}`, DB: `--db=${at("door/data")}` };
    expect(await inCopy(platformIn(at("lab")), shell(script, env), at("lab/data"))).toBe(`5\n${at("lab")}\nother`);
    expect(["lab/data", "out/file", "out/folder/file"].map((path) => fs.readFileSync(at(path), "utf8"))).toEqual([
      "",
      "",
      "",
    ]);
  });

  test("a path goes there and back in JSON, and a longer one is left alone", () => {
    const name = fc.string({ unit: fc.constantFrom(...'ab é"\\$.('.split(""), "😀"), minLength: 1 });
    const property = fc.property(name, fc.constantFrom("", "\n", "at ", "file://", "="), (end, lead) => {
      const [lab, copy] = [`/home/${end}z`, `/tmp/x1/home/${end}z`];
      const line = (path) => JSON.stringify([`${lead}${path}/a`, JSON.stringify({ path }), `${lab}2`, `/mnt${lab}`]);
      expect(pathSwap([[lab, copy]])(line(lab))).toBe(line(copy));
      expect(pathSwap([[copy, lab]], true)(line(copy))).toBe(line(lab));
    });
    fc.assert(property, { seed: 27 });
  });

  test("passes over a FIFO and loops of links", async () => {
    const at = folderWith({ "lab/a": "", "out/b": "" });
    execFileSync("sh", ["-c", "mkfifo pipe.py; ln -s loop loop; ln -s .. up; ln -s ../out out; ln -s . ../out/again"], {
      cwd: at("lab"),
    });
    expect(await inCopy(platformIn(at("lab")), shell("find . | sort"))).toBe(".\n./a\n./loop\n./out\n./out/b");
    expect(await platformIn(at("lab")).survey(command("python pipe.py loop"))).toMatchObject({ canCopy: true });
  });

  test("finds the packages and the type of the project above it", async () => {
    const at = folderWith({
      "package.json": { type: "module" },
      "node_modules/dep/index.js": "module.exports = 7",
      "labs/a/s.js": 'console.log((await import("dep")).default, typeof require)',
    });
    expect(await inCopy(platformIn(at("labs/a")), command("node s.js"))).toBe("7 undefined");
  });

  test("has its own of a workspace's packages, and shares the others", async () => {
    const at = folderWith({
      "packages/desk/data": "real",
      "node_modules/other/data": "shared",
      "node_modules/@a/b/x": "",
    });
    fs.symlinkSync("../../packages/desk", at("node_modules/@a/desk"));
    const copy = await platformIn(at()).copy();
    onTestFinished(() => copy.remove());
    const said = await output(
      copy,
      shell("cd node_modules; echo new > @a/desk/data; cat ../packages/desk/data other/data"),
    );
    expect([said, fs.readFileSync(at("packages/desk/data"), "utf8")]).toEqual(["new\nshared", "real"]);
  });

  test("keeps Python from the real sources, and from writing to a linked environment", async () => {
    const site = ".venv/lib/python3.12/site-packages";
    const at = folderWith({
      ".venv/pyvenv.cfg": "",
      [`${site}/other.pth`]: "/elsewhere\nimport x",
      "bare/pyproject.toml": "",
    });
    fs.writeFileSync(at(`${site}/a.pth`), `${at("src")}\n`);
    fs.writeFileSync(at(`${site}/__editable___b_finder.py`), `MAPPING: dict[str, str] = {'b': '${at("flat/b")}'}\n`);
    const tell = shell(
      'echo "$UV_NO_SYNC|$PYTHONDONTWRITEBYTECODE|$PYTHONPATH"; [ "${PYTHONPATH%%:*}" = "$PWD/flat" ] || echo real',
    );
    expect(await inCopy(platformIn(at()), shell("echo $PYTHONPYCACHEPREFIX"))).toBe("/pyc");
    fs.mkdirSync(at(`${site}/mcp/__pycache__`), { recursive: true });
    expect(await inCopy(platformIn(at()), tell)).toBe(`1|1|${at("flat")}:${at("src")}`);
    expect(await inCopy(platformIn(at()), { ...shell('echo "-$UV_NO_SYNC"'), cwd: "bare" })).toBe("-");
  });

  test("has the lab's history, and commits to its own", async () => {
    const at = folderWith({ a: "1" });
    const commit = (message) =>
      shell(
        `git add .; git -c user.name=a -c user.email=a@b commit -q --allow-empty -m ${message}; git log --format=%s`,
      );
    await output(platformIn(at()), shell("git init -q"));
    await output(platformIn(at()), commit("one"));
    const files = fs.readdirSync(at(), { recursive: true });
    for (const _ of [1, 2]) expect(await inCopy(platformIn(at()), commit("two"))).toBe("two\none");
    expect(fs.readdirSync(at(), { recursive: true })).toEqual(files);
  });

  test("of a lab in the browser has one path, and its binary files", async () => {
    const files = [
      ["d/a.db.base64", BINARY.toString("base64")],
      ["b", "kept"],
      ["b.base64", "AAAA"],
      ["b-wal.base64", "AAAA"],
    ];
    const look = shell("pwd; od -An -tx1 d/a.db; cat /etabli-lab/b; test -e b-wal && echo log");
    expect(await inCopy({ copy: () => copyOfFiles(files) }, look)).toBe("/etabli-lab\n 00 ff 01 fe\nkept");
  });

  test("that cannot be made is a problem", async () =>
    expect(copyOfFiles([["x".repeat(300), ""]])).rejects.toMatchObject({
      problem: { code: "copy-failed", detail: "ENAMETOOLONG" },
    }));
});

describe("a survey", () => {
  const FILES = {
    "lab/x.lab.yaml": "cases: data/cases.jsonl",
    "lab/s.py": 'import lib\n# "/tmp/old.db"\nopen(here / "loans.db"); route("/api/loans"); offer("prompts", "~1")',
    "lab/lib.py": 'open(here / "data" / "books.json")',
    "lab/home.py": 'Path.home() / "x.db"',
    "lab/fixed.py": 'connect("/tmp/x.db")',
    "lab/up.js": 'read("../desk/d.db")',
    "lab/uses.js": 'import "../desk/lib.js"',
    "lab/env/s.py": "",
    "lab/env/below/s.py": "load_dotenv()",
    "lab/env/.env": "DATABASE_URL=postgres://me:secret@db/x",
    "lab/pyproject.toml": '[project.scripts]\ndesk = "pkg.main:run"',
    "lab/package.json": { scripts: { start: "node plain.js" } },
    "lab/plain.js": 'throw new Error("../ is not allowed")',
    "lab/web.py": "import os\nimport httpx",
    "lab/web.js": "await fetch(process.env.API)",
    "lab/json.py": 'load(here / "conf.json")',
    "lab/conf.json": { db: "/tmp/x.db" },
    "lab/yaml.py": 'load(here / "conf.yaml")',
    "lab/conf.yaml": "db: postgres://me:secret@db/x",
    "lab/src/pkg/main.py": "",
    "lab/node_modules/p/i.js": "",
    "lab/loans.db": BINARY,
    "lab/data/books.json": "[]",
    "lab/data/cases.jsonl": "{}",
    "lab/prompts/a.txt": "Hi",
    "desk/s.js": 'import "./lib.js"; read("d.db")',
    "desk/lib.js": "",
    "desk/d.db": "",
  };

  test("says whether a copy holds the server, and why not", async () => {
    const at = folderWith(FILES);
    fs.symlinkSync(at("desk/s.js"), at("lab/link.js"));
    const rows = [
      ["python s.py", true],
      [`/x/.venv/bin/python ${at("lab/s.py")}`, true, undefined, { PATH: "/usr/bin:/bin", PYTHONPATH: "/tmp" }],
      ["python -m pkg.main", true],
      ["uv run desk", true],
      ["uv --directory src run ../s.py", true],
      ["npm start", true],
      ["etabli notes-server", true, undefined, { NOTES_DIR: "data" }],
      [`node ${at("desk/s.js")}`, false, `script ${at("desk/s.js")}`],
      [`node ${at("desk/s.js")} loans.db`, true, `script ${at("desk/s.js")}`],
      ["node ../desk/s.js loans.db", false, "script ../desk/s.js"],
      ["node uses.js", false, "script ../desk/lib.js"],
      [`uv --directory ${at("desk")} run s.py`, false, `script ${at("desk")}`],
      ["python s.py --db=~/x.db", true, "setting ~/x.db"],
      ["python s.py", true, `setting ${at("lab2/x.db")}`, { DB_PATH: `sqlite:///${at("lab2/x.db")}` }],
      ["python home.py", true, "setting ~/… (Path.home())"],
      ["python fixed.py", true, "setting /tmp/x.db"],
      ["python json.py", true, "setting /tmp/x.db"],
      ["python yaml.py", true, "address postgres://db"],
      ["python web.py", true, "address httpx"],
      ["node web.js", true, "address fetch"],
      ["node link.js", false, "script ../desk/s.js"],
      ["python s.py", true, "address PGHOST", { PGHOST: "db" }],
      ["python s.py", true, "address SHOP_TOKEN", { SHOP_TOKEN: "abc" }],
      ["python s.py", true, `setting ${at("desk")}`, { CALIBRE_LIBRARY_PATH: at("desk") }],
      ["node up.js", false, "setting ../desk/d.db"],
      ["python s.py https://me:secret@api.test/v1?key=1", true, "address https://api.test"],
      ["python env/s.py", true, "address postgres://db"],
      ["python env/below/s.py", true, "address postgres://db"],
      ["npx -y @scope/server-filesystem .", true, "program npx"],
      ["npx -y @scope/server-memory@1.2.3", false, "program npx"],
      ["node node_modules/p/i.js", false, "program node"],
      ["python -m installed", false, "program python"],
    ];
    for (const [line, expected, why, env] of rows) {
      const { canCopy, outside } = await platformIn(at("lab")).survey(command(line, env));
      expect([line, canCopy, outside ? `${outside.reason} ${outside.what}` : undefined]).toEqual([line, expected, why]);
    }
  });

  test("gives up on a lab that is too large", async () => {
    const at = folderWith({ "s.py": "", big: "" });
    fs.truncateSync(at("big"), LIMITS.copyBytes + 1);
    expect(await platformIn(at()).survey(command("python s.py"))).toMatchObject({
      canCopy: false,
      outside: { reason: "too-large" },
    });
  });

  test("has a digest of the data in the lab and the scripts outside it, and of nothing else", async () => {
    const [at, elsewhere] = [folderWith(FILES), folderWith(FILES)];
    const digest = async (line, where = at) => (await platformIn(where("lab")).survey(command(line))).digest;
    async function changers(line) {
      const found = [];
      for (const path of Object.keys(FILES).filter((each) => !each.endsWith("package.json"))) {
        const before = await digest(line);
        fs.appendFileSync(at(path), "\n");
        if ((await digest(line)) !== before) found.push(basename(path));
      }
      return found;
    }
    expect([await digest("python s.py"), await digest("node plain.js")]).toEqual([
      await digest("python s.py", elsewhere),
      "",
    ]);
    expect(await changers("python s.py")).toEqual(["loans.db", "books.json"]);
    expect(await changers("npx files data .")).toEqual(["books.json"]);
    expect(await changers("node ../desk/s.js")).toEqual(["s.js", "lib.js"]);
    expect(await changers("uv run desk")).toEqual(["main.py"]);
  });
});

describe("bringing a server in", () => {
  function bring(at, written, values = {}) {
    const manifest = JSON.stringify({
      version: 1,
      mcpServers: { desk: { ...written, cwd: written.cwd || undefined } },
      variants: [{ name: "a" }],
    });
    const filled = withVariableValues("desk", written, values);
    const gathered = gatherServer(at("lab"), filled, "servers/desk");
    const brought = { ...gathered, command: movedCommand(written, filled, values, gathered) };
    const lab = withBroughtServer(
      { manifest: "x.lab.yaml", files: new Map([["x.lab.yaml", manifest]]) },
      "desk",
      brought,
    );
    return {
      lab,
      config: manifestOf(lab).servers.desk,
      leftOut: gathered.leftOut,
      names: gathered.files.map(([path]) => path.slice(13)).toSorted(),
    };
  }

  test("takes its code and data, leaves its secrets, and it runs in a copy and in a folder", async () => {
    const at = folderWith({
      "lab/a": "",
      "desk/package.json": { type: "module" },
      "desk/node_modules/dep/index.js": "module.exports = 7",
      "desk/bin/s.js": `import dep from "dep"; import { read } from "../lib.js"; const unused = "credentials.json";
        console.log(dep, read(new URL("../loans.db", import.meta.url)), read(process.argv[2].slice(7)))`,
      "desk/lib.js": 'import fs from "fs"; export const read = (path) => fs.readFileSync(path, "hex");',
      "desk/loans.db": BINARY,
      "desk/.env": "KEY=1",
      "desk/bin/credentials.json": "{}",
      "desk/unused.txt": "",
      "far/books.csv": "a",
    });
    const written = command(`node \${DESK}/bin/s.js --book=${at("far/books.csv")}`, { KEY: "${KEY}" });
    const { lab, config, names, leftOut } = bring(at, written, { DESK: at("desk"), KEY: "k" });
    expect(names).toEqual(["bin/s.js", "books.csv.base64", "lib.js", "loans.db.base64", "package.json"]);
    expect(leftOut).toEqual([at("desk/.env"), at("desk/bin/credentials.json")]);
    expect(config).toMatchObject({
      args: ["servers/desk/bin/s.js", "--book=servers/desk/books.csv"],
      env: { KEY: "${KEY}" },
    });
    expect(referencedFiles(sourceOf(lab.files), lab.manifest).files).toEqual(lab.files);
    const platform = platformIn(folderWith(Object.fromEntries(lab.files))());
    const found = await platform.survey(config);
    // Its key may open a service, which no copy holds.
    expect(found).toMatchObject({ canCopy: true, outside: { reason: "address", what: "KEY" } });
    expect(await inCopy({ copy: () => copyOfFiles([...lab.files]) }, config)).toBe("7 00ff01fe 61");
    expect(await output(platform, config)).toBe("7 00ff01fe 61");
    expect(await platform.survey(config)).toEqual(found);
  });

  test("a `cwd` in the lab leads into the copy, and one outside is told of, and moves with its server", async () => {
    const files = {
      "s.js": 'fs = require("fs"); fs.appendFileSync("n.txt", "x"); console.log(String(fs.readFileSync("n.txt")))',
      "n.txt": "1",
    };
    const at = folderWith(
      Object.fromEntries(
        ["lab/in", "desk"].flatMap((top) => Object.entries(files).map(([name, text]) => [`${top}/${name}`, text])),
      ),
    );
    const [platform, from] = [platformIn(at("lab")), (cwd) => ({ ...command("node s.js"), cwd })];
    expect(await platform.survey(from(at("lab/in")))).toMatchObject({ canCopy: true, outside: null });
    expect(await inCopy(platform, from(at("lab/in")))).toBe("1x");
    expect(fs.readFileSync(at("lab/in/n.txt"), "utf8")).toBe("1");

    expect(await platform.survey(from(at("desk")))).toMatchObject({ canCopy: false, outside: { what: at("desk") } });
    expect(await output(platform, from(at("desk")))).toBe("1x");
    const { lab, config } = bring(at, from("${DESK}"), { DESK: at("desk") });
    expect(config).toMatchObject({ cwd: "servers/desk", args: ["s.js"] });
    expect(await inCopy({ copy: () => copyOfFiles([...lab.files]) }, config)).toBe("1xx");
  });

  test("moves uv's folder, and refuses what would not work or would leak", () => {
    const at = folderWith({
      "lab/a": "",
      "desk/pyproject.toml": "[project]",
      "desk/.env": "",
      "desk/s.py": "from pkg.a import x",
      "desk/src/pkg/__init__.py": "",
      "desk/src/pkg/a.py": "from pkg import b",
      "desk/src/pkg/b.py": "",
      "desk/home.py": "Path.home()",
      "desk/key.py": 'API_KEY = "sk-a1b2c3d4e5f6g7h8i9j0k1"',
      "desk/big.py": 'open("big.db")',
      "desk/big.db": "",
      "loose/.venv/pyvenv.cfg": "",
      "loose/s.py": "",
    });
    fs.truncateSync(at("desk/big.db"), LIMITS.fileBytes + 1);
    const { config, names } = bring(at, command(`uv --directory ${at("desk")} run --env-file ${at("desk/.env")} s.py`));
    expect(config.args).toEqual(["--directory", "servers/desk", "run", "--env-file", at("desk/.env"), "s.py"]);
    expect(names).toEqual(["pyproject.toml", "s.py", "src/pkg/__init__.py", "src/pkg/a.py", "src/pkg/b.py"]);
    expect(bring(at, command(`python ${at("desk/s.py")}`)).config.env).toEqual({ PYTHONPATH: "servers/desk/src" });
    const lines = [
      ...["home", "key", "big", "gone"].map((name) => `python ../desk/${name}.py`),
      "../desk/s.py",
      "uv --directory ../loose run s.py",
    ];
    expect(
      lines.map((line) => attempt(() => bring(at, command(line))).problem).map(({ why, code }) => why ?? code),
    ).toEqual(["named-in-script", "secret", "file-too-large", "file-missing", "no-interpreter", "dependencies"]);
  });
});

describe("through the bridge", () => {
  async function pageIn(temporary) {
    const child = start(["--no-open", "--port", "0"], { TMPDIR: temporary });
    onTestFinished(() => child.kill());
    const { root, proof } = await pageOf(child);
    vi.resetModules();
    const served = { proof: await proof() };
    vi.doMock("../../app/platform/command", () => ({ served }));
    vi.doMock("../../app/platform/folder-labs", () => ({ isInFolder: () => false }));
    vi.stubGlobal("location", new URL(root));
    vi.stubGlobal("WebSocket", WebSocket);
    onTestFinished(() => vi.unstubAllGlobals());
    return { child, ...(await import("../../app/platform/server-bridge")) };
  }
  const lab = { id: "a", manifest: "x.lab.yaml", files: new Map([["s.sh", "echo x >> count; wc -l < count"]]) };

  test("the servers of a run share a copy, and the page can survey and bring one", async () => {
    const at = folderWith({ "s.py": "pass" });
    const { platformFor, bringServer } = await pageIn(at());
    const [platform, count] = [platformFor(lab), command("sh s.sh")];
    const copy = await platform.copy();
    expect([await output(copy, count), await output(copy, count), await inCopy(platform, count)]).toEqual([
      "1",
      "2",
      "1",
    ]);
    await copy.remove();
    expect([await inCopy(platform, count), await output(platform, shell("read a; echo $a; pwd"), "hi")]).toEqual([
      "1",
      "hi\n/etabli-lab",
    ]);
    expect(await platform.survey(count)).toEqual({ canCopy: true, outside: null, digest: "" });
    expect(await bringServer(lab, "My desk", command(`python ${at("s.py")}`), {})).toMatchObject({
      files: [["servers/my-desk/s.py", "pass"]],
      command: { args: ["servers/my-desk/s.py"] },
    });
    await expect(bringServer(lab, "a", command(at("s.py")), {})).rejects.toMatchObject({
      problem: { code: "cannot-bring" },
    });
  });

  test.each(["SIGTERM", "SIGKILL"])(
    "no copy and no server is left after %s, nor one of a dead process",
    async (signal) => {
      const dead = spawn("true");
      await once(dead, "close");
      const at = folderWith({
        [`tmp/${SCRATCH_PREFIX}${dead.pid}-x/a`]: "",
        [`tmp/${SCRATCH_PREFIX}${process.pid}-x/a`]: "",
      });
      const { child, platformFor } = await pageIn(at("tmp"));
      const copy = await platformFor(lab).copy();
      await new Promise((started) => copy.launch(shell(`echo $$ > ${at("pids")}; echo up; exec sleep 60`), started));
      expect(survivors(at("pids"))).toHaveLength(1);
      await expect.poll(() => fs.readdirSync(at("tmp"))).toHaveLength(2);
      child.kill(signal);
      await expect
        .poll(() => [survivors(at("pids")), fs.readdirSync(at("tmp"))], { timeout: 10_000 })
        .toEqual([[], [`${SCRATCH_PREFIX}${process.pid}-x`]]);
    },
  );
});

test("on Windows, a server gets every variable that the SDK would give it", () => {
  const asWindows = 'Object.defineProperty(process, "platform", { value: "win32" })';
  const sdk = `${asWindows}; console.log((await import("@modelcontextprotocol/client/stdio")).DEFAULT_INHERITED_ENV_VARS.join(" "))`;
  const names = execFileSync(process.execPath, ["--input-type=module", "-e", sdk], { cwd: ROOT, encoding: "utf8" })
    .trim()
    .split(" ");
  expect(names).toContain("WINDIR");
  expect(Object.keys(environment({}, Object.fromEntries(names.map((name) => [name, "x"])), true))).toEqual(
    expect.arrayContaining(names),
  );
});
