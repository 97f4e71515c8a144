// Proves this browser's key at each sign-in, and to renew the session.
import { loadKey, post, prove, renewal, renewWith, requestTimeout, storedKey } from "./device_key.js";

// The cookie lapses three minutes after its renewal is due. From this late, requests wait for the renewal.
const overdue = 2 * 60_000;
const checkInterval = 20_000;
const retryDelay = 3000;

function sayOffline() {
  document.dispatchEvent(new CustomEvent("surtido:offline"));
}

/**
 * Adds a fresh proof to a form as it is sent. A browser that can't keep a key sends none; one that only
 * has no signal sends nothing, since a sign-in without its proof would alert security.
 * @param {HTMLFormElement} form
 */
function proveOnSubmit(form) {
  /** @type {Record<string, string>} */
  let fields = {};
  let busy = false;
  form.addEventListener("formdata", ({ formData }) => Object.entries(fields).forEach(([name, value]) => formData.set(name, value)));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      if (form.dataset.proves === "enrols") void navigator.storage?.persist?.();
      const key = await loadKey().catch(() => undefined);
      fields = key ? await prove(key) : {};
      if (event.submitter instanceof HTMLButtonElement && event.submitter.name) fields[event.submitter.name] = event.submitter.value;
      form.submit();
      setTimeout(() => (busy = false), requestTimeout);
    } catch {
      busy = false;
      sayOffline();
    }
  });
}

/**
 * Renews the session, and leaves for sign-in if it has ended. It fails if there is no answer.
 * @param {string} next where to return after signing in
 * @returns {Promise<number | undefined>} when the following renewal is due
 */
async function renew(next) {
  if (await leaveInheritedSession()) return undefined;
  const following = await renewWith(await loadKey());
  if (!following) location.replace(`/login?${new URLSearchParams({ next })}`);
  return following;
}

/**
 * An app installed on iOS starts with the tab's cookie but not its key. Proving a new key would report the cookie as stolen.
 * @returns {Promise<boolean>} whether that was so
 */
async function leaveInheritedSession() {
  if (!Reflect.get(navigator, "standalone") || (await storedKey())) return false;
  const answer = await post("/login/inherited");
  if (!answer.ok) throw new Error(`the cookie stays: ${answer.status}`);
  location.replace("/enrol?installed");
  return true;
}

/** @param {number} dueAt by the wall clock, which runs on while a phone sleeps */
function keepRenewed(dueAt) {
  const otherTabs = new BroadcastChannel(renewal);
  otherTabs.onmessage = ({ data }) => (dueAt = data);

  /** @type {Promise<unknown> | undefined} */
  let renewing;
  const renewIfDue = () => {
    if (Date.now() < dueAt) return undefined;
    // Tabs take turns, and all but the first then find that nothing is due.
    renewing ??= Promise.resolve()
      .then(() =>
        navigator.locks.request(renewal, async () => {
          if (Date.now() < dueAt) return;
          const following = await renew(location.pathname + location.search);
          dueAt = following ?? Infinity;
          if (following) otherTabs.postMessage(following);
        }),
      )
      .catch(() => {}) // The next check tries again.
      .finally(() => (renewing = undefined));
    return renewing;
  };
  const isOverdue = () => Date.now() >= dueAt + overdue;

  setInterval(renewIfDue, checkInterval);
  document.addEventListener("visibilitychange", renewIfDue);
  addEventListener("online", renewIfDue);
  void renewIfDue();

  document.addEventListener("htmx:before:request", (event) => {
    const { ctx } = /** @type {CustomEvent} */ (event).detail;
    const send = ctx.fetch;
    if (!isOverdue()) return;
    ctx.fetch = async (/** @type {Parameters<typeof fetch>} */ ...request) => {
      await renewIfDue();
      return send(...request);
    };
  });

  let resending = false;
  document.addEventListener(
    "submit",
    async (event) => {
      const form = event.target;
      if (resending || !isOverdue() || !(form instanceof HTMLFormElement)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      await renewIfDue();
      resending = true;
      if (dueAt !== Infinity) form.requestSubmit(event.submitter);
      resending = false;
    },
    { capture: true },
  );
}

/** @param {string} next a local path */
async function renewAndGo(next) {
  try {
    if (await renew(next)) location.replace(next);
  } catch {
    sayOffline();
    setTimeout(renewAndGo, retryDelay, next);
  }
}

for (const form of document.querySelectorAll("form[data-proves]")) {
  if (form instanceof HTMLFormElement) proveOnSubmit(form);
}

const renewIn = document.querySelector("meta[name=renew-in]")?.getAttribute("content");
if (renewIn) {
  keepRenewed(Date.now() + Number(renewIn));
  leaveInheritedSession().catch(() => {}); // The renewal tries again.
}

const renewsFor = document.querySelector("[data-renews-for]")?.getAttribute("data-renews-for");
if (renewsFor) void renewAndGo(renewsFor);
