import { checkScreen, expect, signInWithPassword, test } from "./support/fixtures.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./support/installation.js").Installation} Installation */

const password = "tres tristes tigres en Bogotá";

/**
 * Orders through the API, with the page's own session.
 * @param {Page} page
 * @returns {Promise<{ id: string, number: string }>}
 */
async function order(page) {
  const answer = await page.request.post("/api/v1/orders", {
    headers: { "Idempotency-Key": crypto.randomUUID() },
    data: { shop: "BOG-002", lines: [{ sku: "GRA001", units: 2 }] },
  });
  expect(answer.status(), await answer.text()).toBe(201);
  return answer.json();
}

/**
 * @param {Page} page
 * @param {{ id: string }} placed
 * @param {string} status
 */
function expectStatus(page, placed, status) {
  return expect.poll(async () => (await (await page.request.get(`/api/v1/orders/${placed.id}`)).json()).status).toBe(status);
}

/**
 * @param {Page} page
 * @param {string} action the words on its button
 */
async function confirm(page, action, note = "") {
  await page.getByRole("button", { name: action }).click();
  const dialog = page.getByRole("dialog");
  if (note) await dialog.getByLabel("Nota").fill(note);
  await Promise.all([page.waitForEvent("load"), dialog.getByRole("button", { name: "Confirmar" }).click()]);
}

/**
 * @param {Page} browser a profile that the vendor never enrolled
 */
async function useThePassword(browser) {
  await browser.goto("/login");
  await signInWithPassword(browser, "vendor", password);
  return browser;
}

/**
 * Playwright keeps every page visible, so this plays what a hidden tab's scripts would see.
 * @param {Page} page
 */
const sendToBackground = (page) =>
  page.evaluate(() => {
    Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: "hidden" } });
    window.requestAnimationFrame = () => 0;
    document.dispatchEvent(new Event("visibilitychange"));
  });

/** @param {Installation} at */
const givePassword = (at) => at.run(["user", "password", "--login", "vendor", "--password-stdin"], password);

/** @param {Page} page */
const alertsOn = (page) => page.locator("tr[id^=alert-]");

test("the honest phone raises nothing, and another one arrives live and waits for a verdict", async ({ startInstallation, startReceiver, signIn, openBrowser }) => {
  test.slow();
  const logistics = await startReceiver();
  const at = await startInstallation({ SURTIDO_LOGISTICS_URL: logistics.url });
  await givePassword(at);
  const guard = await signIn("security", { at });
  await expect(guard.locator("#live")).toHaveText("En vivo");
  await guard.evaluate(() => {
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (/** @type {number | undefined} */ when) {
      document.body.dataset.rang = "yes";
      start.call(this, when);
    };
  });
  await guard.getByLabel("Sonido").check();
  await guard.evaluate(() => delete document.body.dataset.rang);

  const phone = await signIn("vendor", { at });
  await phone.context().clearCookies();
  await useThePassword(phone);
  await expectStatus(phone, await order(phone), "ready");
  expect(await at.sql("SELECT FROM alerts")).toEqual([]);
  await expect(guard.locator("body")).not.toHaveAttribute("data-rang");
  await checkScreen(guard, "security-empty");

  await sendToBackground(guard);
  const intruder = await useThePassword(await openBrowser({ at }));
  await expect(alertsOn(guard)).toContainText(["Dispositivo desconocido"]);
  await expect(guard).toHaveTitle(/^\(1\) /);
  await expect(guard.locator("body")).toHaveAttribute("data-rang");
  await guard.reload();
  await guard.getByRole("link", { name: "Dispositivo desconocido" }).click();
  const stolen = await order(intruder);
  await expect(guard.getByText("1 pedido espera un veredicto")).toBeVisible();
  await expect(guard.getByRole("link", { name: stolen.number })).toBeVisible();
  await checkScreen(guard, "security-device-alert");
  await guard.getByRole("button", { name: "Atender" }).click();
  await confirm(guard, "Resolver como intruso", "El vendedor no fue.");
  await expectStatus(guard, stolen, "cancelled");
  await expect(guard.getByRole("listitem").filter({ hasText: "El vendedor no fue." })).toContainText("Intruso");
  expect((await intruder.request.get(`/api/v1/orders/${stolen.id}`)).status()).toBe(401);

  const newPhone = await useThePassword(await openBrowser({ at }));
  const held = await order(newPhone);
  await expectStatus(newPhone, held, "in_review");
  await guard.goto("/security");
  await guard.getByRole("link", { name: "Dispositivo desconocido" }).click();
  await confirm(guard, "Aprobar dispositivo");
  await confirm(guard, "Resolver como legítima");
  await expect.poll(() => logistics.calls.map((call) => call.data.order.id)).toContain(held.id);
  expect(logistics.calls.map((call) => call.data.order.id)).not.toContain(stolen.id);
  await newPhone.context().clearCookies();
  await useThePassword(newPhone);
  await expectStatus(newPhone, await order(newPhone), "ready");
  expect(await at.sql("SELECT FROM alerts")).toHaveLength(2);

  await (await openBrowser({ at })).request.post("/login", { form: { login: "vendor", password: "no es" } });
  for (const [path, text] of [["sessions", "vendor"], ["devices", "Vigente"], ["sign-ins", "Contraseña incorrecta"], ["journal", "security.resolve"]]) {
    await guard.goto(`/security/${path}`);
    await expect(guard.locator("#console")).toContainText(text);
  }
  await at.run(["verify"]);
});

