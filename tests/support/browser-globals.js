// The little of a browser that the page's state uses.
import "fake-indexeddb/auto";
import { vi } from "vitest";

const kept = new Map();
const page = new EventTarget();
vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
vi.stubGlobal("dispatchEvent", page.dispatchEvent.bind(page));
vi.stubGlobal("location", new URL("http://127.0.0.1/"));
vi.stubGlobal("navigator", { languages: ["en"], vendor: "" });
vi.stubGlobal("localStorage", {
  getItem: (key) => kept.get(key) ?? null,
  setItem: (key, value) => kept.set(key, value),
  removeItem: (key) => kept.delete(key),
});
