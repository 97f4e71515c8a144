// Saves quantities as they are typed or tapped, and holds back links and forms until they are saved.
import { dropRow, field, quantities, tap } from "./stepper.js";

/** @type {import("htmx.org").default} */
const htmx = Reflect.get(window, "htmx");

/** @typedef {{ sku: string, cases: string, units: string }} Line */

/** Everything entered on this page, because a search may answer with quantities from before a save. */
const entered = /** @type {Map<string, Line>} */ (new Map());
const unsaved = /** @type {Set<string>} */ (new Set());
const typingPause = 300;

let saving = /** @type {Promise<boolean> | null} */ (null);
let timer = 0;

const editor = () => /** @type {HTMLElement} */ (document.querySelector("[data-saves-to]"));
const rows = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-sku]")]);

/** @param {HTMLElement} row */
function note(row) {
  const sku = row.dataset.sku ?? "";
  entered.set(sku, { sku, cases: field(row, "cases")?.value ?? "", units: field(row, "units")?.value ?? "" });
  unsaved.add(sku);
  row.dispatchEvent(new CustomEvent("surtido:line", { bubbles: true }));
}

/**
 * Resolves with the answer's status, or 0 if there was none.
 * @param {Line | undefined} line
 */
async function send(line) {
  const source = editor();
  let status = 0;
  /** @param {Event} event */
  const read = (event) => {
    if (event.target === source) status = /** @type {CustomEvent} */ (event).detail.ctx.response.status;
  };
  source.addEventListener("htmx:after:request", read);
  await htmx.ajax("POST", source.dataset.savesTo ?? "", { source, swap: "none", values: { ...line } });
  source.removeEventListener("htmx:after:request", read);
  return status;
}

// One request at a time, so that an older quantity can't overtake a newer one.
async function sendUnsaved() {
  let allSaved = true;
  for (const sku of unsaved) {
    unsaved.delete(sku);
    document.querySelector("#toasts .notice")?.toggleAttribute("data-stale", allSaved);
    const status = await send(entered.get(sku));
    if (status === 0 || status >= 500) {
      unsaved.add(sku);
      return false;
    }
    const refused = status >= 400;
    if (refused) allSaved = false;
    else document.querySelector("#toasts [data-stale]")?.remove();
    const row = rows().find((each) => each.dataset.sku === sku);
    if (row) quantities(row).forEach((input) => input.setAttribute("aria-invalid", String(refused)));
    if (refused && !unsaved.has(sku)) entered.delete(sku);
  }
  return allSaved;
}

function save() {
  clearTimeout(timer);
  saving ??= sendUnsaved().finally(() => (saving = null));
  return saving;
}

/**
 * @param {Event} event
 * @param {() => void} resume
 */
async function holdUntilSaved(event, resume) {
  if (!saving && unsaved.size === 0) return;
  event.preventDefault();
  event.stopPropagation();
  if (await save()) resume();
}

document.addEventListener("input", ({ target }) => {
  const row = target instanceof Element && target.closest("[data-sku]");
  if (!(row instanceof HTMLElement)) return;
  note(row);
  clearTimeout(timer);
  timer = window.setTimeout(save, typingPause);
});

document.addEventListener("click", async (event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (link) holdUntilSaved(event, () => location.assign(link.href));

  const tapped = tap(event.target);
  if (!tapped) return;
  note(tapped.row);
  if ((await save()) && tapped.removes && !dropRow(tapped.row)) location.reload();
});

// A save that arrived after the confirmation would put its line back in the emptied cart.
document.addEventListener(
  "submit",
  (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    holdUntilSaved(event, () => form.isConnected && form.requestSubmit(event.submitter));
  },
  { capture: true },
);

document.addEventListener("htmx:after:settle", ({ target }) => {
  if (!(target instanceof Element) || target.id !== "results") return;
  for (const row of rows()) {
    const line = entered.get(row.dataset.sku ?? "");
    for (const name of /** @type {const} */ (["cases", "units"])) {
      const input = field(row, name);
      if (line && input) input.value = line[name];
    }
  }
});

// On a slow first visit, someone may have typed before this script arrived.
rows().filter((row) => quantities(row).some((input) => input.value !== input.defaultValue)).forEach(note);
save();

addEventListener("online", save);
addEventListener("pagehide", () => {
  for (const sku of unsaved) navigator.sendBeacon(editor().dataset.savesTo ?? "", new URLSearchParams(entered.get(sku)));
});
