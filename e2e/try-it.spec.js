import { checkScreen, expect, test } from "./support/fixtures.js";

test("a newcomer causes the four failures and sees each one dealt with", async ({ openBrowser }) => {
  const page = await openBrowser({ language: "en", screen: "desk" });
  await page.goto("/login");
  await page.getByRole("button", { name: "Break it, and watch it cope" }).click();
  await expect(page).toHaveURL(/\/try$/);
  const inbox = await page.context().newPage();
  await inbox.goto("/inbox");
  const security = await page.context().newPage();
  await security.goto("/security");
  await page.bringToFront();

  const endings = {
    intruder: "security was alerted",
    write: "the order was reversed",
    freeze: "the order is ready",
    fail: "the order is in the inbox",
  };
  for (const [experiment, ending] of Object.entries(endings)) {
    await page.locator(`#${experiment}`).getByRole("button").click();
    await expect(page.locator(`#${experiment}`)).toContainText(ending);
  }

  /**
   * @param {string} experiment
   * @param {RegExp} pattern
   */
  const named = async (experiment, pattern) => (await page.locator(`#${experiment}`).innerText()).match(pattern)?.[0] ?? "nothing was named";
  await expect(inbox.locator("main")).toContainText(await named("fail", /P-\d+/));
  await expect(inbox.locator("main")).not.toContainText(await named("freeze", /P-\d+/));
  await expect(security.locator("main")).toContainText(await named("intruder", /prueba-\w+/));
  await expect(security.locator("main")).toContainText(await named("write", /prueba-\w+/));
  for (const path of await page.getByRole("link", { name: "See it" }).evaluateAll((links) => links.map((link) => link.getAttribute("href") ?? ""))) {
    expect((await inbox.goto(path))?.status(), path).toBe(200);
  }
  await checkScreen(page, "try-it-after");

  const phone = await openBrowser();
  await phone.goto("/login");
  await phone.getByRole("button", { name: "Provoca una falla" }).click();
  await expect(phone.locator("#fail")).toContainText("bandeja");
  await checkScreen(phone, "try-it-phone");
});
