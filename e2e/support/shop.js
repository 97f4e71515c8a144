import { randomBytes } from "node:crypto";
import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./installation.js").Installation} Installation */

/**
 * Gives the demo's vendor a new shop in Bogotá, with a warehouse of its own that holds 100 of
 * Café Drip (COP 2,000, cases of 10) and 5 of Panela Única (COP 3,500, loose).
 * @param {Installation} installation
 */
export async function addShop(installation) {
  const code = `T${randomBytes(3).toString("hex").toUpperCase()}`;
  const name = `Tienda Doña Inés ${code}`;
  await installation.import("warehouses", "code,name,country", `${code},Bodega ${code},CO`);
  await installation.import("products", "sku,name,barcode,units_per_case", "DRIP,Café Drip,7700000000019,10", "PANELA,Panela Única,,1");
  await installation.import("prices", "sku,country,price,tax_rate", "DRIP,CO,2000,19", "PANELA,CO,3500,0");
  await installation.import("stock", "warehouse,sku,quantity", `${code},DRIP,100`, `${code},PANELA,5`);
  await installation.import("shops", "code,name,warehouse,vendor,address", `${code},${name},${code},vendor,Calle 45 # 12-30`);
  const [{ id }] = await installation.sql("SELECT id FROM shops WHERE code = $1", code);
  return {
    code,
    name,
    path: `/shops/${id}`,
    /** @returns {Promise<number>} */
    countOrders: async () => (await installation.sql("SELECT count(*)::int FROM orders WHERE shop_id = $1", id))[0].count,
  };
}

/**
 * The row of a product, on a shop's page or in its cart.
 * @param {Page} page
 * @param {string} sku
 */
export const product = (page, sku) => page.locator(`[data-sku="${sku}"]`);

/**
 * Orders one case of Café Drip, and ends on the order's page.
 * @param {Page} page
 * @param {{ path: string }} shop
 */
export async function placeOrder(page, shop) {
  await page.goto(`${shop.path}?q=drip`);
  await product(page, "DRIP").locator("[name=cases]").fill("1");
  await page.locator("#till a").click();
  await page.locator("#till button").click();
  await expect(page).toHaveURL(/\/orders\/\d+$/);
}
