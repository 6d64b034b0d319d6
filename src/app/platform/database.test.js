import "../../../tests/support/browser-globals.js";
import { afterEach, beforeEach, expect, test, vi } from "vitest";

const SILENT = { problem: { code: "storage-silent" } };
const cached = (type) => dispatchEvent(Object.assign(new Event(type), { persisted: true }));

let withDatabase;

beforeEach(async () => {
  vi.resetModules();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  ({ withDatabase } = await import("./database"));
  await withDatabase((db) => db.clear("offered"));
});

afterEach(() => vi.useRealTimers());

const otherPage = () =>
  new Promise((resolve) => (indexedDB.open("etabli").onsuccess = ({ target }) => resolve(target.result)));
const storeOf = (page) => page.transaction("offered", "readwrite").objectStore("offered");

/** Another page keeps a transaction going, until the function that this gives is called. */
async function lock() {
  const store = storeOf(await otherPage());
  let isHeld = true;
  const hold = () => isHeld && (store.count().onsuccess = hold);
  hold();
  return () => (isHeld = false);
}

async function expectSilence(work) {
  const refused = expect(withDatabase(work)).rejects.toMatchObject(SILENT);
  await vi.advanceTimersByTimeAsync(10_000);
  await refused;
}

test("a write that gets no answer fails, and arrives once the database answers", async () => {
  const unlock = await lock();
  await expectSilence((db) => db.put("offered", true, "late"));
  unlock();
  expect(await withDatabase((db) => db.getAllKeys("offered"))).toEqual(["late"]);
});

test("a page that went on without what it read writes nothing over it", async () => {
  const unlock = await lock();
  await expectSilence((db) => db.getAllKeys("offered"));
  unlock();
  await expect(withDatabase((db) => db.put("offered", true, "blind"))).rejects.toMatchObject(SILENT);
});

test("long work that keeps getting answers is not given up", async () => {
  const steps = await withDatabase(async (db) => {
    const { store } = db.transaction("offered", "readwrite");
    for (let step = 0; step < 5; step++) {
      await store.put(true, String(step));
      vi.advanceTimersByTime(9000);
    }
    return store.count();
  });
  expect(steps).toBe(5);
});

test("a page that is cached lets go of its transaction, and does the work again on coming back", async () => {
  const leave = vi.fn().mockImplementationOnce(() => cached("pagehide"));
  const work = withDatabase(async (db) => {
    const { store, done } = db.transaction("offered", "readwrite");
    await Promise.all([store.put(true, "kept").then(leave), done]);
  });
  await vi.waitUntil(() => leave.mock.calls.length > 0);
  const count = storeOf(await otherPage()).count();
  expect(await new Promise((resolve) => (count.onsuccess = () => resolve(count.result)))).toBe(0);
  cached("pageshow");
  await work;
  expect(await withDatabase((db) => db.getAllKeys("offered"))).toEqual(["kept"]);
});
