// A shopkeeper's switch for push notices. The server's subscription ends with the session, so the choice is kept here and told to each new one.
import { post } from "./device_key.js";

const { user = "", session } = /** @type {HTMLElement} */ (document.getElementById("push")).dataset;
const chosenBy = "surtido-push-user";
const told = "surtido-push-told";

const isOn = () => localStorage.getItem(chosenBy) === user && Notification.permission === "granted";

/** @param {string} [problem] */
function show(problem) {
  for (const button of document.querySelectorAll("[data-push]")) button.toggleAttribute("hidden", (button.getAttribute("data-push") === "on") !== isOn());
  for (const notice of document.querySelectorAll("[data-push-problem]")) notice.toggleAttribute("hidden", notice.getAttribute("data-push-problem") !== problem);
}

/**
 * @param {string} path
 * @param {Record<string, string>} [fields]
 */
async function tell(path, fields) {
  const answer = await post(path, fields);
  if (!answer.ok) throw new Error(`${path}: ${answer.status}`);
  return answer;
}

async function subscribe() {
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription =
    (await pushManager.getSubscription()) ?? (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: await (await tell("/push/key")).json() }));
  const { endpoint } = subscription;
  if (localStorage.getItem(told) === session + endpoint) return;
  await tell("/push/subscribe", { endpoint, ...subscription.toJSON().keys });
  localStorage.setItem(told, session + endpoint);
}

async function dropSubscription() {
  localStorage.removeItem(chosenBy);
  localStorage.removeItem(told);
  await (await (await navigator.serviceWorker.ready).pushManager.getSubscription())?.unsubscribe();
}

async function toggle() {
  if (isOn()) {
    await tell("/push/unsubscribe");
    await dropSubscription();
  } else {
    if ((await Notification.requestPermission()) !== "granted") return "denied";
    await subscribe();
    localStorage.setItem(chosenBy, user);
  }
}

if ("PushManager" in window && "Notification" in window && navigator.serviceWorker) {
  show();
  document.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("[data-push]")) toggle().then(show, () => show("failed"));
  });
  // The next page tries again.
  if (isOn()) subscribe().catch(() => {});
  else if (localStorage.getItem(chosenBy)) dropSubscription().catch(() => {});
}
