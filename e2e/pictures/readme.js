import { fileURLToPath } from "node:url";
import { expect, test } from "../support/fixtures.js";
import { setScenery } from "../support/scenery.js";

/** @param {string} name */
const inDocs = (name) => fileURLToPath(new URL(`../../docs/${name}.png`, import.meta.url));

test("the README's pictures", async ({ startInstallation, startReceiver, signIn, openBrowser }) => {
  const { at, as, values } = await setScenery({ startInstallation, startReceiver, signIn }, { language: "en" });

  for (const [name, role, path] of [
    ["security", "security", `/security/alerts/${values.alert}`],
    ["inbox", "support", "/inbox"],
  ]) {
    const page = await as(role);
    await page.setViewportSize({ width: 1280, height: 720 });
    await page.goto(path);
    await expect(page.locator("#live:not([data-state=live])")).toHaveCount(0);
    await page.screenshot({ path: inDocs(name) });
  }

  const phone = await as("vendor");
  const screens = [];
  for (const path of ["/shops", `/shops/${values.shop}`, `/shops/${values.shop}/cart`, `/orders/${values.own_order}`]) {
    await phone.goto(path);
    await expect(phone.locator("#live:not([data-state=live])")).toHaveCount(0);
    const picture = (await phone.screenshot()).toString("base64");
    screens.push(`<img src="data:image/png;base64,${picture}" style="border: 6px solid #17241f; border-radius: 24px">`);
  }
  const row = await openBrowser({ at, screen: "desk" });
  await row.setContent(`<div style="display: flex; gap: 16px; width: max-content">${screens.join("")}</div>`);
  await row.locator("div").screenshot({ path: inDocs("phone"), omitBackground: true });
});
