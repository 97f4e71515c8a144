// The screen that works from what the phone keeps. Its address's fragment is the path of the online page that it stands in for.
import { showDrafts } from "./offline_drafts.js";
import { orderView } from "./offline_order.js";
import { addRound, visitView } from "./offline_round.js";
import { clone, element, listMatches, show } from "./offline_view.js";
import { draftsOf, hasContent, onChange, presentUser, read } from "./phone_store.js";

/**
 * @typedef {object} Visit
 * @property {import("./phone_store.js").User} user
 * @property {import("./phone_store.js").Territory | undefined} territory
 * @property {URLSearchParams} query
 * @property {() => void} redraw
 */

let link = navigator.onLine ? "" : "none";
let latest = 0;
/** What the view was drawn from. It is drawn again only if that changes, so that nothing moves under a finger. */
let drawn = "";

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {Visit["user"] | undefined} user */
function showFrame(user) {
  const ordering = /^#\/shops\/\d/.test(location.hash);
  for (const part of all("[data-link]")) part.hidden = part.dataset.link !== link || (link !== "none" && (ordering || !user));
  for (const tab of all("[data-role]")) tab.hidden = tab.dataset.role !== user?.role;
  for (const tab of all("nav a")) tab.ariaCurrent = location.hash.startsWith(tab.getAttribute("href") ?? "") ? "page" : null;
  all("nav")[0].hidden = !user;
  element("user-name").textContent = user?.name ?? "";
}

/**
 * @param {Visit} visit
 * @param {string} path
 * @param {import("./phone_store.js").Draft[]} drafts
 * @returns {Promise<(() => void) | string>} what draws the view, or the address to go to instead
 */
async function viewOf(visit, path, drafts) {
  const [, shopId, page] = /^\/shops\/(\d+)(\/cart|\/visit)?$/.exec(path) ?? [];
  if (page === "/visit") return visitView(visit, Number(shopId));
  if (shopId) return orderView(visit, Number(shopId), Boolean(page));
  if (path === "/orders") return () => showDrafts(visit, drafts);
  if (path !== "/shops") return path.startsWith("/orders") ? "#/orders" : "#/shops";
  const { shops = [], partial = false } = visit.territory ?? {};
  if (visit.user.role === "shopkeeper" && shops.length === 1) return `#/shops/${shops[0].id}`;
  const refreshedAt = await read("refreshedAt");
  return () => {
    const view = show("shops", { partial });
    listMatches(view, "shop", shops, (shop) => clone("shop", shop));
    addRound(view, shops, drafts, refreshedAt);
  };
}

async function draw() {
  const turn = ++latest;
  const { hash } = location;
  const [path, query] = hash.slice(1).split("?");
  const user = await presentUser().catch(() => undefined);
  const territory = user && (await read("territory"));
  const drafts = user && ["/orders", "/shops"].includes(path) ? (await draftsOf(user)).filter(hasContent) : [];
  const source = JSON.stringify([hash, user?.id, Boolean(territory), user && Boolean(await read("refreshedAt")), drafts.map((draft) => [draft.id, draft.state, draft.revision, draft.unanswered])]);
  const redraw = () => void ((drawn = ""), draw());
  const view = source !== drawn && (user ? await viewOf({ user, territory, query: new URLSearchParams(query), redraw }, path, drafts) : () => show("nobody"));
  if (turn !== latest) return;
  if (typeof view === "string") return location.replace(view);
  if (view) view();
  drawn = source;
  showFrame(user);
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  document.querySelector("h1")?.focus();
  void draw();
});
document.addEventListener("surtido:link", (event) => {
  link = /** @type {CustomEvent} */ (event).detail;
  void draw();
});
addEventListener("offline", () => document.dispatchEvent(new CustomEvent("surtido:link", { detail: "none" })));
onChange(draw);
void draw();
