// Opens the offline screen when a page can't be had, and sends drafts in the background.
// It keeps that screen and its assets, which are the same for everyone, and never a page with business data.
import { presentUser } from "./phone_store.js";
import { sendTag, sync } from "./phone_sync.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/**
 * The server fills in the offline screen's address in each language, and then its assets'.
 * @type {string[]}
 */
const release = [/* release */];
const screenPath = "/offline";
const screens = release.filter((address) => address.startsWith(screenPath));
const cacheName = screens.join();

// How long a page may take before the offline screen stands in: soonest where it can do the same job.
// Downloads are left to the browser.
const patience = /** @type {[RegExp, number][]} */ ([
  [/^\/(shops(\/\d+(\/cart)?)?)?$/, 4000],
  [/^\/(login|enrol|account\/(password|devices)|documents\/[^/]+|reports(\/(?!export)\w+)?)$/, 15_000],
  [/^\/(shops|orders|accounts|payments)(\/\d+(\/(?!export)\w+)?)?$/, 15_000],
]);
const serverAbsent = [502, 503, 504];
const attempts = 6;
const attemptPause = 250;

/**
 * While two releases are serving, the other one answers with its own version, marked not to be kept.
 * @param {string} address
 */
async function fetchExact(address) {
  for (let attempt = 1; ; attempt++) {
    const answer = await fetch(address);
    if (answer.ok && answer.headers.get("Cache-Control")?.includes("immutable")) return answer;
    await answer.body?.cancel();
    if (attempt === attempts) throw new Error(`no server has ${address}`);
    await new Promise((resume) => setTimeout(resume, attemptPause));
  }
}

// A release is kept whole or not at all. Taking over at once is safe: no page is reloaded, and each asks for its own scripts.
async function install() {
  const answers = await Promise.all(
    release.map(async (address) => {
      const answer = (await caches.match(address, { ignoreVary: true })) ?? (await fetchExact(address));
      await answer.clone().blob(); // An unread answer would hold its connection.
      return answer;
    }),
  );
  await caches.delete(cacheName); // A release that returns must count as the newest.
  const cache = await caches.open(cacheName);
  await Promise.all(answers.map((answer, i) => cache.put(release[i], answer)));
  await worker.skipWaiting();
}

// The release before this one stays, for its pages that are still open.
async function activate() {
  const others = (await caches.keys()).filter((name) => name !== cacheName);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function asset(request) {
  const kept = await caches.match(request.url, { ignoreVary: true });
  return kept ?? (request.destination === "script" ? fetchExact(request.url) : fetch(request));
}

/** @param {Request} request */
async function offlineScreen(request) {
  const language = (await presentUser().catch(() => undefined))?.language ?? navigator.language.slice(0, 2);
  const address = screens.find((each) => each.includes(`lang=${language}`)) ?? screens[0];
  return (await caches.match(address, { ignoreVary: true })) ?? fetch(request);
}

/**
 * @param {Request} request
 * @param {number} wait in milliseconds
 */
async function page(request, wait) {
  const { pathname, searchParams } = new URL(request.url);
  const standIn = () => Response.redirect(`${screenPath}#${searchParams.has("amends") ? "/orders" : pathname}`);
  const answer = fetch(request).catch(standIn);
  const timely = await Promise.race([answer, new Promise((late) => setTimeout(late, wait))]);
  if (timely && !serverAbsent.includes(timely.status)) return timely;
  return (await presentUser().catch(() => undefined)) ? standIn() : answer;
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return;
  if (pathname.startsWith("/static/")) return event.respondWith(asset(request));
  if (request.mode !== "navigate") return;
  if (pathname === screenPath) return event.respondWith(offlineScreen(request));
  const [, wait] = patience.find(([paths]) => paths.test(pathname)) ?? [];
  if (wait) event.respondWith(page(request, wait));
});

// Events that come with no page open.

worker.addEventListener("sync", (event) => {
  if (Reflect.get(event, "tag") !== sendTag) return;
  // A failure asks the browser to try again later.
  const sending = sync().then(({ retry }) => retry && Promise.reject(new Error("drafts remain")));
  /** @type {ExtendableEvent} */ (event).waitUntil(sending);
});

worker.addEventListener("push", (event) => {
  const { title, body, path } = event.data?.json() ?? {};
  // A notice that is sent again, or a later one about the same order, takes the place of the first.
  if (title) event.waitUntil(worker.registration.showNotification(title, { body, tag: path, data: path }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});
