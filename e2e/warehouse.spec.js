import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { checkScreen, expect, test } from "./support/fixtures.js";
import { signal } from "./support/signal.js";

/** @typedef {import("@playwright/test").Page} Page */

/**
 * Orders units of a product for a shop of Bogotá, and returns the order's number.
 * @param {Page} seller
 * @param {string} sku
 * @param {number} units
 * @returns {Promise<string>}
 */
async function order(seller, sku, units) {
  const answer = await seller.request.post("/api/v1/orders", {
    headers: { "Idempotency-Key": crypto.randomUUID() },
    data: { shop: "BOG-002", lines: [{ sku, units }, { sku: "GRA002", cases: 1 }] },
  });
  expect(answer.status()).toBe(201);
  return (await answer.json()).number;
}

/**
 * @param {Page} page at an entry's form
 * @param {string} sku
 * @param {number} units
 */
async function addLine(page, sku, units) {
  await page.getByRole("searchbox").fill(sku);
  await page.keyboard.press("Enter");
  const line = page.getByRole("listitem").filter({ hasText: sku });
  await expect(line.locator("input:focus")).toBeVisible();
  await line.getByLabel("Unidades").fill(String(units));
}

/**
 * @param {Page} page
 * @param {string} sku
 * @returns {Promise<number[]>} available, reserved, to ship, on the shelf
 */
async function levels(page, sku) {
  await page.goto(`/stock?q=${sku}`);
  await page.getByRole("table").getByRole("link").click();
  await expect(page.locator("#levels")).toBeVisible();
  return (await page.locator("#levels dt + dd").allInnerTexts()).map((text) => Number(text.replace(/\D/g, "")));
}

/**
 * @param {Page} page
 * @param {string} number
 */
const row = (page, number) => page.getByRole("listitem").filter({ hasText: number });

test("goods are received, ordered, shipped, delivered and returned", async ({ signIn }) => {
  test.slow();
  const [page, seller] = [await signIn("warehouse"), await signIn("manager")];
  const [before] = await levels(page, "GRA001");

  await page.getByRole("link", { name: "Existencias" }).click();
  await page.getByRole("link", { name: "Recibir" }).click();
  await addLine(page, "GRA001", 30);
  await page.getByRole("searchbox").fill("leche");
  await page.keyboard.press("Enter");
  await page.getByRole("list", { name: "Productos que coinciden" }).getByRole("button").first().click();
  await expect(page.getByRole("button", { name: /^Quitar/ })).toHaveCount(2);
  await page.getByRole("button", { name: "Guardar la entrada" }).click();
  await expect(page.getByText("indica una cantidad")).toBeVisible();
  await checkScreen(page, "warehouse-receipt");
  await page.getByRole("button", { name: /^Quitar/ }).last().click();
  await expect(page.getByRole("button", { name: /^Quitar/ })).toHaveCount(1);
  await page.getByLabel("Proveedor").fill("Molinos del Sur, factura 881");
  await page.getByRole("button", { name: "Guardar la entrada" }).dblclick();
  await expect(page.getByRole("cell", { name: "+30" })).toBeVisible();

  await page.getByRole("link", { name: "Despachos" }).click();
  await expect(page.locator("#live")).toHaveText("En vivo");
  await expect(page.getByRole("button", { name: "Marcar como despachados" })).toBeDisabled();
  const first = await order(seller, "GRA001", 10);
  await row(page, first).getByRole("checkbox").check();
  const second = await order(seller, "GRA001", 5);
  await row(page, second).getByRole("checkbox").check();
  // A row above them goes, and the ticks stay with their orders.
  await page.locator("#board-rows").getByRole("button", { name: "Despachar" }).first().click();
  await expect(page.getByText("1 pedido despachado.")).toBeVisible();
  await page.locator("#toasts button").click();
  await page.getByRole("heading", { level: 1 }).scrollIntoViewIfNeeded();
  await checkScreen(page, "warehouse-board");
  await expect(page.locator("#board-rows li:has(:checked)")).toHaveText([new RegExp(first), new RegExp(second)]);

  let waybill = "";
  for (const [button, name] of [["Lista de alistamiento", "picking"], ["Guías de despacho", "notes"]]) {
    const [paper] = await Promise.all([page.waitForEvent("popup"), page.getByRole("button", { name: button }).click()]);
    await expect(paper.getByRole("row", { name: /GRA001/ }).first()).toContainText(name === "picking" ? "15" : "10");
    if (name === "notes") waybill = await paper.locator("figcaption").first().innerText();
    await paper.emulateMedia({ colorScheme: "dark" });
    const pdf = await paper.pdf({ format: "A4", path: process.env.SCREENSHOTS && join(process.env.SCREENSHOTS, `warehouse-${name}.pdf`) });
    expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(name === "picking" ? 1 : 2);
    await paper.close();
  }

  await page.getByRole("button", { name: "Marcar como despachados" }).click();
  await expect(row(page, first)).toBeHidden();
  await page.getByRole("radio", { name: "En camino" }).check();
  await row(page, first).getByRole("button", { name: "Entregar" }).click();
  await expect(row(page, first)).toBeHidden();
  await expect(page.locator("#live")).toHaveText("En vivo");

  await page.getByRole("link", { name: "Devoluciones" }).click();
  await page.getByRole("searchbox").fill(waybill);
  await page.keyboard.press("Enter");
  await row(page, "GRA001").getByLabel("A existencias").fill("11");
  await row(page, "GRA001").getByLabel("De baja").fill("1");
  await page.getByLabel("Motivo").fill("Pidió de más");
  await page.getByRole("button", { name: "Guardar la devolución" }).click();
  await expect(page.getByRole("alert")).toContainText("solo quedan 10");
  await checkScreen(page, "warehouse-return");
  await row(page, "GRA001").getByLabel("A existencias").fill("3");
  await page.getByRole("button", { name: "Guardar la devolución" }).click();
  await expect(page.getByText(/Nota de crédito NC-BOG-/)).toBeVisible();

  await page.goto(`/returns?waybill=${second}`);
  await page.getByRole("button", { name: "Todo a existencias" }).click();
  await page.getByLabel("Motivo").fill("Tienda cerrada");
  await page.getByRole("button", { name: "Guardar la devolución" }).click();
  await expect(page.locator("#order-status")).toContainText("Devuelto");

  await page.getByRole("link", { name: "Devoluciones" }).click();
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: /CSV/ }).click()]);
  expect(await readFile(await file.path(), "utf8")).toContain("Pidió de más");
  expect((await levels(page, "GRA001"))[0]).toBe(before + 30 - 10 + 3);
});

