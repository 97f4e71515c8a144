// The offline screen's two views of an order: picking products, and its cart.
import { clone, dropToast, element, estimate, listMatches, moment, money, show, toast, unitsOf } from "./offline_view.js";
import { sendDrafts } from "./phone.js";
import { changeDraft, draftsOf, newDraft, read, readAll, writeAs } from "./phone_store.js";
import { dropRow, field, quantities, tap, typedIn } from "./stepper.js";

/** @typedef {import("./phone_store.js").Draft<import("./phone_store.js").Order>} Draft */
/** @typedef {import("./phone_store.js").Line} Line */
/** @typedef {import("./phone_store.js").Product} Product */
/** @typedef {import("./offline.js").Visit} Visit */

const maxLineUnits = 1_000_000;
// An older copy of an online cart has probably been ordered some other way.
const copyLife = 12 * 3600_000;

/** Changes are stored in turn. */
let storing = /** @type {Promise<unknown>} */ (Promise.resolve());

/**
 * The draft that the address names; or else the shop's unfinished one, the copy of its online cart, or a new one.
 * @param {Visit} visit
 * @param {number} shopId
 * @returns {Promise<Draft | undefined>} of revision 0 if it isn't stored yet
 */
async function findDraft({ user, territory, query }, shopId) {
  await storing;
  const open = (await draftsOf(user)).filter(({ kind, state, shop }) => kind === "order" && state === "open" && shop.id === shopId);
  if (query.has("draft")) return open.find(({ id }) => id === query.get("draft"));
  const copy = await read(`cart/${shopId}`);
  if (Date.now() - copy?.copiedAt < copyLife && (query.has("copied") || open.length === 0)) {
    return newDraft(user, "order", copy.shop, { lines: copy.lines, cart: copy.cart });
  }
  const shop = territory?.shops.find(({ id }) => id === shopId);
  return open.at(-1) ?? (shop && newDraft(user, "order", shop, { lines: [] }));
}

/**
 * A line set to nothing stays in the draft, to be taken out of the online cart too.
 * @param {Line[]} lines
 * @param {Line} line
 */
const withLine = (lines, line) => (lines.some(({ sku }) => sku === line.sku) ? lines.map((each) => (each.sku === line.sku ? line : each)) : [...lines, line]);

/**
 * @param {Visit} visit
 * @param {number} shopId
 * @param {boolean} inCart
 * @returns {Promise<(() => void) | string>} what draws the view, or the address to go to instead
 */
