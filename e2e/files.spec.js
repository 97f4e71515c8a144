import { readFile } from "node:fs/promises";
import { checkScreen, expect, test } from "./support/fixtures.js";

/**
 * @param {import("@playwright/test").Page} page at a kind's upload page
 * @param {Buffer} buffer
 */
async function upload(page, buffer) {
  await page.getByLabel("Archivo", { exact: true }).setInputFiles({ name: "lista.csv", mimeType: "text/csv", buffer });
  await page.getByRole("button", { name: "Ver la vista previa" }).click();
}

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} link
 */
async function download(page, link) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: link }).click()]);
  return readFile(await file.path());
}

test("a manager maps a file's columns, imports it, and mends its rejected rows", async ({ signIn }) => {
  const page = await signIn("manager");
  const counts = page.locator("#job-summary dd");
  await page.getByRole("link", { name: "Archivos" }).click();
  await page.getByRole("link", { name: "Importar: Productos" }).click();

  await upload(page, Buffer.from('código;nombre\nF1;"sin cerrar\nF2;b'));
  await expect(page.getByRole("alert")).toContainText("La fila 2 abre comillas");
  await checkScreen(page, "files-upload");

  const saved = "Lista de enero\r\n\r\nÍtem;Detalle;EAN;Proveedor\r\n0071;Ñame criollo;7700000000019;Sur\r\n0072;Piña en almíbar;7,7E+12;Sur\r\n";
  await upload(page, Buffer.from(saved, "latin1"));
  await checkScreen(page, "files-mapping");
  await page.getByLabel("Código de producto").selectOption({ label: "Ítem (0071)" });
  await page.getByLabel("Nombre").selectOption({ label: "Detalle (Ñame criollo)" });
  await page.getByRole("button", { name: "Ver la vista previa" }).click();

  await expect(page.getByRole("cell", { name: "Ñame criollo" })).toBeVisible();
  await expect(page.getByRole("row", { name: /^5 Columna EAN/ })).toContainText("quitó dígitos");
  await expect(page.getByText("No se leen: Proveedor.")).toBeVisible();
  await page.getByRole("button", { name: "Importar 1 fila" }).click();
  await expect(page.getByText("Terminada")).toBeVisible();
  await expect(counts).toHaveText(["1", "0", "1"]);
  await checkScreen(page, "files-result");

  const rejected = (await download(page, "Descargarlas para corregir")).toString();
  await page.getByRole("link", { name: "Importar otro archivo" }).click();
  await upload(page, Buffer.from(rejected.replace("Ítem;Detalle", "Código;Nombre").replace(";7,7E+12;", ";7700000000026;")));
  await page.getByRole("button", { name: "Importar 1 fila" }).click();
  await expect(page.getByText("Terminada")).toBeVisible();
  await expect(counts).toHaveText(["1", "0", "0"]);

  const found = await (await page.request.get("/api/v1/products?q=pina+almibar")).json();
  expect(found.items).toMatchObject([{ sku: "0072", name: "Piña en almíbar", barcode: "7700000000026" }]);
  await page.goto("/files");
});

test("importing an exported workbook changes nothing", async ({ signIn }) => {
  const page = await signIn("manager", { screen: "phone" });
  await page.goto("/files");
  const workbook = await download(page, "Tiendas: descargar en Excel");
  await page.getByRole("link", { name: "Importar: Tiendas" }).click();
  await upload(page, workbook);
  await expect(page.getByText("Por confirmar")).toBeVisible();
  await expect(page.locator("#job-summary dd")).toHaveText(["0", /^\d{3}$/, "0"]);
  await page.getByRole("button", { name: "Descartar" }).click();
  await expect(page).toHaveURL("/files");
});

test("a viewer may export, and is offered no import", async ({ signIn }) => {
  const page = await signIn("viewer", { language: "en" });
  await page.goto("/files");
  expect((await download(page, "Warehouses: download as CSV")).toString()).toContain("Code,Name,Country,Time zone\nBOG,Bogotá,CO,America/Bogota\n");
  await expect(page.getByRole("link", { name: /^Import|^Users/ })).toHaveCount(0);
});
