import { checkScreen, expect, test } from "./support/fixtures.js";
import { addShop, placeOrder, product } from "./support/shop.js";

test("a vendor sells on credit up to a refusal, takes a payment and sells again", async ({ demo, signIn }) => {
  const shop = await addShop(demo);
  await demo.import("shops", "code,name,warehouse,credit_limit,terms_days", `${shop.code},${shop.name},${shop.code},50000,30`);
  await demo.import("balances", "shop,reference,amount,due", `${shop.code},FV-17,10000,2020-01-15`);
  const page = await signIn("vendor");
  await placeOrder(page, shop);
  await expect(page.locator("#order-status")).toContainText("Listo para despacho");

  await page.getByRole("button", { name: "Repetir" }).click();
  await expect(page.locator("#cart-credit")).toContainText(/por \$\s?7\.600.*16\.200/);
  await product(page, "DRIP").locator("[name=cases]").fill("2");
  await expect(page.locator("#cart-credit")).toContainText("31.400");
  await page.getByRole("button", { name: "Confirmar" }).click();
  await expect(page.getByRole("alert").first()).toContainText(/Debe \$\s?33\.800.*le quedan \$\s?16\.200/);
  await checkScreen(page, "credit-refused");
  expect(await shop.countOrders()).toBe(1);

  await page.locator("#cart-credit").getByRole("link").click();
  await expect(page.locator("#ageing")).toContainText(/Por vencer\s*\$\s?23\.800.*Más de 90 días\s*\$\s?10\.000/);
  await page.getByRole("link", { name: "Registrar pago" }).click();
  await page.getByLabel("Monto").fill("32.000");
  await page.getByRole("button", { name: "Registrar pago" }).dblclick();
  await expect(page.locator("#receipt")).toContainText(/FV-17\s*\$\s?10\.000.*22\.000/);
  const receipt = page.url();

  await page.getByRole("link", { name: "Carrito" }).click();
  await expect(page.locator("#cart-credit")).toContainText(/48\.200.*600/);
  await page.getByRole("button", { name: "Confirmar" }).click();
  await expect(page.locator("#order-status")).toContainText("Listo para despacho");

  const manager = await signIn("manager", { language: "en" });
  await manager.goto(receipt);
  await manager.getByRole("button", { name: "Reverse", exact: true }).click();
  await manager.getByLabel("Reason").fill("The cheque bounced");
  await manager.getByRole("button", { name: "Yes, reverse it" }).click();
  await manager.getByRole("link", { name: "Statement" }).click();
  await expect(manager.locator("#balance")).toContainText("81.400");

  await page.getByRole("link", { name: "Saldos" }).click();
  await page.getByText("Con atraso").click();
  await expect(page.getByText("Sin deuda")).toHaveCount(0);
  await expect(page.getByRole("link", { name: shop.name })).toContainText("10.000");
});

test("a shopkeeper reads their statement and can't record a payment", async ({ signIn }) => {
  const page = await signIn("shopkeeper");
  await page.getByRole("link", { name: "Saldo" }).click();
  await expect(page.locator("#balance")).toContainText("Vencido");
  await expect(page.getByRole("link", { name: /Registrar pago|Pagar/ })).toHaveCount(0);
  await page.locator("#lines").getByRole("link", { name: "Factura" }).first().click();
  await expect(page).toHaveURL(/\/documents\/F-/);
});
