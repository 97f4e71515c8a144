// Builds the offline screen from its templates, which hold all of its markup and words.
import { search } from "./phone_search.js";

/** @typedef {import("./phone_store.js").Line} Line */
/** @typedef {Record<string, unknown>} Values */

const pageSize = 30;

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @param {Values} values
 */
const fill = (text, values) => text.replace(/\{(\w+)\}/g, (_, name) => String(values[name] ?? ""));

/**
 * Copies a template, without each [data-if] whose value is false, and with a value in the place of each {name}.
 * Values only ever become text.
 * @param {string} id
 * @param {Values} values
 */
export function clone(id, values = {}) {
  const copy = document.importNode(/** @type {HTMLTemplateElement} */ (element(id)).content, true);
  for (const part of copy.querySelectorAll("[data-if]")) {
    if (!values[part.getAttribute("data-if") ?? ""]) part.remove();
  }
  for (const part of copy.querySelectorAll("*")) {
    for (const node of [...part.attributes, ...part.childNodes]) {
      if (node.nodeValue?.includes("{")) node.nodeValue = fill(node.nodeValue, values);
    }
  }
  return copy;
}

/**
 * Makes a template the whole view.
 * @param {string} id
 * @param {Values} values
 * @param {string} back the address of the view above, if any
 */
export function show(id, values = {}, back = "") {
  const title = fill(element(id).dataset.title ?? "", values);
  document.title = `${title} · Surtido`;
  document.querySelector("h1")?.replaceChildren(title);
  element("subtitle").textContent = fill(element(id).dataset.subtitle ?? "", values);
  element("back").querySelector("a")?.setAttribute("href", back);
  element("back").hidden = !back;
  element("logo").hidden = Boolean(back);
  element("draft-notice").hidden = id !== "shops";
  // A new element, so that the last view's listeners go with it.
  const view = /** @type {HTMLElement} */ (element("view").cloneNode());
  view.append(clone(id, values));
  element("view").replaceWith(view);
  return view;
}

/** @param {string} id of a template */
export const toast = (id) => element("toasts").replaceChildren(clone(id));

export const dropToast = () => element("toasts").replaceChildren();

/**
 * Lists what matches the view's search, a page at a time.
 * @template {{ search: string, category?: string }} T
 * @param {HTMLElement} view
 * @param {string} kind names the templates for an empty list
 * @param {T[]} items
 * @param {(item: T) => Node} rowOf
 */
export function listMatches(view, kind, items, rowOf) {
  const valueOf = (/** @type {string} */ selector) => /** @type {HTMLInputElement | null} */ (view.querySelector(selector))?.value ?? "";
  const list = () => {
    const category = valueOf("[name=category]:checked");
    const matches = search(category ? items.filter((item) => item.category === category) : items, valueOf("[name=q]"));
    if (matches.length === 0) return element("results").replaceChildren(clone(items.length ? `${kind}-no-match` : `${kind}-none`));
    element("results").replaceChildren(clone("rows"), clone("more"));
    const [rows, more] = element("results").children;
    const addPage = () => {
      rows.append(...matches.slice(rows.childElementCount, rows.childElementCount + pageSize).map(rowOf));
      if (rows.childElementCount === matches.length) more.remove();
    };
    more.addEventListener("click", addPage);
    addPage();
  };
  view.querySelector("[role=search]")?.addEventListener("input", list);
  list();
}

/**
 * @param {number} minor
 * @param {import("./phone_store.js").MoneyStyle | undefined} style
 */
export function money(minor, style) {
  if (!style) return "—";
  const [whole, cents] = (minor / 10 ** style.decimals).toFixed(style.decimals).split(".");
  const fraction = !cents || (style.hidesZeroCents && Number(cents) === 0) ? "" : style.point + cents;
  return style.symbol + whole.replace(/\B(?=(\d{3})+$)/g, style.group) + fraction;
}

/** @param {number} time */
export const moment = (time) => new Date(time).toLocaleString(document.documentElement.lang, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

/** @param {Line} line */
export const unitsOf = (line) => line.cases * line.unitsPerCase + line.units;

/**
 * Only a guide: the server prices the order.
 * @param {Line[]} lines
 */
export function estimate(lines) {
  const netByRate = /** @type {Map<number, number>} */ (new Map());
  for (const line of lines) netByRate.set(line.taxRate, (netByRate.get(line.taxRate) ?? 0) + unitsOf(line) * line.price);
  return [...netByRate].reduce((total, [rate, net]) => total + net + Math.round((net * rate) / 10_000), 0);
}
