import { randomBytes } from "node:crypto";
import { test as base, expect } from "@playwright/test";
import { Installation } from "./installation.js";
import { lags } from "./lag.js";
import { Receiver } from "./receiver.js";
import { checkScreen, sizes } from "./screen.js";

export { checkScreen, expect };

/** @typedef {import("@playwright/test").Page} Page */

/**
 * @typedef {object} Profile
 * @property {"es" | "en"} [language] Spanish unless told
 * @property {"phone" | "desk"} [screen] a phone unless the role is staff
 * @property {{ url: string }} [at] the shared demo unless told
 * @property {boolean} [serviceWorker] off unless told: page.route doesn't see what one fetches
 * @property {RegExp} [provokes] a logged error that the test causes on purpose
 */

/**
 * @typedef {object} Fixtures
 * @property {(profile?: Profile) => Promise<Page>} openBrowser opens a new browser profile, with its own cookies
 *   and device key. The test fails if a page of it throws, logs an error or breaks the content security policy.
 * @property {(role: string, profile?: Profile) => Promise<Page>} signIn signs in as the demo's user of a role, in a new profile
 * @property {(settings?: Record<string, string>) => Promise<Installation>} startInstallation starts a demo for this test alone
 * @property {() => Promise<Receiver>} startReceiver starts a stand-in for a partner or a webhook receiver
 */

const screens = {
  phone: { viewport: sizes.phone, isMobile: true, hasTouch: true },
  desk: { viewport: sizes.desk },
};

// Chromium logs each refusal and each request made while offline, and tests provoke both.
const provoked = /status of 4\d\d|ERR_INTERNET_DISCONNECTED|ERR_EMPTY_RESPONSE|htmx:error: Failed to fetch|htmx:ws:error|WebSocket connection to/;

/** @type {import("@playwright/test").Fixtures<Fixtures, { demo: Installation }, import("@playwright/test").PlaywrightTestArgs, import("@playwright/test").PlaywrightWorkerArgs>} */
const fixtures = {
  demo: [
    async ({}, use) => {
      const demo = await Installation.start();
      try {
        await use(demo);
        await demo.run(["verify"]);
      } finally {
        await demo.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],

  startInstallation: async ({}, use) => {
    const started = /** @type {Installation[]} */ ([]);
    await use(async (settings) => {
      const secret = `whsec_${randomBytes(32).toString("base64")}`;
      const installation = await Installation.start({ SURTIDO_WEBHOOK_SECRET: secret, ...settings });
      started.push(installation);
      return installation;
    });
    await Promise.all(started.map((each) => each.stop()));
  },

  startReceiver: async ({}, use) => {
    const started = /** @type {Receiver[]} */ ([]);
    await use(async () => {
      const receiver = new Receiver();
      started.push(receiver);
      await receiver.start();
      return receiver;
    });
    started.forEach((each) => each.stop());
  },

  openBrowser: async ({ browser, demo, startInstallation }, use) => {
    void startInstallation; // Named so that it ends after the browsers, which would log its absence as an error.
    const contexts = /** @type {import("@playwright/test").BrowserContext[]} */ ([]);
    const faults = /** @type {string[]} */ ([]);
    await use(async ({ language = "es", screen = "phone", at = demo, serviceWorker = false, provokes } = {}) => {
      const context = await browser.newContext({
        ...screens[screen], baseURL: at.url, locale: language, serviceWorkers: serviceWorker ? "allow" : "block",
        reducedMotion: "reduce",
      });
      contexts.push(context);
      context.on("weberror", (thrown) => faults.push(String(thrown.error())));
      context.on("console", (message) => {
        if (message.type() === "error" && !provoked.test(message.text()) && !provokes?.test(message.text())) faults.push(message.text());
      });
      await context.addInitScript(() => {
        addEventListener("securitypolicyviolation", (event) => console.error(`CSP: ${event.violatedDirective} ${event.blockedURI}`));
      });
      if (process.env.LAG) await lags[process.env.LAG](context);
      return context.newPage();
    });
    await Promise.all(contexts.map((each) => each.close()));
    expect(faults, "errors in the browser").toEqual([]);
  },

  signIn: async ({ openBrowser }, use) => {
    await use(async (role, profile) => {
      const page = await openBrowser({ screen: ["vendor", "shopkeeper"].includes(role) ? "phone" : "desk", ...profile });
      await page.goto("/login");
      await signInWithOneClick(page, role);
      return page;
    });
  },
};

export const test = base.extend(fixtures);

/**
 * @param {Page} page at the sign-in page
 * @param {string} role
 */
export async function signInWithOneClick(page, role) {
  await page.locator(`button[name=role][value=${role}]`).click();
  await page.waitForURL((url) => !url.pathname.startsWith("/login"));
}

/**
 * @param {Page} page at the sign-in page
 * @param {string} login
 * @param {string} password
 */
export async function signInWithPassword(page, login, password) {
  await page.locator("[name=login]").fill(login);
  await page.locator("[name=password]").fill(password);
  await page.locator("[name=password]").press("Enter");
  await page.waitForURL((url) => !url.pathname.startsWith("/login"));
}
