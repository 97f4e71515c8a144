// Keeps a copy of the online cart on the phone, and offers to go on with it there when the signal fails or hangs.
import { adopted } from "./phone.js";
import { presentUser, writeAs } from "./phone_store.js";
import { typedIn } from "./stepper.js";

/** @typedef {import("./phone_store.js").Line} Line */

const patience = 4000;
const offer = /** @type {HTMLElement} */ (document.getElementById("carry-on"));
const owner = adopted.then(presentUser).then((user) => user?.id ?? 0);

/** What was entered on this page, which the server may not have heard. */
const entered = /** @type {Map<string, Line>} */ (new Map());
let confirmed = false;

/** @returns {{ cart: string, lines: Line[] } | null} as the server last told it */
const savedCart = () => JSON.parse(document.querySelector("[data-cart]")?.getAttribute("data-cart") ?? "null");
const shop = JSON.parse(offer.dataset.shop ?? "");

async function copy() {
  const saved = savedCart();
  const lines = [...new Map([...(saved?.lines ?? []).map((line) => /** @type {const} */ ([line.sku, line])), ...entered]).values()];
  const name = `cart/${shop.id}`;
  await writeAs(await owner, ({ held }) =>
    confirmed || lines.length === 0 ? held.delete(name) : held.put({ shop, cart: saved?.cart, lines, copiedAt: Date.now() }, name),
  );
}

// The online cart works without its copy.
const tryToCopy = () => copy().catch(() => {});

/** @param {Element} row */
function note(row) {
  const line = JSON.parse(row.getAttribute("data-line") ?? "");
  const typed = typedIn(row);
  if (typed && (entered.has(line.sku) || typed.cases !== line.cases || typed.units !== line.units)) entered.set(line.sku, { ...line, ...typed });
}

document.addEventListener("surtido:line", ({ target }) => {
  note(/** @type {Element} */ (target));
  void tryToCopy();
});
document.addEventListener("htmx:after:settle", tryToCopy);
document.querySelectorAll("[data-line]").forEach(note);
void tryToCopy();

document.addEventListener("htmx:before:request", (event) => {
  const { ctx } = /** @type {CustomEvent} */ (event).detail;
  const send = ctx.fetch;
  ctx.fetch = async (/** @type {Parameters<typeof fetch>} */ ...request) => {
    const slow = setTimeout(() => (offer.hidden = false), patience);
    try {
      const answer = await send(...request);
      offer.hidden = answer.status < 500;
      confirmed ||= answer.ok && answer.url.endsWith("/cart/confirm");
      if (confirmed || answer.status === 401) await tryToCopy(); // Before htmx leaves the page.
      return answer;
    } catch (error) {
      // A search that the next one replaces is aborted too.
      if (/** @type {Error} */ (error).name !== "AbortError") offer.hidden = false;
      throw error;
    } finally {
      clearTimeout(slow);
    }
  };
});
addEventListener("offline", () => (offer.hidden = false));
addEventListener("online", () => (offer.hidden = true));

offer.querySelector("button")?.addEventListener("click", async () => {
  await copy();
  location.assign(`/offline#${location.pathname}?copied`);
});