export async function orderView(visit, shopId, inCart) {
  const draft = await findDraft(visit, shopId);
  if (!draft) return visit.query.has("draft") ? "#/orders" : "#/shops";
  const { country } = draft.shop;
  const style = visit.territory?.countries[country]?.money;
  const usual = visit.territory?.shops.find(({ id }) => id === shopId)?.usual ?? [];
  const rank = (/** @type {Product} */ { sku }) => (usual.includes(sku) ? usual.indexOf(sku) : usual.length);
  /** @type {Product[]} */
  const products = inCart ? [] : (await readAll(`prices/${country}/`)).flat().sort((a, b) => rank(a) - rank(b) || (a.search < b.search ? -1 : 1));
  const refreshedAt = await read("refreshedAt");
  const shown = /** @type {Map<string, Line>} */ (new Map());
  const ordered = () => draft.data.lines.filter(unitsOf);

  /**
   * Stores the draft as it is on the screen, unless another tab has changed it: then that one is shown.
   * @param {Draft["state"]} state
   */
  const store = (state) => {
    const changes = { data: draft.data, state, refusal: undefined };
    const write = async () => {
      const revision = draft.revision + 1;
      const stored = await (draft.revision > 0
        ? changeDraft(draft, (found) => (found.revision === draft.revision ? { ...changes, revision } : undefined))
        : writeAs(draft.owner, ({ held, drafts }) => {
            if (draft.data.cart !== undefined) held.delete(`cart/${shopId}`);
            return drafts.put({ ...draft, ...changes, revision });
          }));
      if (stored) draft.revision = revision;
      else visit.redraw();
      return Boolean(stored);
    };
    return (storing = storing.then(write).catch(() => void toast("not-saved")));
  };

  /** @param {Element} row */
  const showAmount = (row) => {
    const line = /** @type {Line} */ (shown.get(row.getAttribute("data-sku") ?? ""));
    row.querySelector(".amount")?.replaceChildren(unitsOf(line) ? money(unitsOf(line) * line.price, style) : "");
  };
  const showTill = () => {
    element("line-count")?.replaceChildren(String(ordered().length));
    element("estimate")?.replaceChildren(money(estimate(ordered()), style));
  };

  /** @param {Product | Line} product */
  const rowOf = ({ sku, name, price, taxRate, unitsPerCase }) => {
    const line = draft.data.lines.find((each) => each.sku === sku && unitsOf(each)) ?? { sku, name, price, taxRate, unitsPerCase, cases: 0, units: 0 };
    shown.set(sku, line);
    const row = /** @type {Element} */ (clone("product", { ...line, inCart, each: money(line.price, style), hasCases: line.unitsPerCase > 1 || line.cases }).firstElementChild);
    for (const part of /** @type {const} */ (["cases", "units"])) field(row, part)?.setAttribute("value", String(line[part] || ""));
    showAmount(row);
    return row;
  };

  /** @param {HTMLElement} row */
  const note = (row) => {
    const typed = typedIn(row);
    const line = { .../** @type {Line} */ (shown.get(row.dataset.sku ?? "")), ...typed };
    const valid = typed !== undefined && unitsOf(line) <= maxLineUnits;
    quantities(row).forEach((input) => input.setAttribute("aria-invalid", String(!valid)));
    if (!valid) return toast("bad-quantity");
    dropToast();
    shown.set(line.sku, line);
    draft.data = { ...draft.data, lines: withLine(draft.data.lines, line) };
    showAmount(row);
    showTill();
    return store("open");
  };

  /** @param {MouseEvent} event */
  const onClick = async (event) => {
    const next = /** @type {Element} */ (event.target).closest("#till a, #till button");
    const invalid = /** @type {HTMLElement | null} */ (document.querySelector("#view [aria-invalid=true]"));
    if (next && invalid) {
      event.preventDefault();
      toast("bad-quantity");
      invalid.focus();
    } else if (next instanceof HTMLButtonElement && ordered().length > 0) {
      next.disabled = true;
      if (!(await store("queued"))) return void (next.disabled = false);
      void navigator.storage?.persist?.();
      void sendDrafts();
      location.replace("#/orders");
    }
    const tapped = tap(event.target);
    if (tapped && (await note(tapped.row)) && tapped.removes && !dropRow(tapped.row)) visit.redraw();
  };

  return () => {
    const query = visit.query.has("draft") ? `?draft=${draft.id}` : visit.query.has("copied") ? "?copied" : "";
    const values = { place: draft.shop.code, ...draft.shop, ...visit.territory?.shops.find(({ id }) => id === shopId), query };
    let view;
    if (inCart) {
      view = show("cart", { ...values, hasLines: ordered().length, isEmpty: !ordered().length }, `#/shops/${shopId}${query}`);
      view.querySelector("ul")?.append(...ordered().map(rowOf));
    } else {
      const categories = [...new Set(products.map(({ category }) => category))].filter(Boolean).sort(new Intl.Collator().compare);
      const freshness = { when: refreshedAt && moment(refreshedAt), incomplete: !refreshedAt && products.length };
      view = show("products", { ...values, ...freshness, hasCategories: categories.length > 1 }, visit.user.role === "vendor" ? "#/shops" : "");
      view.querySelector("[role=radiogroup]")?.append(...categories.map((category) => clone("category", { category })));
      listMatches(view, "product", products, rowOf);
    }
    showTill();
    view.addEventListener("click", onClick);
    view.addEventListener("input", ({ target }) => {
      const row = /** @type {Element} */ (target).closest("[data-sku]");
      if (row instanceof HTMLElement) void note(row);
    });
  };
}
