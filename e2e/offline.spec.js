import { checkScreen, expect, signInWithOneClick, test } from "./support/fixtures.js";
import { Network } from "./support/network.js";
import { storedOn, waitForDownload } from "./support/phone.js";
import { addShop, product } from "./support/shop.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {Awaited<ReturnType<typeof addShop>>} Shop */

/** @type {Network} */
let network;
/** @type {Shop} */
let shop;
/** @type {Page} */
let page;
/** @type {import("./support/installation.js").Installation} */
let company;

test.beforeEach(async ({ demo, signIn }) => {
  company = demo;
  network = new Network(demo.url);
  await network.start();
  shop = await addShop(demo);
  page = await signIn("vendor", { at: network, serviceWorker: true });
  await waitUntilKept();
});

test.afterEach(async () => {
  await page.context().close();
  network.stop();
});

async function waitUntilKept() {
  await waitForDownload(page);
  await page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
}

/** @param {boolean} on */
const signal = (on) => page.context().setOffline(!on);
/** @param {string} name */
const button = (name) => page.getByRole("button", { name, exact: true });
/** @param {string} state */
const drafts = (state) => page.locator(`[data-draft=${state}]`);

/** @param {Record<string, string>} unitsBySku */
async function takeOrder(unitsBySku) {
  await page.goto(`/offline#${shop.path}`);
  for (const [sku, units] of Object.entries(unitsBySku)) {
    await page.getByPlaceholder("Producto").fill(sku);
    await product(page, sku).locator("[name=units]").fill(units);
  }
  await page.getByRole("link", { name: "Carrito" }).click();
  await saveOrder();
}

