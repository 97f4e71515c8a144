import { expect, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

test("a manager follows a sale down to its warehouse and reconciles its day, and the vendor sees it on the phone", async ({ demo, signIn }) => {
  const shop = await addShop(demo);
  const vendor = await signIn("vendor");
  await placeOrder(vendor, shop);
  await expect(vendor.locator("#order-status")).toContainText("Listo para despacho");
  await vendor.getByRole("link", { name: "Mis ventas" }).click();
  await vendor.getByRole("link", { name: "7 días" }).click();
  await expect(vendor.locator("#debt")).toContainText("Colombia");

  const manager = await signIn("manager", { language: "en" });
  await expect(manager).toHaveURL("/reports");
  await expect(manager.locator("[data-country]")).toHaveCount(5);
  await expect(manager.locator("#debt")).toContainText("Chile");
  await manager.getByRole("link", { name: "7 days" }).click();
  await manager.getByRole("heading", { name: "Colombia" }).getByRole("link").click();
  await expect(manager.locator("#debt")).toContainText("Colombia");

  await manager.getByText("Other dates").click();
  await manager.getByRole("main").getByLabel("Warehouse", { exact: true }).selectOption(shop.code);
  await manager.getByRole("button", { name: "Apply" }).click();
  await expect(manager).toHaveURL(/period=week&country=CO/);
  await expect(manager.locator("[data-net]")).toHaveText("COP 20.000,00");
  await manager.getByRole("link", { name: /See the table.*By product/ }).click();
  await expect(manager.locator("tbody tr")).toHaveText([/Café Drip.*10\s*COP.20\.000,00/]);

  await manager.goto("/reports/reconciliations");
  await manager.getByLabel("Day", { exact: true }).fill(new Date().toLocaleDateString("sv", { timeZone: "America/Bogota" }));
  await manager.getByRole("button", { name: "Reconcile that day" }).click();
  await expect(manager.getByRole("row", { name: shop.code })).toContainText("Agrees");
});
