import { expect, request } from "@playwright/test";

/** @typedef {import("@playwright/test").APIRequestContext} Client */
/** @typedef {import("./fixtures.js").Fixtures} Fixtures */

const password = "tres tristes tigres en Bogotá";

/**
 * @param {Client} client
 * @param {string} path under the API
 * @param {object} data
 */
async function post(client, path, data) {
  const answer = await client.post(`/api/v1${path}`, { headers: { "Idempotency-Key": crypto.randomUUID() }, data });
  expect(answer.ok(), `${path}: ${await answer.text()}`).toBe(true);
  return answer.json();
}

/**
 * @param {Client} client
 * @param {string} shop
 */
const order = (client, shop) => post(client, "/orders", { shop, lines: [{ sku: "GRA001", units: 12 * Number(shop.slice(-1)) }] });

/**
 * Starts a demo and adds what its sample lacks, so that every screen has something on it: stalled orders, alerts,
 * a reversal, a receipt of goods, an import with rejections and a cart.
 * @param {Pick<Fixtures, "startInstallation" | "startReceiver" | "signIn">} fixtures
 * @param {import("./fixtures.js").Profile} profile of every browser
 */
export async function setScenery({ startInstallation, startReceiver, signIn }, profile = {}) {
  const partner = await startReceiver();
  const at = await startInstallation({ SURTIDO_INVOICING_URL: partner.url, SURTIDO_STOCK_URL: partner.url });
  /** @type {(statement: string) => Promise<string>} waits for a value */
  const find = async (statement) => {
    await expect.poll(async () => (await at.sql(statement)).length, { message: statement }).toBeGreaterThan(0);
    return String(Object.values((await at.sql(`${statement} LIMIT 1`))[0])[0]);
  };
  const pages = /** @type {Record<string, import("@playwright/test").Page>} */ ({});
  /** @param {string} role */
  const as = async (role) => (pages[role] ??= await signIn(role, { ...profile, at }));
  const manager = (await as("manager")).request;

  await find("SELECT 1 WHERE NOT EXISTS (SELECT FROM order_states WHERE status = 'preparing')");
  for (const [reason, ...shops] of [
    ["The shop's tax number is not registered", "BOG-003"],
    ["The accounting period is closed", "BOG-004", "BOG-005", "BOG-006", "BOG-007"],
  ]) {
    partner.answer = () => ({ status: 422, body: { reason } });
    for (const shop of shops) await find(`SELECT 1 FROM inbox_items WHERE order_id = ${(await order(manager, shop)).id}`);
  }
  partner.answer = () => ({ status: 200 });
  const stalled = await find("SELECT order_id FROM inbox_items ORDER BY id");
  const version = Number(await find("SELECT version FROM inbox_items ORDER BY id"));
  const batch = await post((await as("support")).request, "/inbox/batches", { action: "claim", items: [{ order_id: stalled, version }] });

  await at.run(["user", "password", "--login", "vendor", "--password-stdin"], password);
  await at.run(["user", "add", "--login", "cduarte", "--name", "Camilo Duarte", "--role", "manager", "--password-stdin"], password);
  const stranger = await request.newContext({ baseURL: at.url, userAgent: "Mozilla/5.0 (Windows NT 10.0; rv:140.0) Gecko/20100101 Firefox/140.0" });
  for (const form of [{ login: "vendor", password: "a guess" }, { login: "vendor", password }, { login: "cduarte", password }]) {
    await stranger.post("/login", { form, maxRedirects: 0 });
  }
  await at.sql("UPDATE users SET role = 'viewer' WHERE login = 'cduarte'");
  await order(stranger, "BOG-002");
  await stranger.dispose();
  const reversed = await find("SELECT journal_id FROM reactions WHERE reversed_at IS NOT NULL");

  await post((await as("warehouse")).request, "/stock/BOG/GRA001/adjustments", { delta: 12, reason: "Found in aisle 4" });
  const buffer = Buffer.from("sku,name,barcode\n0071,Ñame criollo,7700000000019\n0072,Piña en almíbar,7.7E+12\n");
  const upload = await manager.post("/files/products", { multipart: { file: { name: "enero.csv", mimeType: "text/csv", buffer } } });
  await manager.post("/reports/reconciliations", { form: { day: await find("SELECT max(date)::text FROM documents") } });

  const shop = await find("SELECT shop_id FROM users WHERE login = 'shopkeeper'");
  const vendor = await as("vendor");
  await vendor.goto(`/shops/${shop}`);
  for (const row of [0, 1, 2]) {
    const saved = vendor.waitForResponse("**/cart/lines");
    await vendor.locator("[data-sku] [name=units]").nth(row).fill(String(6 - 2 * row));
    await saved;
  }

  const ownOrder = await find(`SELECT order_id FROM documents JOIN orders o ON o.id = order_id WHERE shop_id = ${shop} ORDER BY o.id DESC`);
  const returned = "SELECT order_id FROM returns JOIN orders o ON o.id = order_id JOIN warehouses w ON w.id = o.warehouse_id ORDER BY w.code <> 'BOG', o.id";
  return {
    at,
    as,
    /** @type {Record<string, string>} */
    values: {
      shop,
      stalled,
      reversed,
      batch: batch.id,
      job: upload.url().replace(/.*\//, ""),
      own_order: ownOrder,
      other_shop: await find(`SELECT id FROM shops WHERE id <> ${shop} AND vendor_id = (SELECT id FROM users WHERE login = 'vendor')`),
      invoice: await find(`SELECT number FROM documents WHERE kind = 'invoice' AND order_id = ${ownOrder}`),
      credit_note: await find("SELECT number FROM documents WHERE kind = 'credit_note'"),
      ready: await find("SELECT order_id FROM order_states WHERE status = 'ready' ORDER BY order_id DESC"),
      returned: await find(returned),
      payment: await find("SELECT id FROM credit_entries WHERE kind = 'payment'"),
      product: await find("SELECT id FROM products WHERE sku = 'GRA001'"),
      warehouse: await find("SELECT id FROM warehouses WHERE code = 'BOG'"),
      vendor: await find("SELECT id FROM users WHERE login = 'vendor'"),
      campaign: await find("SELECT id FROM campaigns"),
      movement: await find("SELECT id FROM stock_entries ORDER BY id DESC"),
      alert: await find("SELECT id FROM alerts ORDER BY id DESC"),
      session: await find("SELECT session_id FROM reactions"),
    },
  };
}
