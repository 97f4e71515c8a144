// Prints how long a phone takes to be usable on 3G. It throttles the connection itself, since the browser's
// own throttling doesn't reach a service worker.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "../support/fixtures.js";

const roundTrip = 300;
const bytesPerMillisecond = { down: 1600 / 8, up: 768 / 8 };
const packetSize = 1460;
const shopLink = 'main a[href*="/shops/"]';
const runs = Number(process.env.RUNS ?? 5);

/**
 * One link, shared by all connections. A new connection costs a round trip.
 * @param {URL} target
 */
async function start3G(target) {
  const freeAt = { down: 0, up: 0 };
  const sockets = /** @type {import("node:net").Socket[]} */ ([]);
  const link = { url: "", bytes: 0, stop: () => [server.close(), sockets.forEach((socket) => socket.destroy())] };
  const server = createServer((phone) => {
    const openAt = performance.now() + roundTrip;
    const origin = connect(Number(target.port), target.hostname);
    for (const [from, to, way] of /** @type {const} */ ([[phone, origin, "up"], [origin, phone, "down"]])) {
      let delivered = Promise.resolve();
      const at = (/** @type {number} */ time, /** @type {() => unknown} */ act) =>
        (delivered = delivered.then(() => new Promise((due) => setTimeout(due, time - performance.now()))).then(() => void act()));
      sockets.push(from.setNoDelay());
      from.on("data", (data) => {
        if (way === "down") link.bytes += data.length;
        for (let start = 0; start < data.length; start += packetSize) {
          const packet = data.subarray(start, start + packetSize);
          freeAt[way] = Math.max(freeAt[way], performance.now()) + packet.length / bytesPerMillisecond[way];
          at(Math.max(freeAt[way], openAt) + roundTrip / 2, () => to.write(packet));
        }
      });
      from.on("error", () => {}).on("close", () => at(0, () => to.end()));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;
  return link;
}

/**
 * Usable: painted, with its scripts running and the given control there.
 * @param {import("@playwright/test").Page} page
 * @param {string} path
 * @param {string} control
 */
async function timeToUsable(page, path, control) {
  await page.goto("about:blank");
  await page.goto(path, { waitUntil: "commit" });
  const time = await page.waitForFunction((selector) => {
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    const ready = navigation.domContentLoadedEventEnd && performance.getEntriesByName("first-contentful-paint").length && document.querySelector(selector);
    return ready && performance.now();
  }, control);
  return Number(await time.jsonValue());
}

test("time to usable on 3G", async ({ demo, signIn, openBrowser }) => {
  const cookies = await (await signIn("vendor")).context().cookies();
  const results = /** @type {Record<string, number[]>} */ ({});
  const note = (/** @type {string} */ name, /** @type {number} */ value) => (results[name] ??= []).push(Math.round(value));
  for (let run = 0; run < runs; run++) {
    const link = await start3G(new URL(demo.url));
    const stranger = await openBrowser({ at: link, serviceWorker: true });
    note("first visit, sign-in (ms)", await timeToUsable(stranger, "/login", "[name=password]"));
    await stranger.waitForLoadState();
    note("first visit, sign-in (bytes by its load event)", link.bytes);
    await stranger.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await stranger.context().close();

    const vendor = await openBrowser({ at: link, serviceWorker: true });
    await vendor.context().addCookies(cookies);
    note("first visit, shops (ms)", await timeToUsable(vendor, "/shops", shopLink));
    await vendor.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    await vendor.goto("/offline#/shops");
    await vendor.locator(shopLink).first().click();
    await vendor.locator("[data-sku]").first().waitFor();
    note("second visit, shops (ms)", await timeToUsable(vendor, "/shops", shopLink));
    await vendor.context().setOffline(true);
    note("second visit, shops, no signal (ms)", await timeToUsable(vendor, "/shops", shopLink));
    await vendor.context().close();
    link.stop();
  }

  await demo.sql(`
    WITH added AS (
      INSERT INTO products (sku, key, name, barcode)
      SELECT 'M' || n, 'M' || n, 'Artículo ' || left(md5(n::text), 12), 7700000000000 + n * 7919 FROM generate_series(1, 20000) n RETURNING id)
    INSERT INTO prices (product_id, country, price) SELECT id, code, 100 * (1 + id % 977) FROM added, countries`);
  const link = await start3G(new URL(demo.url));
  const vendor = await openBrowser({ at: link, serviceWorker: true });
  await vendor.context().addCookies(cookies);
  await vendor.goto("/offline#/shops");
  await vendor.locator(shopLink).first().click();
  await vendor.getByText("Precios del").waitFor({ timeout: 120_000 });
  note("20,000 more products: all downloads (bytes)", link.bytes);
  await vendor.context().setOffline(true);
  note("20,000 more products: a shop, no signal (ms)", await timeToUsable(vendor, vendor.url(), "[data-sku]"));
  await vendor.context().close();
  link.stop();

  console.log(`3G: ${roundTrip} ms round trip, ${bytesPerMillisecond.down * 8} kbit/s down, HTTP/1.1 without TLS; ${runs} runs`);
  const summary = (/** @type {number[]} */ values) => ({ median: values.sort((a, b) => a - b)[values.length >> 1], worst: values.at(-1) });
  console.table(Object.fromEntries(Object.entries(results).map(([name, values]) => [name, summary(values)])));
});
