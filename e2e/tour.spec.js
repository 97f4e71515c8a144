import { readFileSync } from "node:fs";
import { expect, test } from "./support/fixtures.js";
import { waitForDownload } from "./support/phone.js";
import { setScenery } from "./support/scenery.js";
import { checkKeyboard, checkScreen, sizes, tabTo } from "./support/screen.js";

/** @typedef {import("@playwright/test").Page} Page */

const [script] = readFileSync(new URL("tour.txt", import.meta.url), "utf8").split("[no stop]");
const stops = [...script.matchAll(/^(\w+) (POST )?(\S+)(?: (\d+))?$/gm)].map(([, who, post, path, status]) => ({ who, post, path, status: Number(status ?? 200) }));

// In this order, neighbouring stops differ the most.
const looks = /** @type {const} */ ([
  ["phone", "light", "es"], ["desk", "dark", "en"], ["phone", "dark", "es"], ["desk", "light", "en"],
  ["phone", "light", "en"], ["desk", "dark", "es"], ["phone", "dark", "en"], ["desk", "light", "es"],
]);

// TOUR=all gives every stop every look. A number shifts which one look each gets.
const everyLook = process.env.TOUR === "all";
let turn = Number(process.env.TOUR) || 0;

/**
 * @param {Page} page
 * @param {string} path
 */
async function postTo(page, path) {
  const [answer] = await Promise.all([
    page.waitForResponse(path),
    page.waitForEvent("load"),
    page.evaluate((action) => document.body.appendChild(Object.assign(document.createElement("form"), { method: "post", action })).submit(), path),
  ]);
  return answer;
}

/**
 * The offline screen draws itself after it has loaded, and again as its download and its link arrive.
 * @param {Page} page
 */
async function openOffline(page) {
  await page.goto("/shops");
  await waitForDownload(page);
  const answer = await page.goto("/offline");
  await expect(page.locator("#results a").first()).toBeVisible();
  await expect(page.locator("[data-link=live]")).toBeVisible();
  return answer;
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {number} status
 * @param {() => Promise<import("@playwright/test").Response | null>} open
 */
async function stopAt(page, name, status, open) {
  for (const [size, colorScheme, lang] of everyLook ? looks : [looks[turn++ % looks.length]]) {
    const title = `${name}-${size}-${colorScheme}-${lang}`.replace(/\W+/g, "-");
    await Promise.all([
      page.setViewportSize(sizes[size]),
      page.emulateMedia({ colorScheme }),
      page.request.post("/language", { form: { lang }, maxRedirects: 0 }),
    ]);
    expect.soft((await open())?.status(), title).toBe(status);
    await expect.soft(page.getByRole("heading", { level: 1 }).first(), title).toBeVisible();
    await expect.soft(page.locator(`[hx-ws\\:connect]:not([hx-ws\\:connect$="lang=${lang}"])`), `sockets without the language of ${title}`).toHaveCount(0);
    await checkScreen(page, title);
    await checkKeyboard(page, title);
  }
}

test("every screen is accessible, fits a phone, is translated and works by keyboard", async ({ startInstallation, startReceiver, signIn, openBrowser }) => {
  test.setTimeout(test.info().timeout * (everyLook ? 24 : 3));
  const { at, as, values } = await setScenery({ startInstallation, startReceiver, signIn }, { provokes: /status of 500/ });
  const nobody = await openBrowser({ at });

  for (const { who, post, path, status } of stops) {
    const page = who === "nobody" ? nobody : await as(who);
    const address = path.replace(/<(\w+)>/g, (_, name) => values[name]);
    await stopAt(page, `${who} ${path}`, status, () => (post ? postTo(page, address) : path === "/offline" ? openOffline(page) : page.goto(address)));
  }

  await test.step("a fault of the server has a page too", async () => {
    const page = await as("manager");
    await at.sql("ALTER TABLE reconciliations RENAME TO lost");
    await stopAt(page, "manager fault", 500, () => page.goto("/reports/reconciliations"));
    await at.sql("ALTER TABLE lost RENAME TO reconciliations");
  });

  await test.step("an order is placed by keyboard alone", async () => {
    const page = await as("vendor");
    await page.goto(`/shops/${values.other_shop}`);
    await tabTo(page.getByRole("searchbox"));
    await page.keyboard.type("GRA001");
    await expect(page.locator("[data-sku]")).toHaveCount(1);
    await tabTo(page.locator("[data-sku] [name=units]"));
    await page.keyboard.type("3");
    await tabTo(page.locator("#till a"));
    await page.keyboard.press("Enter");
    await tabTo(page.locator("#till button"));
    await page.keyboard.press("Enter");
    await expect(page.locator("#order-status")).toContainText(/Listo para despacho|Ready to ship/);
    expect(await at.sql("SELECT units::int FROM order_lines WHERE order_id = $1", page.url().replace(/.*\//, ""))).toEqual([{ units: 3 }]);
  });

  await test.step("a stalled order is retried by keyboard alone", async () => {
    const page = await as("support");
    await page.goto("/inbox");
    await tabTo(page.locator(`[data-row][href*="/${values.stalled}"]`));
    await page.keyboard.press("Enter");
    await tabTo(page.locator("#do-cancel"));
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.keyboard.press("Escape");
    await expect(page.locator("#do-cancel")).toBeFocused();
    await tabTo(page.locator("#do-retry"));
    await page.keyboard.press("Enter");
    await expect.poll(() => at.sql("SELECT status FROM order_states WHERE order_id = $1", values.stalled)).toEqual([{ status: "ready" }]);
  });
  await at.run(["verify"]);
});
