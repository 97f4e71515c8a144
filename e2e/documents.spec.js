import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

test("a vendor opens an invoice and downloads it, and the company's new details leave it alone", async ({ demo, signIn }) => {
  const shop = await addShop(demo);
  const number = `F-${shop.code}-000001`;
  const page = await signIn("vendor");
  await placeOrder(page, shop);
  await page.getByRole("link", { name: "Ver factura" }).click();
  for (const text of [number, shop.name, "Distribuidora El Cóndor S.A.S.", "sin validez fiscal", /Total COP\s*\$\s23\.800/]) {
    await expect(page.locator("article")).toContainText(text);
  }

  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Descargar PDF" }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe(`${number}.pdf`);
  expect(await readFile(await download.path(), "latin1")).toMatch(/^%PDF-[^]*%%EOF\s*$/);
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toBeHidden();
  if (process.env.SCREENSHOTS) await page.pdf({ path: join(process.env.SCREENSHOTS, "invoice-printed.pdf") });

  const admin = await signIn("admin", { language: "en" });
  await admin.getByRole("link", { name: "Company" }).click();
  await admin.getByRole("link", { name: "Colombia" }).click();
  await admin.getByLabel("Footer text").fill("Pague en la cuenta nueva");
  await admin.getByRole("button", { name: "Save" }).click();
  await expect(admin).toHaveURL(/saved=1/);
  await admin.goto(`/documents/${number}`);
  await expect(admin.locator("article")).toContainText("Gracias por su compra");
});
