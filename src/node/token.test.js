import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { pageOf, scratchFolder, start } from "../../tests/support/command.js";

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