test("an improper order is undone on the open console, which misses nothing while away", async ({ startInstallation, signIn, openBrowser }) => {
  test.slow();
  const at = await startInstallation();
  const guard = await signIn("security", { at });
  let away = false;
  /** @type {import("@playwright/test").WebSocketRoute | undefined} */
  let socket;
  await guard.routeWebSocket(/\/live/, (route) => {
    socket = route;
    return away ? route.close({ code: 1012 }) : route.connectToServer();
  });
  await guard.reload();
  await expect(guard.locator("#live")).toHaveText("En vivo");

  const manager = await signIn("manager", { at });
  await manager.goto(`/orders/${(await order(manager)).id}`);
  await expect(manager.locator("#live")).toHaveText("En vivo");
  await at.sql("UPDATE users SET role = 'viewer' WHERE login = 'manager'");
  const improper = await order(manager);
  await expect(alertsOn(guard)).toContainText([/Escritura indebida.*Deshecha/s]);
  await expectStatus(guard, improper, "cancelled");
  await manager.waitForURL(/\/login/);

  away = true;
  await socket?.close({ code: 1012 });
  await expect(guard.locator("#live")).not.toHaveText("En vivo");
  await givePassword(at);
  for (let i = 0; i < 3; i++) await useThePassword(await openBrowser({ at }));
  await expect.poll(() => at.sql("SELECT FROM alerts")).toHaveLength(4);
  await expect(alertsOn(guard)).toHaveCount(1);
  away = false;
  await expect(alertsOn(guard)).toHaveCount(4, { timeout: 20_000 });

  await guard.getByRole("link", { name: "Escritura indebida" }).click();
  await expect(guard.getByRole("list", { name: "Reacción" }).getByRole("listitem")).toHaveText(
    [/Detectada/, /Sesiones cortadas/, /Usuario bloqueado/, /Escritura deshecha/, /Alerta emitida/],
  );

  // Nobody can tell how to take back an ended session, so that reversal waits for a person.
  const admin = await signIn("admin", { at });
  await at.sql("UPDATE users SET role = 'viewer' WHERE login = 'admin'");
  await admin.request.post("/security/alerts/2", { form: { do: "end" }, maxRedirects: 0 });
  await guard.getByRole("link", { name: "Ver reversiones pendientes" }).click();
  await guard.locator("#console tbody").getByRole("link").click();
  await checkScreen(guard, "security-pending");
  await confirm(guard, "Cerrar a mano", "El vendedor volvió a entrar.");
  await expect(guard.locator("#console")).toContainText("Cerrada a mano");

  await guard.getByRole("link", { name: "Usuarios bloqueados" }).click();
  await guard.getByRole("row", { name: "manager" }).getByRole("button", { name: "Desbloquear" }).click();
  await expect(guard.locator("#console tbody tr")).toHaveCount(1);
  await at.run(["verify"]);
});
