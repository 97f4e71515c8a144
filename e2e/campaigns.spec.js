import { checkScreen, expect, test } from "./support/fixtures.js";
import { product } from "./support/shop.js";

test("a manager makes a campaign, a vendor wins its prize, and the warehouse hands it over", async ({ startInstallation, signIn }) => {
  // A campaign reaches every shop of its country, so it gets a demo of its own.
  const at = await startInstallation();
  await at.import("warehouses", "code,name,country", "NOR,Bodega Norte,MX");
  await at.import("products", "sku,name", "OLLA,Olla Exprés", "TAZA,Taza Ñandutí");
  await at.import("prices", "sku,country,price", "OLLA,MX,348.35");
  await at.import("stock", "warehouse,sku,quantity", "NOR,OLLA,100", "NOR,TAZA,20");
  await at.import("shops", "code,name,warehouse", "LUPE,Abarrotes Lupe,NOR");
  await at.sql("UPDATE shops SET vendor_id = (SELECT id FROM users WHERE login = 'vendor') WHERE code = 'LUPE'");
  const [{ id }] = await at.sql("SELECT id FROM shops WHERE code = 'LUPE'");

  const manager = await signIn("manager", { at });
  await manager.getByRole("link", { name: "Campañas" }).click();
  await manager.getByRole("link", { name: "Nueva campaña" }).click();
  await manager.getByLabel("Nombre", { exact: true }).fill("Mes de la cocina");
  await manager.getByLabel("País").selectOption("MX");
  await manager.getByLabel("Empieza").fill("2020-01-01T00:00");
  await manager.getByLabel("Termina").fill("2019-01-01T00:00");
  await manager.getByLabel("Porcentaje").fill("4");
  await manager.getByRole("searchbox").fill("olla expres");
  await manager.getByRole("button", { name: "Descuento: Olla Exprés" }).click();
  await expect(manager.locator("#skus-0")).toHaveValue("OLLA");
  await manager.getByRole("searchbox").fill("taza nanduti");
  await manager.getByRole("button", { name: "Premio: Taza Ñandutí" }).click();
  await expect(manager.locator("#sku-0")).toHaveValue("TAZA");
  const prize = manager.getByRole("group", { name: "Premio 1" });
  await prize.getByLabel("Pedido desde").fill("5,000");
  await prize.getByLabel("Unidades por premio").fill("6");
  await prize.getByLabel("Número de premios").fill("3");
  await manager.getByRole("button", { name: "Guardar" }).click();
  await expect(manager.locator("#ends-0-help")).toContainText("debe empezar antes de terminar");
  await checkScreen(manager, "campaign-form");
  await manager.getByLabel("Termina").fill("2099-01-01T00:00");
  await manager.getByRole("button", { name: "Guardar" }).click();
  await expect(manager.locator("main")).toContainText(/Vigente.*3 de 3/);

  const vendor = await signIn("vendor", { at });
  await vendor.goto(`/shops/${id}`);
  await vendor.getByText("En oferta").click();
  await expect(vendor.locator("[data-sku]")).toHaveCount(1);
  await expect(product(vendor, "OLLA")).toContainText(/4\s?% de descuento/);
  await product(vendor, "OLLA").locator("[name=units]").fill("10");
  await expect(vendor.locator("#cart-prizes")).toContainText(/Faltan \$1,655\.84 .* 6 × Taza/);
  await vendor.locator("#till a").click();
  await expect(vendor).toHaveURL(/cart$/);
  await product(vendor, "OLLA").locator("[name=units]").fill("16");
  await expect(vendor.locator("#cart-prizes")).toContainText("Este pedido gana 6 × Taza");
  await expect(vendor.locator("#cart-totals")).toContainText(/222\.94.*5,350\.66.*856\.11.*6,206\.77/);
  await checkScreen(vendor, "campaign-cart");
  await vendor.locator("#till button").click();
  await expect(vendor.locator("#order")).toContainText(/Listo para despacho.*6 × Taza.*Por entregar/);

  const warehouse = await signIn("warehouse", { at });
  warehouse.on("dialog", (dialog) => dialog.accept());
  await warehouse.goto(vendor.url());
  await warehouse.locator("button[id^=ship-]").click();
  await expect(warehouse.getByRole("button", { name: "Entregar premio" })).toBeVisible();
  await warehouse.getByRole("link", { name: "Premios" }).click();
  const row = warehouse.getByRole("listitem").filter({ hasText: "Abarrotes Lupe" });
  await row.getByRole("button", { name: "Entregar premio" }).click();
  await expect(row).toContainText("Entregado");

  await expect(vendor.locator("[id^=prize-]")).toHaveText("Entregado");
  await checkScreen(vendor, "campaign-order");
  await manager.reload();
  await expect(manager.locator("main")).toContainText(/2 de 3.*Abarrotes Lupe.*Entregado/);
  await at.run(["verify"]);
});
