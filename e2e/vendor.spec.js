import { checkScreen, expect, signInWithOneClick, test } from "./support/fixtures.js";
import { addShop, placeOrder, product } from "./support/shop.js";
import { signal } from "./support/signal.js";

const words = {
  es: {
    available: "100 disponibles", cart: "Carrito", confirm: "Confirmar", ready: "Listo para despacho", amend: "Modificar",
    cancel: "Cancelar pedido", reason: "Motivo", yes: "Sí, cancelar", cancelled: "Cancelado", creditNote: "Nota de crédito",
    oneMoreCase: "Una caja más: Café Drip", orders: "Pedidos", live: "En vivo",
  },
  en: {
    available: "100 available", cart: "Cart", confirm: "Confirm", ready: "Ready to ship", amend: "Amend",
    cancel: "Cancel order", reason: "Reason", yes: "Yes, cancel it", cancelled: "Cancelled", creditNote: "Credit note",
    oneMoreCase: "One more case: Café Drip", orders: "Orders", live: "Live",
  },
};

for (const language of /** @type {const} */ (["es", "en"])) {
  test(`a vendor orders, amends and cancels (${language})`, async ({ demo, signIn }) => {
    const say = words[language];
    const shop = await addShop(demo);
    const page = await signIn("vendor", { language });

    await page.getByRole("searchbox").fill(`dona ines ${shop.code}`);
    await page.getByRole("link", { name: shop.name }).click();
    await page.getByRole("searchbox").fill("drip");
    await expect(page.locator("[data-sku]")).toHaveCount(1);
    await expect(product(page, "DRIP")).toContainText(say.available);
    await page.getByRole("button", { name: say.oneMoreCase }).dblclick();
    await product(page, "DRIP").locator("[name=units]").fill("3");
    await expect(page.locator("#till")).toContainText(/54\.740.*8\.740/);

    await page.reload();
    await expect(product(page, "DRIP").locator("[name=cases]")).toHaveValue("2");
    await page.getByRole("link", { name: say.cart }).click();
    await page.getByRole("button", { name: say.confirm }).click();
    await expect(page.locator("#order-status")).toContainText(say.ready);
    await expect(page.locator("#live")).toHaveText(say.live);

    const original = page.url();
    await page.getByRole("button", { name: say.amend }).click();
    await expect(page).toHaveURL(/cart\?amends=/);
    await product(page, "DRIP").locator("[name=units]").fill("");
    await checkScreen(page, `amend-${language}`);
    await page.getByRole("button", { name: say.confirm }).click();
    await expect(page.locator("#order")).toContainText("47.600");

    await page.getByRole("button", { name: say.cancel }).click();
    await page.getByLabel(say.reason).fill("La tienda cerró <b>hoy</b>");
    await checkScreen(page, `cancel-${language}`);
    await page.getByRole("button", { name: say.yes }).click();
    await expect(page.locator("#order-status")).toContainText(say.cancelled);

    await page.goto(original);
    await expect(page.locator("#order-status")).toContainText(say.cancelled);
    await expect(page.locator("#order")).toContainText(say.creditNote);
    await checkScreen(page, `cancelled-${language}`);
    await page.getByRole("link", { name: say.orders, exact: true }).click();
    await page.goto(`${shop.path}?q=drip`);
    await expect(product(page, "DRIP")).toContainText(say.available);
  });
}

