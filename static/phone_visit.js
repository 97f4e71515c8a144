// The form of a visit without a sale, as the online page and the offline screen both use it.
import { sendDrafts } from "./phone.js";
import { newDraft, writeAs } from "./phone_store.js";

/** @param {HTMLFormElement} form */
export function requireNoteForOther(form) {
  const note = /** @type {HTMLInputElement} */ (form.elements.namedItem("note"));
  form.addEventListener("change", () => (note.required = new FormData(form).get("reason") === "other"));
}

/**
 * @param {import("./phone_store.js").User} user
 * @param {import("./phone_store.js").Draft["shop"]} shop
 * @param {HTMLFormElement} form
 * @returns {Promise<boolean>} false if the phone is no longer that user's
 */
export async function queueVisit(user, shop, form) {
  const { value, dataset } = /** @type {HTMLInputElement} */ (form.querySelector("[name=reason]:checked"));
  const data = { reason: value, note: new FormData(form).get("note"), at: new Date().toISOString(), name: dataset.name, summary: dataset.summary };
  const stored = await writeAs(user.id, ({ drafts }) => drafts.put({ ...newDraft(user, "visit", shop, data), state: "queued", revision: 1 }));
  void sendDrafts();
  return Boolean(stored);
}
