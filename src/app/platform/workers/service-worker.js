// Keeps a hosted copy working offline. The build puts `BUILD` before this text. It never touches labs or results, and a
// new version waits until every tab of the old one has closed, so that no open page loses the files that it still needs.
/* global BUILD */

const PREFIX = `etabli ${registration.scope} `;
const CACHE = PREFIX + BUILD.version;
/** Ten megabytes that only the embedded engine needs, kept from its first use. */
const isOnDemand = (path) => /wllama.*\.wasm$/.test(path);

async function keepFiles() {
  const paths = BUILD.files.filter((path) => !isOnDemand(path)).map((path) => (path === "index.html" ? "./" : path));
  await (await caches.open(CACHE)).addAll(paths.map((path) => new Request(path, { cache: "no-cache" })));
}

async function dropOlderVersions() {
  const cache = await caches.open(CACHE);
  for (const name of (await caches.keys()).filter((each) => each.startsWith(PREFIX) && each !== CACHE)) {
    for (const path of BUILD.files.filter(isOnDemand)) {
      const kept = await (await caches.open(name)).match(path);
      if (kept) await cache.put(path, kept);
    }
    await caches.delete(name);
  }
  await clients.claim();
}

async function answer(request, path) {
  const cache = await caches.open(CACHE);
  const key = path === "index.html" ? "./" : path;
  const response = (await cache.match(key, { ignoreVary: true })) ?? (await fetch(request));
  if (isOnDemand(path) && response.ok && !(await cache.match(key)))
    await cache.put(key, response.clone()).catch(() => undefined);
  if (!response.ok) return response;
  // These give the embedded engine its threads, and most static hosts cannot send them.
  const headers = new Headers(response.headers);
  headers.set("cross-origin-opener-policy", "same-origin");
  headers.set("cross-origin-embedder-policy", "credentialless");
  return new Response(response.body, { headers });
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOlderVersions()));
addEventListener("fetch", (event) => {
  const { url, method } = event.request;
  const path = url.split(/[?#]/, 1)[0].slice(registration.scope.length) || "index.html";
  if (method === "GET" && url.startsWith(registration.scope) && BUILD.files.includes(path))
    event.respondWith(answer(event.request, path));
});
