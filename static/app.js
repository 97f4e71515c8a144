// What every page shares: dialogs, toasts, the offer to install and the state of its socket.

/** @param {string} id the id of a template that holds a notice */
function toast(id) {
  const template = document.getElementById(id);
  if (template instanceof HTMLTemplateElement) {
    document.getElementById("toasts")?.replaceChildren(template.content.cloneNode(true));
  }
}

/** @param {"live" | "reconnecting" | "closed"} state */
function showSocket(state) {
  const indicator = document.getElementById("live");
  if (indicator) {
    indicator.dataset.state = state;
    indicator.textContent = indicator.dataset[state] ?? "";
  }
}

/**
 * @param {string} name
 * @param {(detail: any) => void} listener
 */
function onHtmx(name, listener) {
  document.addEventListener(`htmx:${name}`, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const dialog = document.getElementById(target.closest("[data-opens]")?.getAttribute("data-opens") ?? "");
  if (dialog instanceof HTMLDialogElement) dialog.showModal();
  target.closest("[data-closes]")?.closest("dialog")?.close();
  target.closest("[data-dismisses]")?.closest(".notice")?.remove();
  if (target.closest("[data-prints]")) print();
});

// Where the browser can install the app itself, a button takes the place of the instructions.
addEventListener("beforeinstallprompt", (event) => {
  for (const button of document.querySelectorAll("button[data-installs]")) {
    button.removeAttribute("hidden");
    /** @type {HTMLElement} */ (button).onclick = () => {
      button.setAttribute("hidden", ""); // The browser's question can be asked only once.
      void Reflect.get(event, "prompt").call(event);
    };
  }
});
addEventListener("appinstalled", () => document.querySelectorAll(".install").forEach((offer) => offer.remove()));

// An impatient second tap would send a form again, and the page would show only the second answer.
const resubmitAfter = 5000;
const submitted = /** @type {WeakMap<EventTarget, number>} */ (new WeakMap());
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - (submitted.get(form) ?? -Infinity) < resubmitAfter) event.preventDefault();
  else submitted.set(form, event.timeStamp);
});

// Such a form is replaced or cleared by its answer, so an edit made meanwhile would show, and then vanish. kit.css dims it.
addEventListener("beforeinput", (event) => {
  if (event.target instanceof Element && event.target.closest("form[hx-sync=drop].htmx-request")) event.preventDefault();
});

// On a slow first visit, someone may have begun a search before htmx arrived.
document.addEventListener("htmx:after:init", ({ target }) => {
  if (!(target instanceof HTMLFormElement) || !target.matches("[role=search]")) return;
  const edited = (/** @type {HTMLInputElement} */ input) => input.value !== input.defaultValue || input.checked !== input.defaultChecked;
  if ([...target.querySelectorAll("input")].some(edited)) target.requestSubmit();
});

onHtmx("error", () => toast("toast-offline"));
document.addEventListener("surtido:offline", () => toast("toast-offline"));
onHtmx("before:response", () => document.querySelector("#toasts [data-offline]")?.remove());

const sessionEnded = 1008;
onHtmx("ws:after:connection", () => showSocket("live"));
onHtmx("ws:close", ({ code, connection, reason }) => {
  if (reason !== "closed") return;
  // Loading the page again renews the session, or leads to sign-in.
  if (code === sessionEnded) location.reload();
  showSocket(connection.config.reconnectCodes.includes(code) ? "reconnecting" : "closed");
});

// A page that the Back button restores from memory has old stock, an old cart and no socket.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
});
