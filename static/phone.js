// On every page: hands the phone to whoever is signed in, keeps it in step, and tells of their drafts.
import { post } from "./device_key.js";
import { adopt, allDrafts, draftsOf, forget, hasContent, onChange, presentUser, read } from "./phone_store.js";
import { refresh, sendTag, sync } from "./phone_sync.js";

const refreshInterval = 5 * 60_000;
const checkInterval = 15_000;

const viewer = document.querySelector("meta[name=seller]")?.getAttribute("content");
const onOfflineScreen = location.pathname === "/offline";
const isStaff = viewer === "null";

/** Settles once the phone holds nothing of another user. */
export const adopted = viewer ? adopt(JSON.parse(viewer) ?? undefined) : Promise.resolve();

const isStale = async () => Math.abs(Date.now() - ((await read("refreshedAt")) ?? 0)) > refreshInterval;

let syncing = /** @type {Promise<unknown> | undefined} */ (undefined);

/** Sends what is queued, now if there is a signal, and otherwise when there is one. */
export async function sendDrafts() {
  void navigator.serviceWorker?.ready.then((registration) => Reflect.get(registration, "sync")?.register(sendTag)).catch(() => {});
  await syncing;
  await keepInStep();
}

// A signed-in page with nothing to send and fresh prices asks the server nothing.
async function isDue() {
  const user = await presentUser();
  if (!viewer) return onOfflineScreen || user !== undefined || (await allDrafts()).length > 0;
  return (await isStale()) || (await draftsOf(user)).some(({ state }) => state === "queued");
}

function keepInStep() {
  const step = async () => {
    await adopted;
    if (!(await isDue())) return;
    const { link, user } = await sync();
    document.dispatchEvent(new CustomEvent("surtido:link", { detail: link }));
    if (user && (await isStale())) refresh(user).catch(() => {});
  };
  // Whatever fails, the next check tries again.
  return (syncing ??= step().catch(() => {}).finally(() => (syncing = undefined)));
}

/** Fills in each [data-drafts] with the number of drafts in the states that it names, or hides it. */
async function showCounts() {
  await adopted;
  const drafts = (await draftsOf(await presentUser())).filter((draft) => !draft.seen && hasContent(draft));
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-drafts]"))) {
    const count = String(drafts.filter(({ state }) => element.dataset.drafts?.includes(state)).length);
    element.hidden = count === "0";
    const figure = element.querySelector(":scope > [data-count]");
    if (figure && figure.textContent !== count) figure.textContent = count;
  }
}

/** @param {HTMLFormElement} form */
async function signOut(form) {
  const user = await presentUser().catch(() => undefined);
  const warning = document.getElementById("unsent");
  if (user && warning instanceof HTMLDialogElement && !warning.contains(form) && (await draftsOf(user)).some((draft) => draft.state !== "done" && hasContent(draft))) {
    return warning.showModal();
  }
  // Without a signal the session would stay open for the phone's next holder, so nothing is cleared.
  const answer = await post("/logout").catch(() => undefined);
  if (!answer?.ok) {
    warning?.closest("dialog")?.close();
    return document.dispatchEvent(new CustomEvent("surtido:offline"));
  }
  if (user) await forget(user.id, { unsentToo: new FormData(form).has("discard") });
  location.assign(answer.url);
}

if (!isStaff) {
  document.addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    if (form.getAttribute("action") === "/logout") void signOut(form);
    // The browser's own error page would leave an installed app with no way back.
    else if (!navigator.onLine) document.dispatchEvent(new CustomEvent("surtido:offline"));
    else return;
    event.preventDefault();
  });

  onChange(showCounts);

  // What the phone downloads for later must not compete with the page.
  const start = () => {
    navigator.serviceWorker?.register("/service-worker.js", { type: "module" }).catch(() => {}); // The next page tries again.
    showCounts().catch(() => {}); // A browser without storage has no drafts.
    void keepInStep();
    addEventListener("online", () => Promise.resolve(syncing).then(keepInStep));
    document.addEventListener("visibilitychange", () => document.hidden || keepInStep());
    setInterval(() => document.hidden || keepInStep(), checkInterval);
  };
  if (document.readyState === "complete") start();
  else addEventListener("load", start);
}