async function saveOrder() {
  await button("Guardar pedido").press("Enter");
  await expect(page).toHaveURL(/#\/orders$/);
}

/** @returns {Promise<string[]>} each of the shop's orders, oldest first */
async function orders() {
  const rows = await company.sql(
    `SELECT string_agg(l.units || ' ' || p.sku || ' at ' || l.price / 100, ', ' ORDER BY p.sku) AS lines
     FROM orders o JOIN order_lines l ON l.order_id = o.id JOIN products p ON p.id = l.product_id
     WHERE o.shop_id = (SELECT id FROM shops WHERE code = $1) GROUP BY o.id ORDER BY o.id`,
    shop.code,
  );
  return rows.map(({ lines }) => lines);
}

/** @param {string} change */
const changeSessions = (change) => company.sql(`UPDATE sessions SET ${change} WHERE user_id = (SELECT id FROM users WHERE login = 'vendor')`);

test("three orders taken with no signal survive a reload, and two tabs send each once", async () => {
  await signal(false);
  await page.reload();
  await expect(page).toHaveURL("/offline#/shops");
  await page.getByRole("searchbox").fill(`DONA ines ${shop.code}`);
  await page.getByRole("link", { name: shop.name }).click();
  await page.getByPlaceholder("Producto").fill("CAFÉ drip");
  await page.getByRole("button", { name: "Una caja más: Café Drip" }).dblclick();
  await product(page, "DRIP").locator("[name=units]").fill("1,5");
  await page.getByRole("link", { name: "Carrito" }).click();
  await expect(page.locator("#toasts")).toContainText("número entero");
  await product(page, "DRIP").locator("[name=units]").fill("3");
  await expect(page.locator("#till")).toContainText(/\$\s54\.740\s*Estimado, sin reservar/);
  await expect(page.getByRole("main")).not.toContainText(/disponible|Agotado/);
  await checkScreen(page, "offline-products");
  await page.getByRole("link", { name: "Carrito" }).click();
  await page.reload();
  await saveOrder();
  await takeOrder({ PANELA: "2" });
  await takeOrder({ DRIP: "1", PANELA: "1" });

  await page.reload();
  await expect(drafts("queued")).toContainText(["Aún sin reservar", "Aún sin reservar", "Aún sin reservar"]);
  const otherTab = await page.context().newPage();
  await otherTab.goto("/orders");
  await expect(otherTab.locator("[data-draft=queued]")).toHaveCount(3);
  expect(await orders()).toEqual([]);

  await changeSessions("renewed_at = now() - interval '3 hours'");
  await signal(true);
  await expect(drafts("done")).toHaveCount(3);
  await expect(otherTab.locator("[data-draft=done]")).toHaveCount(3);
  expect(await orders()).toEqual(["23 DRIP at 2000", "2 PANELA at 3500", "1 DRIP at 2000, 1 PANELA at 3500"]);
  expect(network.log.filter((line) => line.includes("/drafts/"))).toHaveLength(3);
  await drafts("done").filter({ hasText: "54.740" }).getByRole("link").click();
  await expect(page.locator("#order")).toContainText("54.740");

  const kept = await page.evaluate(async () => (await (await caches.open((await caches.keys())[0])).keys()).map(({ url }) => new URL(url).pathname));
  expect(kept.filter((path) => !path.startsWith("/static/"))).toEqual(["/offline", "/offline"]);
});

test("a shortage and a changed price wait for a decision, and hold up nothing", async () => {
  await signal(false);
  await takeOrder({ PANELA: "9" });
  await takeOrder({ DRIP: "2" });
  await takeOrder({ PANELA: "1" });
  await company.import("prices", "sku,country,price,tax_rate", "DRIP,CO,3000,19");
  await signal(true);
  await expect(drafts("done")).toHaveCount(1);
  await expect(drafts("refused")).toHaveText([/costaba.*2\.000.*3\.000/, /pediste 9 y hay 5/]);
  expect(await orders()).toEqual(["1 PANELA at 3500"]);
  await checkScreen(page, "offline-decisions");

  await page.getByRole("link", { name: "Seguir en línea" }).click();
  await page.getByRole("link", { name: "Por decidir: 2" }).click();
  await button("Aceptar y enviar").click();
  await expect(drafts("done")).toHaveCount(2);
  await button("Pedir lo que había").click();
  await expect(drafts("refused")).toContainText("pediste 5 y hay 4");
  await button("Editar").click();
  await product(page, "PANELA").locator("[name=units]").fill("3");
  await saveOrder();
  await expect(drafts("done")).toHaveCount(3);
  expect(await orders()).toEqual(["1 PANELA at 3500", "2 DRIP at 3000", "3 PANELA at 3500"]);
});

test("an online cart goes on when the signal hangs, and a lost answer makes no second order", async () => {
  await page.goto(`${shop.path}?q=panela unica`);
  await product(page, "PANELA").locator("[name=units]").fill("2");
  await expect(page.locator("#till")).toContainText("7.000");
  await page.goto(`${shop.path}?q=drip`);
  network.signal = "hangs";
  await product(page, "DRIP").locator("[name=units]").fill("4");
  const otherTab = await page.context().newPage();
  await Promise.all([otherTab.goto("/shops"), button("Seguir sin señal").click()]);
  await expect(otherTab).toHaveURL("/offline#/shops");
  await otherTab.close();
  await expect(page.locator("#estimate")).toContainText("16.520");
  await page.getByRole("link", { name: "Carrito" }).click();
  // A row leaves a moment after its tap. Taking the focus then would aim the next Enter at another row.
  await button("Guardar pedido").focus();
  await button("Quitar Panela Única").dispatchEvent("click");
  await expect(product(page, "PANELA")).toHaveCount(0);
  await expect(button("Guardar pedido")).toBeFocused();
  await saveOrder();
  network.recover();
  await page.reload();
  await expect(drafts("done")).toHaveCount(1);

  await page.goto(`${shop.path}/cart`);
  await expect(page.getByText("El carrito está vacío")).toBeVisible();
  await page.goto(`${shop.path}?q=drip`);
  await product(page, "DRIP").locator("[name=units]").fill("5");
  await page.getByRole("link", { name: "Carrito" }).click();
  await page.waitForURL(/cart$/);
  network.signal = "loses answers";
  await button("Confirmar").press("Enter");
  await button("Seguir sin señal").click();
  await saveOrder();
  await takeOrder({ DRIP: "6" });
  await expect.poll(orders).toHaveLength(3);
  await expect(drafts("queued")).toHaveCount(2);
  network.recover();
  await page.reload();
  await expect(drafts("done")).toHaveCount(3);
  expect(await orders()).toEqual(["4 DRIP at 2000", "5 DRIP at 2000", "6 DRIP at 2000"]);
});

test("drafts outlast a session and a sign-out, stay hidden from the next user, and go with a revoked one", async () => {
  await page.goto(`${shop.path}?q=drip`);
  await product(page, "DRIP").locator("[name=cases]").fill("1");
  await expect(page.locator("#till")).toContainText("23.800");
  await changeSessions("expires_at = now()");
  await button("Una caja más: Café Drip").click();
  await expect(page).toHaveURL(/\/login/);
  await signal(false);
  await page.goto(`${shop.path}/cart`);
  await expect(product(page, "DRIP").locator("[name=cases]")).toHaveValue("2");
  await saveOrder();
  await signal(true);
  await page.getByRole("link", { name: "Entrar" }).click();
  await expect(page.getByText("guarda pedidos sin enviar")).toBeVisible();

  await signInWithOneClick(page, "shopkeeper");
  await waitUntilKept();
  await page.goto("/offline#/orders");
  await expect(page.getByText("Hay señal")).toBeVisible();
  await expect(page.getByText("No hay nada por enviar")).toBeVisible();
  await page.goto(`/offline#${shop.path}`);
  await expect(page.getByPlaceholder("Producto")).toBeVisible();
  await expect(page.locator("body")).not.toContainText(shop.code);
  expect(await orders()).toEqual([]);
  await button("Cuenta").click();
  await button("Cerrar sesión").click();
  await signInWithOneClick(page, "vendor");
  await expect(page.getByRole("link", { name: "Enviados: 1" })).toBeVisible();
  expect(await orders()).toEqual(["20 DRIP at 2000"]);

  await waitUntilKept();
  await takeOrder({ PANELA: "50" });
  await expect(drafts("refused")).toHaveCount(1);
  await button("Cuenta").click();
  await button("Cerrar sesión").click();
  await expect(page.getByRole("dialog")).toContainText("Tienes pedidos sin enviar");
  await button("Salir de todos modos").click();
  await expect(page).toHaveURL(/signed_out/);
  expect(await storedOn(page)).toEqual({ held: [], drafts: ["refused"] });

  await signInWithOneClick(page, "vendor");
  await waitUntilKept();
  await company.sql("UPDATE users SET disabled = true WHERE login = 'vendor'");
  try {
    await page.reload();
    await expect.poll(() => storedOn(page)).toEqual({ held: [], drafts: [] });
  } finally {
    await company.sql("UPDATE users SET disabled = false WHERE login = 'vendor'");
  }
});

test("a new release reloads nothing, mixes no scripts, and sends an order begun before it", async () => {
  const newScripts = () => page.evaluate(() => Reflect.get(globalThis, "newScripts")?.length ?? 0);
  await page.goto(`/offline#${shop.path}`);
  await page.getByPlaceholder("Producto").fill("drip");
  await product(page, "DRIP").locator("[name=units]").fill("7");

  // An old server answers the first request for each of these.
  const misrouted = new Set(["offline_view.js", "app.css", "lang=en"]);
  network.newer = (path) => ![...misrouted].some((name) => path.includes(name) && misrouted.delete(name));
  await page.evaluate(async () => {
    const replaced = new Promise((resolve) => navigator.serviceWorker.addEventListener("controllerchange", resolve));
    await (await navigator.serviceWorker.ready).update();
    await replaced;
  });
  expect([...misrouted]).toEqual([]);
  await expect(product(page, "DRIP").locator("[name=units]")).toBeFocused();
  expect(await newScripts()).toBe(0);

  await signal(false);
  await page.reload();
  await page.getByRole("link", { name: "Carrito" }).click();
  const loaded = await page.evaluate(() => new Set(performance.getEntriesByType("resource").map(({ name }) => name).filter((name) => /static.*\.js/.test(name))).size);
  expect(await newScripts()).toBe(loaded);
  await saveOrder();

  // With the app closed, Background Sync sends it.
  await page.goto("about:blank");
  await signal(true);
  const inspector = await page.context().newCDPSession(page);
  const known = new Promise((resolve) => inspector.on("ServiceWorker.workerRegistrationUpdated", ({ registrations }) => registrations[0] && resolve(registrations[0].registrationId)));
  await inspector.send("ServiceWorker.enable");
  await inspector.send("ServiceWorker.dispatchSyncEvent", { origin: network.url, registrationId: await known, tag: "send-drafts", lastChance: false });
  await expect.poll(orders).toEqual(["7 DRIP at 2000"]);
});

test("the app can be installed, and on iOS doesn't pass for a thief of its tab's cookie", async ({ openBrowser }) => {
  const inspector = await page.context().newCDPSession(page);
  const { installabilityErrors } = await inspector.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.map(({ errorId }) => errorId).filter((id) => id !== "in-incognito")).toEqual([]);

  const app = await openBrowser({ at: network, language: "en" });
  await app.goto("/enrol");
  await expect(app.getByText("Add to Home Screen")).toBeVisible();
  await checkScreen(app, "install");
  await app.addInitScript(() => Reflect.set(navigator, "standalone", true));
  for (const age of ["1 minute", "1 hour"]) {
    await changeSessions(`renewed_at = now() - interval '${age}'`);
    await app.context().addCookies(await page.context().cookies());
    await app.goto("/", { waitUntil: "commit" });
    await expect(app.getByText("doesn't share the browser's key")).toBeVisible();
  }
  await page.reload();
  await expect(page.getByRole("heading", { name: "Tiendas" })).toBeVisible();
  expect(await company.sql("SELECT FROM alert_occurrences o JOIN sessions s ON s.id = o.session_id WHERE s.role = 'vendor' AND kind = 'stolen_cookie'")).toEqual([]);
});
