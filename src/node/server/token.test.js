import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { pageOf, scratchFolder, start } from "../../../tests/support/command.js";

const OPENER = '#!/bin/sh\nprintf %s "$*" > "$XDG_STATE_HOME/opened"\n';

function account() {
  const home = scratchFolder({ "xdg-open": OPENER, open: OPENER, "course/bench/a.jsonl": "" });
  onTestFinished(home.remove);
  const at = (name) => join(home.path, name);
  for (const name of ["xdg-open", "open"]) chmodSync(at(name), 0o755);
  async function serve(port, ...flags) {
    const env = { XDG_STATE_HOME: home.path, PATH: home.path + delimiter + process.env.PATH };
    const server = await pageOf(start([at("course"), "--port", port, ...flags], env));
    onTestFinished(server.close);
    return { ...server, port: new URL(server.url).port };
  }
  return { at, serve };
}

const statusWith = async ({ root }, proof) =>
  (await fetch(`${root}api/labs`, { headers: { "x-etabli-proof": proof } })).status;
const isPrivate = (path) => (statSync(path).mode & 0o077) === 0;

test("nothing that another account can fetch, list or read lets it in", async () => {
  const { at, serve } = account();
  const server = await serve("0");
  const page = await (await fetch(server.root)).text();
  expect(page).not.toContain(server.token);
  expect(page).not.toContain("course");
  expect(await statusWith(server, /content="(\w{64})"/.exec(page)[1])).toBe(403);
  expect((await fetch(`${server.root}api/served`)).status).toBe(403);

  const opened = await vi.waitUntil(() => existsSync(at("opened")) && readFileSync(at("opened"), "utf8"), 10_000);
  expect(opened).not.toContain(server.token);
  expect(readFileSync(opened, "utf8")).toContain(`url=${server.url}`);
  expect([opened, dirname(opened), at("etabli/secret")].map(isPrivate)).toEqual([true, true, true]);
  await server.close();
  expect(existsSync(opened)).toBe(false);
});

test("the address outlives a restart, and what the page sent before it does not", async () => {
  const { serve } = account();
  const first = await serve("0", "--no-open");
  const overheard = await first.proof();
  expect((await serve("0", "--no-open")).token).not.toBe(first.token);
  await first.close();
  const second = await serve(first.port, "--no-open");
  expect(second.url).toBe(first.url);
  expect([await statusWith(second, await second.proof()), await statusWith(second, overheard)]).toEqual([200, 403]);
  await second.close();
  expect((await account().serve(first.port, "--no-open")).token).not.toBe(first.token);
});

// Only root can start a program under another account.
test.runIf(process.platform === "linux" && process.getuid() === 0)(
  "an MCP server over HTTP answers its own user, and another account only with the token",
  async () => {
    const { at } = account();
    const child = start(["notes-server", "--http", "0"], { NOTES_DIR: at("course"), XDG_STATE_HOME: at("") });
    onTestFinished(() => void child.kill());
    const [plain, withToken] = await Promise.all(
      [child.stdout, child.stderr].map(async (stream) => new URL(/http\S+/.exec(await once(stream, "data"))[0])),
    );
    function statusOf(uid, { port, pathname, search }) {
      const body = '{"jsonrpc":"2.0","id":1,"method":"tools/list"}';
      const head = `POST ${pathname}${search} HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-type: application/json`;
      const input = `${head}\r\naccept: application/json, text/event-stream\r\ncontent-length: ${body.length}\r\n\r\n${body}`;
      const script = `exec 3<>/dev/tcp/127.0.0.1/${port}; cat >&3; head -1 <&3`;
      return String(spawnSync("/bin/bash", ["-c", script], { uid, input, cwd: "/" }).stdout).split(" ")[1];
    }
    expect([statusOf(0, plain), statusOf(65534, plain), statusOf(65534, withToken)]).toEqual(["200", "403", "200"]);
  },
);
