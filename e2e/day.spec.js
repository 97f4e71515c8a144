import { checkScreen, expect, signInWithPassword, test } from "./support/fixtures.js";
import { addShop, placeOrder, product } from "./support/shop.js";

/** @param {import("./support/installation.js").Installation} demo */
async function addStop(demo) {
  const shop = await addShop(demo);
  await demo.sql("UPDATE shops SET visit_days = 127, visit_order = 1, latitude = 4.6, longitude = -74.08 WHERE code = $1", shop.code);
  return shop;
}

test("a vendor works through the day, with a signal and without", async ({ demo, signIn }) => {
  const [buying, closed, remote] = [await addStop(demo), await addStop(demo), await addStop(demo)];
  await demo.import("balances", "shop,reference,amount,due", `${remote.code},OLD-1,50000,2020-01-31`);
  const page = await signIn("vendor", { serviceWorker: true });
  const stop = (/** @type {{ name: string }} */ { name }) => page.locator("[data-stop]", { hasText: name });
  const done = async () => Number(await page.locator("#round-progress progress").getAttribute("value"));
  const before = await done();
  await expect(stop(remote)).toContainText(/Debe \$\s?50\.000.*50\.000 vencido/);
  await expect(stop(remote).getByRole("link", { name: "Mapa" })).toHaveAttribute("href", /query=4\.600000%2C-74\.080000$/);

  await stop(closed).getByRole("link", { name: "Sin venta" }).click();
  await page.getByLabel("Estaba cerrada").check();
  await page.getByRole("button", { name: "Registrar" }).dblclick();
  await expect(stop(closed)).toContainText("Sin venta: Estaba cerrada");

  await page.goto(buying.path);
  await expect(page.getByRole("button", { name: "Escanear" })).toBeHidden();
  await page.addInitScript(() => {
    Reflect.set(navigator, "share", async (/** @type {ShareData} */ { text }) => Reflect.set(window, "shared", text));
    Reflect.set(window, "BarcodeDetector", class {
      static getSupportedFormats = async () => ["ean_13"];
      detect = async (/** @type {HTMLVideoElement} */ video) => {
        Reflect.set(window, "camera", video.srcObject);
        return video.videoWidth > 0 ? [{ rawValue: "7700000000019" }] : [];
      };
    });
  });
  await page.reload();
  await page.getByRole("button", { name: "Escanear" }).click();
  await expect(page.locator("[data-sku]")).toHaveCount(1);
  expect(await page.evaluate(() => Reflect.get(window, "camera").active)).toBe(false);
  await product(page, "DRIP").locator("[name=cases]").fill("1");
  await page.locator("#till a").click();
  await page.locator("#till button").click();
  await page.getByRole("button", { name: "Compartir" }).click();
  await expect.poll(() => page.evaluate(() => Reflect.get(window, "shared"))).toMatch(/Café Drip: 1 caja[^]*Total: \$\s?23\.800/);

  await page.goto(buying.path);
  await expect(page.locator("[data-sku]").first()).toHaveAttribute("data-sku", "DRIP");
  await checkScreen(page, "usual");
  await page.goto("/");
  await expect(stop(buying)).toContainText("Pidió hoy");
  expect(await done()).toBe(before + 2);

  await page.waitForFunction(() => navigator.serviceWorker.controller);
  const keptDay = () =>
    page.evaluate(async (code) => {
      /** @type {(request: IDBRequest) => Promise<any>} */
      const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const held = (await resultOf(indexedDB.open("surtido-phone"))).transaction("held").objectStore("held");
      return (await resultOf(held.get("refreshedAt"))) && (await resultOf(held.get("territory"))).shops.find((/** @type {{ code: string }} */ shop) => shop.code === code).stop.orderedOn;
    }, buying.code);
  await expect.poll(keptDay).toBeTruthy();
  await page.context().setOffline(true);
  await page.goto("/offline#/shops");
  await expect(page.getByText("Deudas y últimos pedidos al")).toBeVisible();
  await expect(stop(remote)).toContainText("vencido");
  expect(await done()).toBe(before + 2);
  await stop(remote).getByRole("link", { name: "Sin venta" }).click();
  await page.getByLabel("Otro motivo").check();
  await page.getByLabel("Nota").fill("Están de viaje");
  await page.getByRole("button", { name: "Registrar" }).click();
  await expect(stop(remote)).toContainText("Aún sin enviar");
  await checkScreen(page, "round-offline");
  await page.context().setOffline(false);
  await expect(stop(remote)).not.toContainText("Aún sin enviar");
  expect(await done()).toBe(before + 3);

  const manager = await signIn("manager");
  await manager.getByRole("link", { name: "Visitas" }).click();
  await expect(manager.getByRole("row", { name: closed.code })).toHaveCount(1);
  await expect(manager.getByRole("row", { name: remote.code })).toContainText("Están de viaje");
  await checkScreen(manager, "visits");
});

