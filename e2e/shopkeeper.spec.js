import { checkScreen, expect, signInWithPassword, test } from "./support/fixtures.js";
import { addShop, placeOrder } from "./support/shop.js";

const words = {
  es: { orders: "Pedidos", none: "Aún no hay pedidos", repeat: "Repetir", confirm: "Confirmar", account: "Cuenta", other: "English", signOut: "Sign out" },
  en: { orders: "Orders", none: "There are no orders yet", repeat: "Repeat", confirm: "Confirm", account: "Account", other: "Español", signOut: "Cerrar sesión" },
};

for (const language of /** @type {const} */ (["es", "en"])) {
  test(`a shopkeeper orders, repeats in three taps and sees no other shop (${language})`, async ({ demo, openBrowser }) => {
    const say = words[language];
    const shop = await addShop(demo);
    const password = "una frase larga y rara";
    await demo.run(["user", "add", "--login", shop.code, "--name", "Inés Rojas", "--role", "shopkeeper", "--shop", shop.code, "--password-stdin"], password);
    const page = await openBrowser({ language });
    await page.goto("/");
    await signInWithPassword(page, shop.code, password);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(shop.name);

    const ordersTab = page.getByRole("link", { name: say.orders, exact: true });
    await ordersTab.click();
    await expect(page.getByText(say.none)).toBeVisible();
    await checkScreen(page, `no-orders-${language}`);
    await placeOrder(page, shop);

    await ordersTab.click();
    await page.waitForURL("/orders");
    await page.getByRole("button", { name: say.repeat }).click();
    await page.getByRole("button", { name: say.confirm }).click();
    await expect(page.locator("#order")).toContainText("23.800");
    expect(await shop.countOrders()).toBe(2);

    const [other] = await demo.sql("SELECT o.id, o.shop_id FROM orders o JOIN shops s ON s.id = o.shop_id WHERE s.code <> $1 LIMIT 1", shop.code);
    for (const path of [`/shops/${other.shop_id}`, `/orders/${other.id}`]) {
      expect((await page.goto(path))?.status()).toBe(404);
    }

    await page.getByRole("button", { name: say.account }).click();
    await checkScreen(page, `account-${language}`);
    await page.getByRole("button", { name: say.other }).click();
    await expect(page.locator("html")).not.toHaveAttribute("lang", language);
    await page.getByRole("navigation").getByRole("button").click();
    await page.getByRole("button", { name: say.signOut }).click();
    await expect(page).toHaveURL(/\/login/);
  });
}

test("the first page weighs under 100 kB", async ({ signIn, openBrowser }) => {
  const signedIn = await signIn("shopkeeper");
  const page = await openBrowser();
  await page.context().addCookies(await signedIn.context().cookies());
  await page.goto(signedIn.url(), { waitUntil: "networkidle" });
  const sizes = await page.evaluate(() => performance.getEntries().map((entry) => Number(Reflect.get(entry, "transferSize") ?? 0)));
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(20_000);
  expect(total).toBeLessThan(100_000);
});
