// The little of a browser that the page's state uses.
import "fake-indexeddb/auto";
import PQueue from "p-queue";
import { vi } from "vitest";

/** Web Locks, less the leaving of a queue: a request that is aborted is refused only when its turn comes. */
const queues = new Map();
function request(name, { signal, ifAvailable }, work) {
  const queue = queues.get(name) ?? queues.set(name, new PQueue({ concurrency: 1 })).get(name);
  if (ifAvailable && queue.pending > 0) return Promise.resolve(work(null));
  return queue.add(() => (signal?.throwIfAborted(), work({ name })));
}

const kept = new Map();
const page = new EventTarget();
vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
vi.stubGlobal("dispatchEvent", page.dispatchEvent.bind(page));
vi.stubGlobal("location", new URL("http://127.0.0.1/"));
vi.stubGlobal("navigator", { languages: ["en"], vendor: "", locks: { request } });
vi.stubGlobal("localStorage", {
  getItem: (key) => kept.get(key) ?? null,
  setItem: (key, value) => kept.set(key, value),
  removeItem: (key) => kept.delete(key),
});
