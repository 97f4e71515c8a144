import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * @param {Page} page
 * @returns {Promise<{ held: string[], drafts: string[] }>} the names of what the phone holds, and its drafts' states
 */
export function storedOn(page) {
  return page.evaluate(async () => {
    const result = (/** @type {IDBRequest} */ request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    if (!(await indexedDB.databases()).some(({ name }) => name === "surtido-phone")) return { held: [], drafts: [] };
    const database = await result(indexedDB.open("surtido-phone"));
    const store = (/** @type {string} */ name) => database.transaction(name).objectStore(name);
    const drafts = (await result(store("drafts").getAll())).map((/** @type {{ state: string }} */ { state }) => state);
    return { held: await result(store("held").getAllKeys()), drafts };
  });
}

/** @param {Page} page */
export const waitForDownload = (page) => expect.poll(async () => (await storedOn(page)).held).toContain("refreshedAt");
