// Serves the whole of one release from a cache, so that the page works offline and never mixes two releases.

/// <reference lib="webworker" />
export {};
declare const self: ServiceWorkerGlobalScope;
/** Filled in by tools/finish-site.ts: the release's name, and each file's address with its digest. */
declare const RELEASE: { name: string; files: Record<string, string> };

const { name, files } = RELEASE;
const { scope } = self.registration;
const PREFIX = `twinform ${scope} `;

self.addEventListener("install", (event) => event.waitUntil(keepRelease()));
self.addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
self.addEventListener("message", () => void self.skipWaiting());
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(scope)) event.respondWith(serve(event.request));
});

/** The digests make this fail, to be tried again later, while a host still serves part of another release. */
async function keepRelease(): Promise<void> {
  const requests = Object.entries(files).map(
    ([file, integrity]) => new Request(file, { integrity, cache: "no-cache" }),
  );
  await (await caches.open(PREFIX + name)).addAll(requests);
}

async function dropOtherReleases(): Promise<void> {
  for (const key of await caches.keys()) if (key.startsWith(PREFIX) && key !== PREFIX + name) await caches.delete(key);
  await self.clients.claim();
}

async function serve(request: Request): Promise<Response> {
  const address = new URL(request.url);
  address.pathname = address.pathname.replace(/\/index\.html$/, "/");
  const kept = await caches.match(address, { cacheName: PREFIX + name, ignoreSearch: true, ignoreVary: true });
  return kept ?? fetch(request);
}
