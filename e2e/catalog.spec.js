import { checkScreen, expect, test } from "./support/fixtures.js";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Types in fields by their labels, and saves.
 * @param {Page} page
 * @param {Record<string, string>} typed
 */
async function save(page, typed) {
  for (const [label, value] of Object.entries(typed)) await page.getByLabel(label, { exact: true }).fill(value);
  await page.getByRole("button", { name: "Guardar" }).click();
}

/**
 * @param {Page} page
 * @param {string} name
 */
const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();

test("a manager adds a product and a shop, meets a colleague's edit, and hands the shop over", async ({ signIn, startInstallation }) => {
  test.slow();
  const at = await startInstallation();
  const page = await signIn("manager", { at });
  await follow(page, "Catálogo");
  await follow(page, "Nuevo producto");
  await save(page, { "Código de producto": "gra001", Nombre: "Panela de Ñuble" });
  await expect(page.getByText("Ese código ya está en uso")).toBeVisible();
  await save(page, { "Código de producto": "0099" });
  await expect(page.getByRole("status")).toHaveText("Guardado.");

  await follow(page, "Colombia");
  await save(page, { "Precio sin IVA (COP)": "4,500", "Tasa de impuesto": "5" });
  await expect(page.getByText("puede ser de miles o de decimales")).toBeVisible();
  await save(page, { "Precio sin IVA (COP)": "4.500" });
  await follow(page, "Volver a la lista");
  await page.getByRole("searchbox").fill("nuble");
  await expect(page.locator("tbody tr")).toHaveText([/Panela.*COP\s4\.500,00\s*5%.*COP\s4\.725,00/s]);
  await follow(page, "Impuestos");

  await follow(page, "Tiendas");
  await follow(page, "Nueva tienda");
  await page.getByRole("main").getByLabel("Bodega").selectOption("BOG");
  await page.getByLabel("Vendedor").selectOption("vendor");
  await page.getByLabel("Jue").check();
  await save(page, { Código: "N-1", Nombre: "Abarrotes Ximena", "Identificación fiscal": "800.197.268-5", "Límite de crédito": "$ 1.500.000" });
  await expect(page.getByRole("alert")).toContainText("dígito de verificación");

  const colleague = await signIn("admin", { at, screen: "phone" });
  await colleague.goto(page.url());
  await save(colleague, { Teléfono: "300 111 2233", "Días de plazo": "8" });
  await expect(colleague.getByLabel("Teléfono")).toHaveValue("300 111 2233");
  await save(page, { "Días de plazo": "15" });
  await expect(page.getByRole("row", { name: /Días de plazo/ }).getByRole("cell")).toHaveText(["Días de plazo", "8", "15"]);
  await checkScreen(page, "catalog-stale");
  await save(page, {});
  await expect(page.getByRole("status")).toHaveText("Guardado.");
  await expect(page.getByLabel("Teléfono")).toHaveValue("300 111 2233");
  await expect(page.getByLabel("Días de plazo")).toHaveValue("15");

  const vendor = await signIn("vendor", { at });
  await vendor.goto("/shops?all=1");
  await expect(vendor.getByText("Abarrotes Ximena")).toBeVisible();
  await page.getByRole("link", { name: /^Tiendas de / }).click();
  await page.getByLabel("Abarrotes Ximena").check();
  await page.getByLabel("Nuevo vendedor").selectOption({ index: 1 });
  await page.getByRole("button", { name: "Pasar las tiendas" }).click();
  await expect(page.getByRole("status")).toHaveText("1 tienda pasó a este vendedor.");
  await vendor.reload();
  await expect(vendor.getByText("Abarrotes Ximena")).toHaveCount(0);
  await at.run(["verify"]);
});

test("a viewer reads and exports the catalogue on a phone", async ({ signIn }) => {
  const page = await signIn("viewer", { screen: "phone", language: "en" });
  await page.goto("/catalog/prices");
  await follow(page, "Shops");
  await page.getByRole("radio", { name: "Blocked" }).check();
  await expect(page).toHaveURL(/only=blocked/);
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: /CSV/ }).click()]);
  expect(file.suggestedFilename()).toBe("shops.csv");
  await page.locator("tbody a").first().click();
  await expect(page.locator("dt:text-is('Blocked') + dd")).toHaveText("Yes");
  await expect(page.getByRole("button", { name: "Save" })).toHaveCount(0);
});
