// This browser's key, which can sign but can't be read out. It is proved at each sign-in and to renew the session.

const proofPrefix = "surtido device proof\n";
const requestTimeout = 20_000;
// The cookie lapses three minutes after its renewal is due. From this late, requests wait for the renewal.
const overdue = 2 * 60_000;
const checkInterval = 20_000;
const retryDelay = 3000;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<CryptoKeyPair>} the stored key, which is made on first use */
async function loadKey() {
  const opening = indexedDB.open("surtido-device");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  const database = await resultOf(opening);
  const read = () => resultOf(database.transaction("keys").objectStore("keys").get("device"));
  try {
    if (!(await read())) {
      const made = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
      const adding = database.transaction("keys", "readwrite", { durability: "strict" });
      adding.objectStore("keys").add(made, "device");
      // If another tab has just added its own, this is aborted and both use that one.
      await new Promise((ended) => (adding.oncomplete = adding.onabort = ended));
    }
    return (await read()) ?? Promise.reject(new Error("the device's key can't be stored"));
  } finally {
    database.close();
  }
}

/**
 * @param {string} path
 * @param {Record<string, string>} [fields]
 */
function post(path, fields) {
  return fetch(path, { method: "POST", body: new URLSearchParams(fields), signal: AbortSignal.timeout(requestTimeout) });
}

/** @param {ArrayBuffer} bytes */
function base64(bytes) {
  return btoa(String.fromCharCode(...new Uint8Array(bytes)));
}

/**
 * @param {CryptoKeyPair} key
 * @returns {Promise<Record<string, string>>} the fields of a form
 */
async function prove(key) {
  const answer = await post("/login/challenge");
  if (!answer.ok) throw new Error(`no challenge: ${answer.status}`);
  const { challenge } = await answer.json();
  const signature = await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, key.privateKey, new TextEncoder().encode(proofPrefix + challenge));
  return {
    device_key: base64(await crypto.subtle.exportKey("raw", key.publicKey)),
    device_challenge: challenge,
    device_signature: base64(signature),
  };
}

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
  const answer = await post("/login/renewal", await prove(await loadKey()));
  if (answer.status === 401) {
    location.replace(`/login?${new URLSearchParams({ next })}`);
    return undefined;
  }
  if (!answer.ok) throw new Error(`not renewed: ${answer.status}`);
  return Date.now() + (await answer.json()).renew_in;
}

/** @param {number} dueAt by the wall clock, which runs on while a phone sleeps */
function keepRenewed(dueAt) {
  const otherTabs = new BroadcastChannel("surtido-renewal");
  otherTabs.onmessage = ({ data }) => (dueAt = data);

  /** @type {Promise<unknown> | undefined} */
  let renewing;
  const renewIfDue = () => {
    if (Date.now() < dueAt) return undefined;
    // Tabs take turns, and all but the first then find that nothing is due.
    renewing ??= Promise.resolve()
      .then(() =>
        navigator.locks.request("surtido-renewal", async () => {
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
if (renewIn) keepRenewed(Date.now() + Number(renewIn));

const renewsFor = document.querySelector("[data-renews-for]")?.getAttribute("data-renews-for");
if (renewsFor) void renewAndGo(renewsFor);
