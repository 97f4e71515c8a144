// The offline screen's round for today, and its form for a visit without a sale.
import { clone, element, moment, show, toast } from "./offline_view.js";
import { queueVisit, requireNoteForOther } from "./phone_visit.js";

/** @typedef {import("./phone_store.js").Shop} Shop */
/** @typedef {import("./phone_store.js").Stop} Stop */
/** @typedef {import("./phone_store.js").Draft} Draft */

/**
 * Swedish writes dates as the server does: 2027-01-31.
 * @param {number} time
 * @param {Stop} stop
 */
const dayAt = (time, { timeZone }) => new Date(time).toLocaleDateString("sv", { timeZone });

/**
 * What the server last said of a stop, with what has been done on this phone today.
 * @param {Shop} shop
 * @param {Stop} stop
 * @param {Draft[]} drafts
 * @param {number} refreshedAt a draft that was answered before it is in what the server said
 */
function progressOf(shop, stop, drafts, refreshedAt) {
  const today = dayAt(Date.now(), stop);
  const unknownToServer = (/** @type {Draft} */ { state, answeredAt = 0 }) => state === "queued" || (state === "done" && answeredAt > refreshedAt);
  const own = drafts.filter((draft) => draft.shop.id === shop.id && unknownToServer(draft) && dayAt(draft.madeAt, stop) === today);
  const visit = own.filter(({ kind }) => kind === "visit").at(-1);
  const ordered = stop.orderedOn === today || own.some(({ kind }) => kind === "order");
  const visited = !ordered && (stop.visitedOn === today || visit !== undefined);
  const unsent = own.some(({ state }) => state === "queued");
  return { ordered, visited, unsent, done: ordered || visited, due: !ordered && !visited, reason: visit?.data.name ?? stop.reason };
}

/**
 * Puts today's shops above the list of all, until a search begins.
 * @param {HTMLElement} view
 * @param {Shop[]} shops
 * @param {Draft[]} drafts
 * @param {number | undefined} refreshedAt
 */
export function addRound(view, shops, drafts, refreshedAt) {
  const stops = shops
    .flatMap(({ stop, ...shop }) => (stop && stop.weekdays & (1 << new Date(dayAt(Date.now(), stop)).getUTCDay()) ? [{ ...shop, ...stop, ...progressOf(shop, stop, drafts, refreshedAt ?? 0) }] : []))
    .sort((a, b) => a.position - b.position);
  if (stops.length === 0) return;
  const date = new Date().toLocaleDateString(document.documentElement.lang, { timeZone: stops[0].timeZone, dateStyle: "medium" });
  const round = clone("round", { date, done: stops.filter(({ done }) => done).length, total: stops.length, when: refreshedAt && moment(refreshedAt) });
  round.querySelector("ol")?.append(...stops.map((stop, i) => clone("stop", { ...stop, number: i + 1 })));
  element("results").before(round);
  const search = /** @type {HTMLInputElement} */ (view.querySelector("[name=q]"));
  search.addEventListener("input", () => (element("today").hidden = search.value.trim() !== ""));
}

/**
 * @param {import("./offline.js").Visit} visit
 * @param {number} shopId
 * @returns {(() => void) | string} what draws the view, or the address to go to instead
 */
export function visitView({ user, territory }, shopId) {
  const shop = territory?.shops.find(({ id }) => id === shopId);
  if (!shop || user.role !== "vendor") return "#/shops";
  return () => {
    const form = /** @type {HTMLFormElement} */ (show("visit", shop, "#/shops").querySelector("form"));
    requireNoteForOther(form);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      if (form.inert) return;
      form.inert = true;
      if (await queueVisit(user, shop, form).catch(() => false)) return location.replace("#/shops");
      form.inert = false;
      toast("not-saved");
    });
  };
}
