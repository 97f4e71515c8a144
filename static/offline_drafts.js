// The offline screen's list of drafts, where each refusal waits for a decision.
import { clone, element, estimate, moment, money, show, toast, unitsOf } from "./offline_view.js";
import { sendDrafts } from "./phone.js";
import { changeDraft, writeAs } from "./phone_store.js";

/** @typedef {import("./phone_store.js").Draft} Draft */
/** @typedef {import("./phone_store.js").Line} Line */

const urgency = ["refused", "open", "queued", "done"];
const alreadyPlaced = ["offline.already_placed", "cart.changed"];

/**
 * @param {Draft} draft
 * @param {Line} line
 */
const detailOf = (draft, line) => draft.refusal?.details.find(({ sku }) => sku?.toUpperCase() === line.sku.toUpperCase());

/**
 * @param {Draft} draft
 * @returns {Line[]} on the terms that its refusal told of
 */
const repriced = (draft) => (draft.data.lines ?? []).map((/** @type {Line} */ line) => ({ ...line, ...detailOf(draft, line)?.terms }));

/**
 * @param {Draft} draft
 * @returns {Line[]} with no more than its refusal said there was
 */
function trimmed(draft) {
  return repriced(draft).map((line) => {
    const available = detailOf(draft, line)?.available;
    if (available === undefined) return line;
    const cases = Math.min(line.cases, Math.floor(available / line.unitsPerCase));
    return { ...line, cases, units: Math.min(available, unitsOf(line)) - cases * line.unitsPerCase };
  });
}

/** @type {Record<string, (draft: Draft) => Partial<Draft>>} */
const decisions = {
  accept: (draft) => ({ state: "queued", data: { ...draft.data, lines: repriced(draft) } }),
  trim: (draft) => ({ state: "queued", data: { ...draft.data, lines: trimmed(draft) } }),
  again: (draft) => ({ state: "queued", id: crypto.randomUUID(), data: { ...draft.data, cart: undefined } }),
  retry: () => ({ state: "queued" }),
  edit: (draft) => ({ state: "open", data: { ...draft.data, lines: repriced(draft) } }),
};

/** @param {Draft} draft */
function askToDiscard(draft) {
  const dialog = /** @type {HTMLDialogElement} */ (element("discard"));
  element("unanswered").hidden = !draft.unanswered;
  dialog.onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    writeAs(draft.owner, ({ drafts }) => drafts.delete(draft.id)).catch(() => toast("not-saved"));
  };
  dialog.showModal();
}

/**
 * @param {Draft} draft as it was shown: one that has moved on since is left alone
 * @param {string} action
 */
async function decide(draft, action) {
  if (action === "discard") return askToDiscard(draft);
  const decided = await changeDraft(draft, ({ revision, state }) =>
    revision === draft.revision && state === draft.state ? { ...decisions[action](draft), refusal: undefined, revision: revision + 1 } : undefined,
  );
  if (decided?.state === "open") location.assign(`#/shops/${draft.shop.id}/cart?draft=${draft.id}`);
  else await sendDrafts();
}

/**
 * @param {Draft} draft
 * @param {import("./offline.js").Visit} visit
 */
function cardOf(draft, { territory }) {
  const { state, refusal, receipt } = draft;
  const lines = repriced(draft).filter(unitsOf);
  const accept = refusal?.details.some(({ terms }) => terms);
  const again = alreadyPlaced.includes(refusal?.code ?? "");
  const card = clone("draft", {
    state, [state === "queued" && draft.kind !== "order" ? "unsent" : state]: true, shop: draft.shop.name, made: moment(draft.madeAt), answered: moment(draft.answeredAt ?? 0),
    summary: draft.data.summary ?? lines.map((line) => `${unitsOf(line)} × ${line.name}`).join(", "),
    estimate: state !== "done" && lines.length > 0 && money(estimate(lines), territory?.countries[draft.shop.country]?.money),
    message: (refusal ?? receipt)?.message, path: receipt?.path,
    accept, again, retry: refusal && !accept && !again, edit: state !== "done" && draft.kind === "order", discard: state !== "done",
    trim: refusal?.code === "order.short" && trimmed(draft).some(unitsOf),
  });
  card.querySelector("[data-details]")?.append(...(refusal?.details ?? []).map(({ message }) => Object.assign(document.createElement("li"), { textContent: message })));
  for (const button of card.querySelectorAll("button")) {
    button.onclick = () => decide(draft, button.dataset.action ?? "").catch(() => toast("not-saved"));
  }
  return card;
}

/**
 * @param {import("./offline.js").Visit} visit
 * @param {Draft[]} all
 */
export function showDrafts(visit, all) {
  const drafts = [...all].reverse().sort((a, b) => urgency.indexOf(a.state) - urgency.indexOf(b.state));
  show("drafts", { any: drafts.length, none: !drafts.length }).querySelector("ul")?.append(...drafts.map((draft) => cardOf(draft, visit)));
  if (document.hidden) return;
  for (const draft of drafts.filter(({ receipt, seen }) => receipt && !seen)) void changeDraft(draft, () => ({ seen: true }));
}
