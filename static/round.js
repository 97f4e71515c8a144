// The online pages of a vendor's round: they keep the phone's copy of it fresh, and lose no visit to a failing signal.
import { adopted } from "./phone.js";
import { presentUser, read, writeAs } from "./phone_store.js";
import { refresh } from "./phone_sync.js";
import { queueVisit, requireNoteForOther } from "./phone_visit.js";

const form = document.querySelector("form[data-visit]");
if (form instanceof HTMLFormElement) {
  requireNoteForOther(form);
  // The request may have arrived, but the server records the same visit once.
  form.addEventListener("htmx:error", async () => {
    const user = navigator.serviceWorker?.controller && (await presentUser());
    if (user && (await queueVisit(user, JSON.parse(form.dataset.visit ?? ""), form))) location.assign("/offline#/shops");
  });
}

/** @param {string} state changes with the round's progress and debts */
async function keepCopyFresh(state) {
  await adopted;
  const user = await presentUser();
  const before = await read("round");
  if (!user || before === state) return;
  if (before) await refresh(user); // The first download is phone.js's.
  await writeAs(user.id, ({ held }) => held.put(state, "round"));
}

const state = document.querySelector("[data-round]")?.getAttribute("data-round");
if (state) keepCopyFresh(state).catch(() => {}); // The next page tries again.
