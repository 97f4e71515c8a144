// What the phone keeps. Two releases may use it at once, so records only ever gain fields.
import { resultOf } from "./device_key.js";

/**
 * @typedef {{ id: number, name: string, role: string, language: string }} User
 * @typedef {{ id: number, code: string, name: string, initials: string, place: string, country: string, blocked: boolean, search: string, usual?: string[], stop?: Stop }} Shop
 * @typedef {{ position: number, weekdays: number, timeZone: string, orderedOn?: string, visitedOn?: string, reason?: string }} Stop
 * @typedef {{ symbol: string, group: string, point: string, decimals: number, hidesZeroCents: boolean }} MoneyStyle
 * @typedef {{ shops: Shop[], partial: boolean, countries: Record<string, { money: MoneyStyle, parts: Record<string, string> }> }} Territory
 * @typedef {{ price: number, taxRate: number, unitsPerCase: number }} Terms
 * @typedef {Terms & { sku: string, name: string, barcode: string, category: string, search: string }} Product
 * @typedef {Terms & { sku: string, name: string, cases: number, units: number }} Line
 * @typedef {{ lines: Line[], cart?: string }} Order `cart` is the token of the online cart that it began as
 * @typedef {{ code: string, message: string, details: { message: string, sku: string, terms?: Terms, available?: number }[] }} Refusal
 */

/**
 * A write that waits for a signal. It is posted to /offline/drafts/KIND, with its data.
 * @template [Data=any]
 * @typedef {object} Draft
 * @property {string} id also its idempotency key
 * @property {string} kind
 * @property {number} owner the only user who sees it or sends it
 * @property {Pick<Shop, "id" | "code" | "name" | "country">} shop
 * @property {"open" | "queued" | "refused" | "done"} state
 * @property {Data} data
 * @property {number} madeAt
 * @property {number} revision counts its owner's changes
 * @property {boolean} [unanswered] it was sent, and may have arrived
 * @property {number} [answeredAt]
 * @property {Refusal} [refusal]
 * @property {{ message: string, path: string }} [receipt]
 * @property {boolean} [seen] its receipt was shown
 */

/**
 * `held` has the present user and all that is theirs, by name. `drafts` outlast a change of user.
 * @typedef {{ held: IDBObjectStore, drafts: IDBObjectStore }} Stores
 */

const otherTabs = new BroadcastChannel("surtido-phone");
const listeners = /** @type {(() => void)[]} */ ([]);
const tellListeners = () => listeners.forEach((listener) => listener());
otherTabs.onmessage = tellListeners;

/** @param {() => void} listener hears of each write, from any tab */
export const onChange = (listener) => listeners.push(listener);

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(stores: Stores) => T | Promise<T>} work it may wait only for these stores
 */
async function transact(mode, work) {
  const opening = indexedDB.open("surtido-phone");
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("held");
    opening.result.createObjectStore("drafts", { keyPath: "id" });
  };
  const database = await resultOf(opening);
  const transaction = database.transaction(["held", "drafts"], mode, { durability: "strict" });
  database.close(); // It waits for the transaction.
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([work({ held: transaction.objectStore("held"), drafts: transaction.objectStore("drafts") }), committed]);
  if (mode === "readwrite") {
    otherTabs.postMessage(null);
    tellListeners();
  }
  return result;
}

/** @param {string} name */
export const read = (name) => transact("readonly", ({ held }) => resultOf(held.get(name)));

/** @param {string} prefix */
export const readAll = (prefix) => transact("readonly", ({ held }) => resultOf(held.getAll(IDBKeyRange.bound(prefix, `${prefix}\uffff`))));

/** @returns {Promise<User | undefined>} */
export const presentUser = () => read("user");

/**
 * Writes nothing if the user has left meanwhile.
 * @template T
 * @param {number} owner
 * @param {(stores: Stores) => T | Promise<T>} work
 */
export function writeAs(owner, work) {
  return transact("readwrite", async (stores) => ((await resultOf(stores.held.get("user")))?.id === owner ? work(stores) : undefined));
}

/** @returns {Promise<Draft[]>} everyone's, oldest first */
export async function allDrafts() {
  return (await transact("readonly", ({ drafts }) => resultOf(drafts.getAll()))).sort((a, b) => a.madeAt - b.madeAt);
}

/** @param {User | undefined} user */
export const draftsOf = async (user) => (await allDrafts()).filter(({ owner }) => owner === user?.id);

/** @param {Draft} draft false for an order whose last product was taken out */
export const hasContent = ({ data }) => data.lines?.some((/** @type {Line} */ line) => line.cases + line.units > 0) ?? true;

/**
 * @param {Draft} draft
 * @param {(stored: Draft) => Partial<Draft> | undefined} change
 * @returns {Promise<Draft | undefined>} the changed draft, or nothing if it is gone or was left alone
 */
export function changeDraft({ id, owner }, change) {
  return writeAs(owner, async ({ drafts }) => {
    const stored = await resultOf(drafts.get(id));
    const changes = stored && change(stored);
    if (!changes) return undefined;
    drafts.delete(id); // The change may give it another.
    drafts.put(Object.assign(stored, changes));
    return stored;
  });
}

/**
 * @template Data
 * @param {User} user
 * @param {string} kind
 * @param {Draft["shop"]} shop
 * @param {Data} data
 * @returns {Draft<Data>} not yet stored
 */
export function newDraft(user, kind, { id, code, name, country }, data) {
  return { id: crypto.randomUUID(), kind, owner: user.id, shop: { id, code, name, country }, state: "open", data, madeAt: Date.now(), revision: 0 };
}

/**
 * Clears all that a user has here. Unless told, their unsent drafts stay for their return.
 * @param {number} owner
 */
export function forget(owner, { unsentToo = false } = {}) {
  return transact("readwrite", async ({ held, drafts }) => {
    if ((await resultOf(held.get("user")))?.id === owner) held.clear();
    for (const draft of await resultOf(drafts.getAll())) {
      if (draft.owner === owner && (unsentToo || draft.state === "done")) drafts.delete(draft.id);
    }
  });
}

/**
 * Hands the phone to whoever is signed in.
 * @param {User | undefined} user nothing for staff, who keep nothing here
 */
export async function adopt(user) {
  const before = await presentUser();
  if (JSON.stringify(before) === JSON.stringify(user)) return;
  if (before && before.id !== user?.id) await forget(before.id);
  if (user) await transact("readwrite", ({ held }) => held.put(user, "user"));
}