test("a shopkeeper repeats the vendor's order in three taps, is warned, and turns notices on and off", async ({ startInstallation, startReceiver, signIn, openBrowser }) => {
  const { host } = new URL((await startReceiver()).url);
  const demo = await startInstallation({ SURTIDO_PUSH_HOSTS: host });
  const shop = await addShop(demo);
  await placeOrder(await signIn("vendor", { at: demo }), shop);
  const password = "una frase larga y rara";
  await demo.run(["user", "add", "--login", shop.code, "--name", "Inés Rojas", "--role", "shopkeeper", "--shop", shop.code, "--password-stdin"], password);
  const page = await openBrowser({ at: demo, language: "en", serviceWorker: true });
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  // The browser's side of push is a stub, whose endpoint is this test's receiver.
  await page.addInitScript((endpoint) => {
    Reflect.deleteProperty(Navigator.prototype, "share");
    Object.defineProperty(Notification, "permission", { value: "granted" });
    Notification.requestPermission = async () => "granted";
    Reflect.set(PushManager.prototype, "getSubscription", async () => null);
    Reflect.set(PushManager.prototype, "subscribe", async (/** @type {{ applicationServerKey: string }} */ { applicationServerKey }) => ({
      endpoint,
      toJSON: () => ({ keys: { p256dh: applicationServerKey, auth: "A".repeat(22) } }),
    }));
  }, `https://${host}/stub`);
  await page.goto("/");
  await signInWithPassword(page, shop.code, password);

  await page.getByRole("link", { name: "Orders", exact: true }).click();
  await expect(page.getByText("Taken by your vendor")).toBeVisible();
  await page.getByRole("button", { name: "Repeat" }).click();
  await expect(page.locator("#cart-twin")).toContainText("Valeria Gómez placed it");
  await checkScreen(page, "twin");
  await page.getByRole("button", { name: "Confirm" }).click();
  await expect(page.getByRole("link", { name: /invoice/i })).toBeVisible();
  expect(await shop.countOrders()).toBe(2);

  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByText("The summary is copied")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("Café Drip");

  await page.getByRole("button", { name: "Tell me when it ships" }).click();
  await page.getByRole("button", { name: "Account" }).click();
  await expect(page.getByRole("button", { name: "Stop the notices" })).toBeVisible();
  expect(await demo.sql("SELECT language FROM push_subscriptions")).toEqual([{ language: "en" }]);

  await test.step("the service worker shows a notice that is pushed to it", async () => {
    await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
    const [worker] = page.context().serviceWorkers();
    // A headless browser shows none, so the worker's request is noted instead.
    await worker.evaluate(() => Reflect.set(Reflect.get(self, "registration"), "showNotification", async (/** @type {unknown[]} */ ...shown) => Reflect.set(self, "shown", shown)));
    const devTools = await page.context().newCDPSession(page);
    const registered = new Promise((found) => devTools.on("ServiceWorker.workerRegistrationUpdated", ({ registrations: [one] }) => one && found(one.registrationId)));
    await devTools.send("ServiceWorker.enable");
    const data = JSON.stringify({ title: "Order P-000007", body: "It is on its way", path: "/orders/7" });
    await devTools.send("ServiceWorker.deliverPushMessage", { origin: demo.url, registrationId: await registered, data });
    await expect.poll(() => worker.evaluate(() => Reflect.get(self, "shown"))).toEqual(["Order P-000007", { body: "It is on its way", tag: "/orders/7", data: "/orders/7" }]);
  });

  await page.getByRole("button", { name: "Stop the notices" }).click();
  await expect(page.getByRole("button", { name: "Notify me" })).toBeVisible();
  expect(await demo.sql("SELECT language FROM push_subscriptions")).toEqual([]);
});