test("a count allows for orders, and a mistake is reversed", async ({ signIn }) => {
  const [page, seller] = [await signIn("warehouse"), await signIn("manager")];
  const number = await order(seller, "GRA003", 4);
  await page.goto(`/dispatch?q=${number}`);
  await expect(page.getByRole("button", { name: "Despachar" })).toBeVisible();

  const counter = await page.context().newPage();
  const [available, , , shelf] = await levels(counter, "GRA003");
  await counter.getByRole("link", { name: "Contar" }).click();
  await counter.getByLabel("Unidades").fill(String(shelf - 2));
  await counter.getByLabel("Motivo del conteo").fill("Conteo semanal");
  await page.getByRole("button", { name: "Despachar" }).click();
  await expect(page.getByText("1 pedido despachado.")).toBeVisible();
  await counter.getByRole("button", { name: "Guardar el conteo" }).click();
  await expect(counter.getByText("Salieron 4 unidades")).toBeVisible();
  await checkScreen(counter, "warehouse-count");
  await counter.getByLabel("Conté antes de eso").check();
  await counter.getByRole("button", { name: "Guardar el conteo" }).click();
  await expect(counter.getByRole("cell", { name: "−2" })).toBeVisible();

  await counter.getByRole("button", { name: "Revertir" }).click();
  await counter.getByLabel("Motivo").fill("Estaban en otro pasillo");
  await counter.getByRole("button", { name: "Sí, revertir" }).click();
  await expect(counter.getByText("Este movimiento se revirtió.")).toBeVisible();
  await counter.getByRole("link", { name: "Movimientos" }).click();
  expect((await levels(counter, "GRA003"))[0]).toBe(available);

  await counter.getByRole("main").getByLabel("Bodega").selectOption({ index: 0 });
  await expect(counter).not.toHaveURL(/warehouse=BOG/);
  const chosen = await counter.getByRole("main").getByLabel("Bodega").inputValue();
  await counter.getByRole("link", { name: "Existencias" }).click();
  await expect(counter.getByRole("main").getByLabel("Bodega")).toHaveValue(chosen);
});

test("a form that waits for its answer takes no edit that the answer would undo", async ({ signIn }) => {
  const page = await signIn("warehouse");
  await page.getByRole("link", { name: "Existencias" }).click();
  await page.getByRole("link", { name: "Recibir" }).click();
  await addLine(page, "GRA001", 30);
  const units = row(page, "GRA001").getByLabel("Unidades");
  const { promise: held, resolve: release } = signal();
  await page.route(page.url(), (route) => held.then(() => route.continue()));

  await page.getByRole("searchbox").fill("GRA002");
  await Promise.all([page.waitForRequest(page.url()), page.keyboard.press("Enter")]);
  await units.pressSequentially("7");
  await expect(units).toHaveValue("30");
  await expect(page.locator("main form")).toHaveCSS("opacity", "0.6");
  await expect(units).toHaveCSS("pointer-events", "none");

  release();
  await expect(row(page, "GRA002").locator("input:focus")).toBeVisible();
  await units.fill("307");
  await expect(units).toHaveValue("307");
});
