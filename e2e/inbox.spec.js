import { checkScreen, expect, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Goes to a live page and waits for its socket.
 * @param {Page} page
 * @param {string} [path] without one, it only waits
 */
async function live(page, path) {
  if (path) await page.goto(path);
  await expect(page.locator("#live")).toHaveAttribute("data-state", "live");
}

/**
 * @param {Page} page
 * @param {string} name
 */
const press = (page, name) => page.getByRole("button", { name, exact: true }).and(page.locator(":not(dialog *)")).click();

/** @param {Page} page */
const dialog = (page) => page.getByRole("dialog");

/** @param {Page} page */
const send = (page) => dialog(page).getByRole("button").last().click();

/**
 * The socket can show an action's effect before its answer has closed the dialog, which until then takes every key.
 * @param {Page} page
 */
async function confirm(page) {
  await send(page);
  await expect(dialog(page)).toBeHidden();
}

test("a frozen order goes from the vendor's phone to the inbox and back", async ({ startInstallation, startReceiver, signIn }) => {
  test.slow(); // It starts an installation of its own.
  const partner = await startReceiver();
  const at = await startInstallation({ SURTIDO_STOCK_URL: partner.url, SURTIDO_STAGE_DEADLINE: "2s" });
  const shop = await addShop(at);
  partner.answer = ({ data }) => (data.order.shop === shop.code ? new Promise(() => {}) : { status: 200 });
  await at.import("shops", "code,name,warehouse,phone", `${shop.code},${shop.name},${shop.code},+57 601 555 0142`);

  const support = await signIn("support", { at, language: "en" });
  await expect(support).toHaveURL(/\/inbox$/);
  await live(support, `/inbox?q=${shop.code}`);
  await support.getByRole("searchbox").fill("half typed");
  const vendor = await signIn("vendor", { at });
  await placeOrder(vendor, shop);
  await expect(vendor.locator("#order-status")).toContainText("En revisión");

  await expect(support.locator("tbody tr")).toContainText(["Stock · No answer"]);
  await expect(support.getByRole("searchbox")).toHaveValue("half typed");
  await support.getByRole("searchbox").blur();
  await support.keyboard.press("j");
  await support.keyboard.press("Enter");
  await expect(support.locator("#stages li")).toContainText([new RegExp(`Finished\\s*F-${shop.code}-000001`), "Stalled", "Not started"]);
  await expect(support.getByRole("link", { name: "+57 601 555 0142" })).toHaveAttribute("href", "tel:+576015550142");
  await live(support);

  const admin = await signIn("admin", { at, screen: "phone" });
  await live(admin, support.url());
  await test.step("of two people, the second hears of the first and keeps what they typed", async () => {
    await press(admin, "Cancelar pedido");
    await dialog(admin).getByLabel("Nota").fill("La tienda ya no lo quiere");
    await support.keyboard.press("c");
    await expect(admin.locator("#facts")).toContainText("Sofía Beltrán");
    await send(admin);
    await expect(dialog(admin).getByRole("alert")).toContainText("Sofía Beltrán lo tomó");
    await expect(dialog(admin).getByLabel("Nota")).toHaveValue("La tienda ya no lo quiere");
    await checkScreen(admin, "phone-item-conflict");
    await admin.keyboard.press("Escape");
  });

  await test.step("approval comes from someone else, and wipes no note", async () => {
    await press(support, "Ask for approval");
    await dialog(support).getByLabel("Note").fill("The warehouse has picked it as WMS-77. May I finish by hand?");
    await confirm(support);
    await expect(support.locator("#trouble")).toContainText("asks for approval");
    await expect(support.locator("#actions button")).toHaveText(["Withdraw request", "Retry", "Release", "Assign", "Forward"]);
    await support.keyboard.press("n");
    await support.keyboard.type("Phoned the ");
    await expect(admin.locator("#trouble")).toContainText("WMS-77");
    await checkScreen(admin, "phone-item");
    await press(admin, "Dar visto bueno");
    await confirm(admin);
    await expect(support.locator("#trouble")).toContainText("Approval was given");
    await support.keyboard.type("shop.");
    await support.keyboard.press("Control+Enter");
    await expect(admin.locator("#history")).toContainText("Phoned the shop.");
    await expect(support.locator("#note textarea")).toHaveValue("");
  });

  const number = await support.locator("#facts a").innerText();
  await live(admin, `/chain?order=${number}`);
  await expect(admin.locator("#in-flight")).toContainText(number);
  await expect(admin.locator("#stage-stock")).toContainText("En marcha");

  await press(support, "Finish by hand");
  await dialog(support).getByLabel("Reference").fill("WMS-77");
  await confirm(support);
  await expect(support.locator("#standing")).toHaveText("Finished by hand");
  await expect(vendor.locator("#order-status")).toContainText("Listo para despacho");
  await expect(admin.locator("#timeline")).toContainText("WMS-77");
  await checkScreen(support, "desk-item-closed");
  await at.run(["verify"]);
});

test("an outage is retried at once, and the result names what wasn't", async ({ startInstallation, startReceiver, signIn }) => {
  test.slow(); // It starts an installation of its own.
  const partner = await startReceiver();
  const at = await startInstallation({ SURTIDO_INVOICING_URL: partner.url, SURTIDO_STAGE_DEADLINE: "2s" });
  const shop = await addShop(at);
  await expect.poll(() => at.sql("SELECT FROM order_states WHERE status = 'preparing'")).toEqual([]);
  // A refusal is never retried quietly, so only the batch can empty the inbox.
  partner.answer = () => ({ status: 422, body: { reason: "El periodo contable está cerrado" } });
  /** @type {(from: number, count: number) => Promise<void>} */
  const order = (from, count) => at.import("orders", "reference,shop,sku,units", ...Array.from({ length: count }, (_, i) => `R${from + i},${shop.code},DRIP,1`));
  await order(0, 59);

  const support = await signIn("support", { at });
  await live(support, "/inbox");
  await support.locator("#outages").getByRole("link", { name: "Facturación · Rechazado" }).click();
  await live(support);
  await expect(support.locator("#outages")).toContainText("59");
  const ticks = support.locator("tbody").getByRole("checkbox");
  await ticks.nth(1).check();
  await support.keyboard.press("j");
  await support.keyboard.press("x");

  const admin = await signIn("admin", { at, screen: "phone", language: "en" });
  await live(admin, (await support.locator("[data-row]").first().getAttribute("href")) ?? "");
  await press(admin, "Claim");
  await order(59, 1);
  await at.sql(`INSERT INTO inbox_events (item_id, kind, changes)
    SELECT id, 'note', jsonb_build_object('arrived_at', arrived_at - interval '9 days') FROM inbox_items ORDER BY id LIMIT 1 OFFSET 3`);
  await expect(support.locator("#outages")).toContainText("60");
  await expect(support.locator("tbody tr").first()).toContainText("Adriana Ríos");
  await expect(support.locator("[data-overdue]")).toContainText("Vencido");
  await expect(support.locator("tbody :checked")).toHaveCount(2);
  await expect(support.locator("#chosen")).toHaveText("Pedidos elegidos: 2");
  await checkScreen(support, "desk-inbox");
  await live(admin, "/inbox");
  await admin.locator("tbody").getByRole("checkbox").first().check();
  await checkScreen(admin, "phone-inbox");

  partner.answer = () => ({ status: 200 });
  const claimed = await support.locator("[data-row]").first().innerText();
  await support.getByLabel("Elegir los 60").check();
  await support.keyboard.press("r");
  await expect(dialog(support)).toContainText("Pedidos elegidos: 60");
  await confirm(support);
  await expect(support.locator("#batch")).toContainText("Hechos: 59. Sin hacer: 1.");
  await expect(support.locator("#batch tbody tr")).toHaveText([new RegExp(`${claimed}\\s*Otra persona`)]);
  await expect(admin.locator("[data-row]")).toHaveText([claimed]);

  await live(support, `/chain?order=${claimed}`);
  await expect(support.locator("#stage-invoicing rect")).not.toHaveCount(0);
  await expect(support.getByRole("alert")).toHaveCount(0);

  partner.answer = () => ({ status: 503 });
  await admin.getByRole("link", { name: claimed }).click();
  await press(admin, "Cancel order");
  await dialog(admin).getByLabel("Note").fill("The shop bought elsewhere");
  await confirm(admin);
  await expect(support.locator("#stage-invoicing")).toContainText("1 cancelación sin aceptar");
  await expect(support.locator("#timeline")).toContainText("The shop bought elsewhere");
  await at.run(["verify"]);
});

test("an admin edits departments and holidays, and a stale form gets the fresh one", async ({ signIn }) => {
  const [desk, phone] = [await signIn("admin", { language: "en" }), await signIn("admin", { screen: "phone" })];
  await desk.goto("/inbox");
  await checkScreen(desk, "desk-inbox-empty");
  for (const page of [desk, phone]) await page.goto("/inbox/settings?country=CL");

  const added = desk.locator("#department-0");
  await added.getByRole("textbox").fill("finanzas");
  await added.getByRole("spinbutton").fill("90");
  await added.getByRole("button").click();
  await expect(added.getByRole("alert")).toContainText("already a department");
  await added.getByRole("textbox").fill("Jurídica");
  await added.getByRole("button").click();
  await expect(desk.locator("input[value=Jurídica]")).toBeVisible();
  await expect(added.getByRole("textbox")).toHaveValue("");

  await desk.getByLabel("New holiday").fill("2027-03-26");
  await desk.getByLabel("Its name").fill("Viernes Santo");
  await desk.getByRole("button", { name: "Save Chile" }).click();
  await expect(desk.getByLabel("Viernes Santo")).toBeChecked();

  await phone.getByLabel("Sábado, hasta").fill("14:00");
  await phone.getByRole("button", { name: "Guardar Chile" }).click();
  await expect(phone.getByRole("alert")).toContainText("Alguien guardó esto antes");
  await expect(phone.getByLabel("Viernes Santo")).toBeChecked();
  await checkScreen(phone, "phone-inbox-settings");
});
