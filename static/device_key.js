// This browser's key, which can sign but can't be read out. Pages and the service worker both prove it.

const proofPrefix = "surtido device proof\n";
export const requestTimeout = 20_000;
/** The name of the lock under which a session is renewed, and of the channel that tells when it is next due. */
export const renewal = "surtido-renewal";

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function openKeys() {
  const opening = indexedDB.open("surtido-device");
  opening.onupgradeneeded = () => opening.result.createObjectStore("keys");
  return resultOf(opening);
}

/** @returns {Promise<CryptoKeyPair | undefined>} */
export async function storedKey() {
  const database = await openKeys();
  return resultOf(database.transaction("keys").objectStore("keys").get("device")).finally(() => database.close());
}

/** @returns {Promise<CryptoKeyPair>} the stored key, which is made on first use */
export async function loadKey() {
  if (!(await storedKey())) {
    const made = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]);
    const database = await openKeys();
    const adding = database.transaction("keys", "readwrite", { durability: "strict" });
    adding.objectStore("keys").add(made, "device");
    // If another tab has just added its own, this is aborted and both use that one.
    await new Promise((ended) => (adding.oncomplete = adding.onabort = ended));
    database.close();
  }
  return (await storedKey()) ?? Promise.reject(new Error("the device's key can't be stored"));
}

/**
 * @param {string} path
 * @param {Record<string, string>} [fields]
 */
export function post(path, fields) {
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
export async function prove(key) {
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

/**
 * Renews the session. It fails if there is no answer.
 * @param {CryptoKeyPair} key
 * @returns {Promise<number | undefined>} when the following renewal is due, or nothing if the session has ended
 */
export async function renewWith(key) {
  const answer = await post("/login/renewal", await prove(key));
  if (answer.status === 401) return undefined;
  if (!answer.ok) throw new Error(`not renewed: ${answer.status}`);
  return Date.now() + (await answer.json()).renew_in;
}
