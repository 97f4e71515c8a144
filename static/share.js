// Hands an order's summary to the phone's share sheet, or else to the clipboard.

/** @param {string} id of a template */
function toast(id) {
  const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById(id));
  document.getElementById("toasts")?.replaceChildren(content.cloneNode(true));
}

/** @param {string} text */
async function share(text) {
  try {
    if (navigator.share) return await navigator.share({ text });
  } catch (error) {
    // The user closed the sheet, or still has it open.
    if (error instanceof DOMException && ["AbortError", "InvalidStateError"].includes(error.name)) return;
  }
  await navigator.clipboard.writeText(text);
  toast("toast-copied");
}

document.addEventListener("click", ({ target }) => {
  const text = target instanceof Element && target.closest("[data-shares]")?.getAttribute("data-shares");
  if (text) share(text).catch(() => toast("toast-not-shared"));
});