test.describe("at one shop", () => {
  /** @type {Awaited<ReturnType<typeof addShop>>} */
  let shop;
  /** @type {import("@playwright/test").Page} */
  let page;
  const confirm = () => page.getByRole("button", { name: "Confirmar" });

  test.beforeEach(async ({ demo, signIn }) => {
    shop = await addShop(demo);
    page = await signIn("vendor");
  });

  /** @param {Record<string, string>} unitsBySku */
  async function fillCart(unitsBySku) {
    await page.goto(shop.path);
    for (const [sku, units] of Object.entries(unitsBySku)) {
      await page.getByRole("searchbox").fill(sku);
      await expect(page).toHaveURL(new RegExp(`q=${sku}`));
      await product(page, sku).locator("[name=units]").fill(units);
    }
    await page.getByRole("link", { name: "Carrito" }).click();
    await page.waitForURL(/cart$/);
  }

  test("search ignores accents and case, and takes a code or a barcode", async () => {
    await page.goto(shop.path);
    for (const text of ["cafe drip", "CAFÉ DRIP", "DRIP", "7700000000019"]) {
      await page.getByRole("searchbox").fill("js:no such thing");
      await expect(page.getByText("Ningún producto coincide")).toBeVisible();
      await page.getByRole("searchbox").fill(text);
      await expect(product(page, "DRIP")).toBeVisible();
    }
  });

  test("what is typed before the scripts arrive is not lost", async () => {
    const { promise: typed, resolve: release } = signal();
    await page.route("**/lib/htmx.js*", async (route) => typed.then(() => route.continue()));
    await page.goto(`${shop.path}?q=drip`, { waitUntil: "commit" });
    await product(page, "DRIP").locator("[name=units]").fill("2");
    await page.getByRole("searchbox").fill("panela unica");
    release();
    await expect(product(page, "PANELA")).toBeVisible();
    await expect(page.locator("#till")).toContainText("4.760");
  });

  test("a quantity typed just before many taps makes one order of that quantity", async () => {
    await fillCart({ DRIP: "1" });
    const { promise: tapped, resolve: release } = signal();
    await page.route("**/cart/lines", async (route) => tapped.then(() => route.continue()));
    await product(page, "DRIP").locator("[name=units]").fill("7");
    await confirm().click({ clickCount: 3 });
    release();
    await expect(page.locator("#order")).toContainText("16.660");
    expect(await shop.countOrders()).toBe(1);
  });

  test("a shortage names each short line and keeps the cart", async () => {
    await fillCart({ DRIP: "101", PANELA: "6" });
    await confirm().click();
    await expect(page.getByRole("alert").getByRole("listitem")).toHaveText([/Café Drip.*100/, /Panela Única.*5/]);
    await checkScreen(page, "shortage");
    expect(await shop.countOrders()).toBe(0);

    await page.getByRole("button", { name: "Quitar Café Drip" }).click();
    await page.getByRole("button", { name: "Una unidad menos: Panela Única" }).click();
    await confirm().click();
    await expect(page.locator("#order")).toContainText("17.500");
  });

  test("a changed price is pointed out before it is charged", async ({ demo }) => {
    await fillCart({ DRIP: "1" });
    await demo.import("prices", "sku,country,price,tax_rate", "DRIP,CO,3000,19");
    await product(page, "DRIP").locator("[name=units]").fill("2");
    await confirm().click();
    await expect(page.getByRole("alert")).toContainText(/Café Drip.*2\.000.*3\.000/);
    await checkScreen(page, "price-changed");
    await confirm().click();
    await page.getByLabel("Acepto los nuevos precios").check();
    expect(await shop.countOrders()).toBe(0);
    await confirm().click();
    await expect(page.locator("#order")).toContainText("7.140");
  });

  test("a quantity that is refused or unsent stops the confirmation", async () => {
    await fillCart({ DRIP: "1" });
    const units = product(page, "DRIP").locator("[name=units]");
    await units.fill("1,5");
    await expect(page.locator("#toasts")).toContainText("no es una cantidad");
    await checkScreen(page, "bad-quantity");
    await Promise.all([page.waitForResponse("**/cart/confirm"), confirm().click()]);
    await expect(page.locator("form.htmx-request")).toHaveCount(0);

    await page.context().setOffline(true);
    await units.fill("4");
    await confirm().click();
    await expect(page.locator("#toasts")).toContainText("Revisa tu conexión");
    await page.context().setOffline(false);
    await expect(page.locator("#till")).toContainText("9.520");
    await expect(page.locator("#toasts")).toBeEmpty();
    expect(await shop.countOrders()).toBe(0);
  });

  test("an ended session takes the whole page to sign-in, and the cart survives", async ({ demo }) => {
    await fillCart({ DRIP: "4", PANELA: "2" });
    await demo.sql("UPDATE sessions SET ended_at = now() WHERE user_id = (SELECT id FROM users WHERE login = 'vendor')");
    await page.getByRole("button", { name: "Una unidad más: Café Drip" }).click();
    await expect(page).toHaveURL(/\/login/);
    await expect(page.locator("#till")).toHaveCount(0);
    await signInWithOneClick(page, "vendor");
    await page.goto(`${shop.path}/cart`);
    await expect(product(page, "DRIP").locator("[name=units]")).toHaveValue("4");
    await expect(product(page, "PANELA").locator("[name=units]")).toHaveValue("2");
  });

  test("an order's page catches up after its socket was down", async ({ signIn }) => {
    let reachable = true;
    let cut = async () => {};
    await page.routeWebSocket(/\/live/, (socket) => {
      cut = () => socket.close({ code: 1012 });
      return reachable ? socket.connectToServer() : cut();
    });
    await placeOrder(page, shop);
    await expect(page.locator("#live")).toHaveText("En vivo");
    reachable = false;
    await cut();
    await expect(page.locator("#live")).toHaveText("Reconectando");

    const manager = await signIn("manager");
    await manager.goto(page.url());
    await manager.getByRole("button", { name: "Cancelar pedido" }).click();
    await manager.getByLabel("Motivo").fill("Duplicado");
    await manager.getByRole("button", { name: "Sí, cancelar" }).click();
    await expect(manager.locator("#order-status")).toContainText("Cancelado");
    reachable = true;
    await expect(page.locator("#order-status")).toContainText("Cancelado");
    await expect(page.getByRole("button", { name: "Modificar" })).toHaveCount(0);
  });
});

test("an order's page follows a slow stage live", async ({ startReceiver, startInstallation, signIn }) => {
  const partner = await startReceiver();
  const at = await startInstallation({ SURTIDO_DISPATCH_URL: partner.url, SURTIDO_STAGE_DEADLINE: "25s" });
  const shop = await addShop(at);
  const page = await signIn("vendor", { at });
  const { promise: seen, resolve: release } = signal();
  partner.answer = () => seen.then(() => ({ status: 200 }));
  await placeOrder(page, shop);
  await expect(page.locator("#order-status")).toContainText("En preparación");
  await expect(page.locator("[aria-current=step]")).toHaveText("Despacho");
  await checkScreen(page, "preparing");
  release();
  await expect(page.locator("#order-status")).toContainText("Listo para despacho");
});
