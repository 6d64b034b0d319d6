// Keeps a hosted copy working offline. It never touches labs or results, and a new version waits until every tab of the
// old one has closed, so that no open page loses the files that it still needs.
import { clientsClaim } from "workbox-core";
import { addPlugins, precacheAndRoute, type PrecacheEntry } from "workbox-precaching";
import { ISOLATION } from "../../../core/base/isolation";

/** The build writes it before this script. */
declare const FILES: PrecacheEntry[];
declare const self: {
  registration: ServiceWorkerRegistration;
  addEventListener(type: "activate", listener: (event: { waitUntil(work: Promise<void>): void }) => void): void;
};

/** These headers give the embedded engine its threads, and most static hosts cannot send them. */
function isolated(response: Response): Response {
  const headers = { ...Object.fromEntries(response.headers), ...ISOLATION };
  return response.ok ? new Response(response.body, { headers }) : response;
}

async function dropCachesOfEarlierReleases(): Promise<void> {
  for (const name of await caches.keys())
    if (name.startsWith(`etabli ${self.registration.scope} `)) await caches.delete(name);
}

addPlugins([{ handlerWillRespond: async ({ response }) => isolated(response) }]);
precacheAndRoute(FILES, { ignoreURLParametersMatching: [/^/] });
clientsClaim();
self.addEventListener("activate", (event) => event.waitUntil(dropCachesOfEarlierReleases()));
