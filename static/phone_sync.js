// Brings the phone and the server into step: who is signed in, their drafts, their shops and prices.
import { renewal, renewWith, requestTimeout, storedKey } from "./device_key.js";
import { adopt, changeDraft, draftsOf, forget, read, writeAs } from "./phone_store.js";
import { fold } from "./phone_search.js";

/** @typedef {import("./phone_store.js").User} User */
/** @typedef {import("./phone_store.js").Draft} Draft */
/** @typedef {{ link: "live" | "signed-out" | "none", retry: boolean, user?: User }} Outcome `retry`: a queued draft may remain */

/** Names the Background Sync that sends drafts. */
export const sendTag = "send-drafts";
const downloadTimeout = 60_000;
const receiptLife = 24 * 3600_000;

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
const ask = (path, options, timeout = requestTimeout) => fetch(path, { ...options, signal: AbortSignal.timeout(timeout) });

/** @param {Response} answer */
const contentOf = (answer) => (answer.ok ? answer.json() : Promise.reject(new Error(`${answer.url}: ${answer.status}`)));

/** @returns {Promise<{ user?: User, signedIn: boolean, renew: boolean, ended: number[], revoked: number[] }>} */
const askStanding = async () => contentOf(await ask("/offline/standing"));

// It makes no key: the proof of a new one would report the cookie as stolen.
async function renew() {
  const key = await storedKey();
  const following = key && (await navigator.locks.request(renewal, () => renewWith(key)));
  if (!following) return;
  const pages = new BroadcastChannel(renewal);
  pages.postMessage(following);
  pages.close();
}

/** @returns {Promise<User | undefined>} the seller who is signed in */
async function settleUser() {
  let standing = await askStanding();
  if (standing.renew) standing = await renew().then(askStanding);
  for (const owner of standing.revoked) await forget(owner, { unsentToo: true });
  for (const owner of standing.ended) await forget(owner);
  if (standing.signedIn) await adopt(standing.user);
  return standing.user;
}

/**
 * Fails if there is no answer.
 * @param {Draft} queued
 * @returns {Promise<boolean>} whether it has left the queue
 */
async function send(queued) {
  const draft = await changeDraft(queued, ({ state }) => (state === "queued" ? { unanswered: true } : undefined));
  if (!draft) return true;
  const answer = await ask(`/offline/drafts/${draft.kind}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...draft.data, id: draft.id, owner: draft.owner, shop: draft.shop.code }),
  });
  // Anything else, such as a proxy's error or an ended session, decides nothing about the draft.
  const { receipt, refusal } = await answer.json().catch(() => ({}));
  if (!receipt && !refusal) return false;
  // If it was edited meanwhile, the server compares the two when it is sent again.
  await changeDraft(draft, ({ revision }) =>
    revision === draft.revision ? { state: receipt ? "done" : "refused", receipt, refusal, unanswered: false, answeredAt: Date.now() } : undefined,
  );
  return true;
}

/**
 * Sends the queued drafts of whoever is signed in, oldest first. Tabs and the service worker take turns.
 * @returns {Promise<Outcome>}
 */
export async function sync() {
  try {
    return await navigator.locks.request("surtido-sync", async () => {
      const user = await settleUser();
      if (!user) return { link: /** @type {const} */ ("signed-out"), retry: false };
      let retry = false;
      for (const draft of await draftsOf(user)) {
        if (draft.state === "queued" && !(await send(draft).catch(() => askStanding().then(() => false)))) retry = true;
        if (draft.seen && Date.now() - (draft.answeredAt ?? 0) > receiptLife) await writeAs(user.id, ({ drafts }) => drafts.delete(draft.id));
      }
      return { link: /** @type {const} */ ("live"), retry, user };
    });
  } catch {
    return { link: "none", retry: true };
  }
}

/**
 * Downloads whatever has changed of a user's shops and prices. It keeps each part as it arrives, so a lost signal loses little.
 * @param {User} user
 */
export function refresh(user) {
  return navigator.locks.request("surtido-refresh", { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    const answer = await ask(`/offline/shops?owner=${user.id}`, { headers: { "If-None-Match": (await read("tag")) ?? "" } }, downloadTimeout);
    const tag = answer.headers.get("ETag");
    if (answer.status !== 304) {
      /** @type {import("./phone_store.js").Territory} */
      const territory = await contentOf(answer);
      for (const shop of territory.shops) shop.search = fold(shop.search);
      await writeAs(user.id, ({ held }) => held.put(territory, "territory"));
      if (!(await refreshPrices(user, territory))) return;
    }
    await writeAs(user.id, ({ held }) => [held.put(tag, "tag"), held.put(Date.now(), "refreshedAt")]);
  });
}

/**
 * @param {User} user
 * @param {import("./phone_store.js").Territory} territory
 * @returns {Promise<boolean>} whether every part is the one that the territory names
 */
async function refreshPrices(user, { countries }) {
  const wanted = Object.entries(countries).flatMap(([country, { parts }]) => Object.entries(parts).map(([part, version]) => [`${country}/${part}`, version]));
  /** @type {Record<string, string>} */
  const versions = (await read("versions")) ?? {};
  await writeAs(user.id, ({ held }) => {
    held.delete("tag");
    for (const part of Object.keys(versions).filter((kept) => !wanted.some(([name]) => name === kept))) {
      delete versions[part];
      held.delete(`prices/${part}`);
    }
    held.put(versions, "versions");
  });
  for (const [part, version] of wanted) {
    if (versions[part] === version) continue;
    const answer = await ask(`/offline/prices/${part}`, {}, downloadTimeout);
    /** @type {[string, string, string, string, number, number, number][]} */
    const rows = await contentOf(answer);
    const products = rows.map(([sku, name, barcode, category, price, taxRate, unitsPerCase]) => ({
      sku, name, barcode, category, price, taxRate, unitsPerCase, search: fold(`${name}  ${sku} ${barcode}`),
    }));
    versions[part] = answer.headers.get("Part-Version") ?? "";
    await writeAs(user.id, ({ held }) => [held.put(products, `prices/${part}`), held.put(versions, "versions")]);
  }
  return wanted.every(([part, version]) => versions[part] === version);
}
