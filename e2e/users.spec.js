import { checkScreen, expect, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

/**
 * Uses a code as a phone that scanned it would.
 * @param {import("@playwright/test").Page} page
 * @param {string} code
 */
async function enrol(page, code) {
  await page.goto(`/enrol#${code}`);
  await page.locator("[name=password]").fill("una frase larga y rara");
  await page.locator("[name=password]").press("Enter");
  await page.waitForURL(/\/(shops|orders)/);
}

test("an admin adds a user, hands over a code and a token, and disables them", async ({ demo, signIn, openBrowser }) => {
  const admin = await signIn("admin", { language: "en" });
  await admin.getByRole("link", { name: "Users" }).click();
  await admin.getByRole("link", { name: "Add user" }).click();
  await admin.getByLabel("Login").fill("vendor");
  await admin.getByLabel("Name").fill("Íñigo Muñoz");
  await admin.getByLabel("Role").selectOption("viewer");
  await admin.getByRole("button", { name: "Add user" }).click();
  await expect(admin.getByRole("alert")).toContainText("already a user");
  await checkScreen(admin, "user-new");
  await admin.getByLabel("Login").fill("inigo");
  await admin.getByRole("button", { name: "Add user" }).click();

  await admin.getByRole("button", { name: "Issue a code" }).click();
  const colleague = await openBrowser({ screen: "desk" });
  await enrol(colleague, await admin.locator("[data-code]").innerText());
  await admin.getByRole("link", { name: "Done" }).click();

  await admin.getByLabel("What the new token is for").fill("Reports");
  await admin.getByRole("button", { name: "Create token" }).click();
  const headers = { authorization: `Bearer ${await admin.locator("#new-token").innerText()}` };
  const callAPI = async () => (await fetch(`${demo.url}/api/v1/products`, { headers })).status;
  expect(await callAPI()).toBe(200);
  await checkScreen(admin, "user");
  await admin.getByRole("button", { name: "Revoke", exact: true }).click();
  await admin.getByRole("button", { name: "Yes, revoke it" }).click();
  await expect(admin.getByText("They have no tokens")).toBeVisible();
  expect(await callAPI()).toBe(401);

  await colleague.locator("tbody a").first().click();
  await expect(colleague.locator("#live")).toHaveText("En vivo");
  await admin.getByRole("button", { name: "Disable", exact: true }).click();
  await admin.getByRole("button", { name: "Yes, disable" }).click();
  await expect(colleague).toHaveURL(/\/login/);
});

test("security prints a sheet of codes for imported vendors", async ({ demo, signIn, openBrowser }) => {
  await demo.import("users", "login,name,role,country", "nueva1,Nueva Una,vendor,CL", "nueva2,Nueva Dos,vendor,CL");
  const page = await signIn("security");
  await page.goto("/users");
  await page.getByRole("button", { name: "Hoja de códigos" }).click();
  await page.getByRole("dialog").getByLabel("País").selectOption("CL");
  await page.getByRole("button", { name: "Emitir códigos" }).click();
  const slip = page.getByRole("listitem").filter({ hasText: "nueva2" });
  const code = await slip.locator("[data-code]").textContent();
  await checkScreen(page, "code-sheet");
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("navigation")).toBeHidden();
  await expect(slip.getByRole("img")).toBeVisible();
  await enrol(await openBrowser(), code ?? "");
});

test("a vendor invites a shopkeeper, who then orders from their own phone", async ({ demo, signIn, openBrowser }) => {
  const shop = await addShop(demo);
  const vendor = await signIn("vendor");
  await vendor.goto(shop.path);
  await vendor.getByRole("link", { name: "Tenderos" }).click();
  await vendor.getByLabel("Nombre").fill("Inés Rojas");
  await vendor.getByRole("button", { name: "Invitar" }).click();
  const code = await vendor.locator("[data-code]").innerText();
  await checkScreen(vendor, "shopkeeper-code");

  const shopkeeper = await openBrowser();
  await enrol(shopkeeper, code);
  await placeOrder(shopkeeper, shop);
  await vendor.getByRole("link", { name: "Listo" }).click();
  await expect(vendor.getByRole("listitem")).toContainText(/Inés Rojas.*Activo/);
});
