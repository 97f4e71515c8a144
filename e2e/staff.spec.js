import { checkScreen, expect, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

test("a manager orders for any shop, and a viewer can only read it", async ({ demo, signIn }) => {
  const shop = await addShop(demo);
  const manager = await signIn("manager");
  await manager.goto("/shops");
  await manager.goto(shop.path);
  await placeOrder(manager, shop);
  await expect(manager.locator("#order-status")).toContainText("Listo para despacho");

  const viewer = await signIn("viewer", { language: "en" });
  await viewer.goto("/orders");
  const firstPage = await viewer.locator("tbody a").allInnerTexts();
  await viewer.getByRole("link", { name: "Show more" }).click();
  await expect(viewer.getByRole("link", { name: "First page" })).toBeVisible();
  expect(firstPage).not.toContain(await viewer.locator("tbody a").first().innerText());

  await viewer.getByLabel("Shop code").fill(shop.code);
  await viewer.getByRole("radio", { name: "Ready to ship" }).check();
  await expect(viewer).toHaveURL(/status=ready/);
  await viewer.reload();
  await expect(viewer.locator("tbody tr")).toHaveCount(1);
  await viewer.locator("tbody a").click();
  await expect(viewer.locator("#order")).toContainText("COP 23.800,00");
  await expect(viewer.getByRole("heading", { name: "Timeline" })).toBeVisible();
  await expect(viewer.locator("main button, main form[method=post]")).toHaveCount(0);
  expect((await viewer.goto(`${shop.path}/cart`))?.status()).toBe(403);
});

test("the desk works on a phone", async ({ signIn }) => {
  const page = await signIn("admin", { screen: "phone" });
  await page.goto("/orders");
  await page.locator("tbody a").first().click();
  await page.getByRole("button", { name: "Menú" }).click();
  await checkScreen(page, "small-desk-menu");
  await page.getByRole("link", { name: "Nuevo pedido" }).click();
  await expect(page).toHaveURL("/shops");
});
