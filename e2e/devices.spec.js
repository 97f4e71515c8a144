import { createHmac } from "node:crypto";
import { checkScreen, expect, signInWithPassword, test } from "./support/fixtures.js";

/** @typedef {import("@playwright/test").Page} Page */
/** @typedef {import("./support/installation.js").Installation} Installation */

const password = "una frase solo mía";

/**
 * Adds a user with no password, as an import does.
 * @param {Installation} at
 * @param {string} login
 * @param {string} role
 */
function addUser(at, login, role, shop = "") {
  return at.import("users", "login,name,role,shop", `${login},Ana Quispe,${role},${shop}`);
}

/**
 * @param {Installation} at
 * @param {string} login
 */
async function codeFor(at, login) {
  return (await at.run(["user", "code", login])).split("\t")[0];
}

/** @param {Page} page at the second step of using a code */
async function choosePassword(page) {
  await page.locator("[name=password]").fill(password);
  await page.locator("[name=password]").press("Enter");
  await page.waitForURL((url) => !url.pathname.startsWith("/enrol"));
}

/**
 * @param {Page} page
 * @param {Installation} at
 * @param {string} login
 */
async function enrol(page, at, login) {
  await page.goto(`/enrol#${await codeFor(at, login)}`);
  await expect(page.locator("[name=login]")).toHaveValue(login);
  await page.waitForLoadState();
  await choosePassword(page);
}

/**
 * @param {Page} page
 * @param {string} login
 */
async function signInAgain(page, login) {
  await page.context().clearCookies({ name: "surtido_session" });
  await page.goto("/login");
  await signInWithPassword(page, login, password);
}

/**
 * Waits until the user's sessions, oldest first, have these trusts and alerts.
 * @param {Installation} at
 * @param {string} login
 * @param {string[]} verdicts
 */
function expectVerdicts(at, login, ...verdicts) {
  const statement = `
    SELECT concat_ws(' ', trust, (SELECT string_agg(kind, ' ') FROM alert_occurrences WHERE session_id = s.id)) AS verdict
    FROM sessions s WHERE user_id = (SELECT id FROM users WHERE login = $1) ORDER BY id`;
  return expect.poll(async () => (await at.sql(statement, login)).map((row) => row.verdict)).toEqual(verdicts);
}

/**
 * @param {Installation} at
 * @param {string} login
 * @param {string} interval how long the user's sessions are to have gone without renewal
 */
function age(at, login, interval) {
  return at.sql("UPDATE sessions SET renewed_at = now() - $2::interval WHERE user_id = (SELECT id FROM users WHERE login = $1)", login, interval);
}

/** @param {string} secret in base 32 */
function authenticatorShows(secret) {
  const bits = [...secret.replaceAll(" ", "")].map((letter) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(letter).toString(2).padStart(5, "0"));
  const key = Buffer.from((bits.join("").match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const step = Buffer.alloc(8);
  step.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 30_000)));
  const digest = createHmac("sha1", key).update(step).digest();
  return String((digest.readUInt32BE(digest[19] & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

test("a vendor's own phones raise nothing, and any other is flagged", async ({ demo, openBrowser }) => {
  await addUser(demo, "ana", "vendor");
  const phone = await openBrowser();
  await phone.goto("/login");
  await phone.getByRole("link", { name: "Tengo un código de acceso" }).click();
  await phone.getByLabel("Código de acceso").fill("AAAA-AAAA-AAAA");
  await phone.getByRole("button", { name: "Continuar" }).click();
  await expect(phone.getByRole("alert")).toContainText("no es correcto");
  await checkScreen(phone, "enrol-code");
  await phone.getByLabel("Código de acceso").fill((await codeFor(demo, "ana")).toLowerCase());
  await phone.getByRole("button", { name: "Continuar" }).click();
  await phone.waitForLoadState();
  await phone.getByLabel("Contraseña nueva").fill("contraseña123");
  await phone.getByRole("button", { name: "Guardar y entrar" }).click();
  await expect(phone.getByRole("alert")).toContainText("muy fácil de adivinar");
  await checkScreen(phone, "enrol-password");
  await phone.getByLabel("Mostrar contraseña").check();
  await expect(phone.getByLabel("Contraseña nueva")).toHaveAttribute("type", "text");
  await choosePassword(phone);
  await signInAgain(phone, "ana");

  const intruder = await openBrowser();
  await signInAgain(intruder, "ana");
  await expect(intruder).toHaveURL("/shops");
  await expectVerdicts(demo, "ana", "trusted", "trusted", "flagged unknown_device");

  const newPhone = await openBrowser();
  await enrol(newPhone, demo, "ana");
  await signInAgain(newPhone, "ana");
  await expectVerdicts(demo, "ana", "trusted", "trusted", "flagged unknown_device", "trusted", "trusted");
  await intruder.reload();
  await expect(intruder).toHaveURL(/\/login/);
});

test("a weak signal never sends a sign-in without its proof", async ({ demo, openBrowser }) => {
  await addUser(demo, "luis", "vendor");
  const phone = await openBrowser();
  await enrol(phone, demo, "luis");
  await phone.context().clearCookies({ name: "surtido_session" });
  await phone.goto("/login");
  await phone.route("/login/challenge", (route) => route.abort("internetdisconnected"), { times: 1 });
  await phone.locator("[name=login]").fill("luis");
  await phone.locator("[name=password]").fill(password);
  await phone.locator("[name=password]").press("Enter");
  await expect(phone.locator("#toasts [data-offline]")).toBeVisible();
  await signInWithPassword(phone, "luis", password);
  await expectVerdicts(demo, "luis", "trusted", "trusted");
});

test("a session renews by its key, and a copied cookie dies with an alert", async ({ demo, openBrowser }) => {
  await addUser(demo, "marta", "manager");
  const own = await openBrowser();
  await own.clock.install();
  await enrol(own, demo, "marta");
  const copied = await own.context().cookies();

  await test.step("an open page renews unseen", async () => {
    await own.goto("/shops");
    const renewal = own.waitForResponse("/login/renewal");
    await own.clock.fastForward("13:00");
    expect((await renewal).status()).toBe(200);
    await (await renewal).finished();
  });

  await test.step("a page that slept renews before its next request", async () => {
    await age(demo, "marta", "3 hours");
    await own.clock.setSystemTime((await own.evaluate(() => Date.now())) + 3 * 3600_000);
    const search = own.waitForResponse((response) => response.request().headers()["hx-request"] === "true");
    await own.getByRole("searchbox").fill("tienda");
    expect((await search).status()).toBe(200);
  });

  await test.step("a page opened after sleeping needs no password", async () => {
    await age(demo, "marta", "3 hours");
    await own.goto("/orders?status=ready");
    await expect(own).toHaveURL("/orders?status=ready");
  });

  const thief = await openBrowser();
  await thief.context().addCookies(copied);
  await thief.goto("/orders");
  await expect(thief.locator("[name=password]")).toBeVisible();
  await expectVerdicts(demo, "marta", "trusted stolen_cookie");
});

test("a shopkeeper ends a device that isn't theirs, and changes the password", async ({ demo, openBrowser }) => {
  await addUser(demo, "rosa", "shopkeeper", "BOG-002");
  const [phone, other] = [await openBrowser(), await openBrowser()];
  await enrol(phone, demo, "rosa");
  await signInAgain(other, "rosa");
  await expectVerdicts(demo, "rosa", "trusted", "trusted new_device");

  await phone.reload();
  await checkScreen(phone, "new-device-notice");
  await phone.getByRole("link", { name: "¿Fuiste tú?" }).click();
  await expect(phone.getByText("Este dispositivo")).toBeVisible();
  await phone.getByRole("button", { name: "No es mío" }).click();
  await phone.getByRole("main").getByRole("link", { name: "Cambiar contraseña" }).click();
  await other.reload();
  await expect(other).toHaveURL(/\/login/);

  await phone.getByLabel("Contraseña actual").fill(password);
  await phone.getByLabel("Contraseña nueva").fill("otra frase más larga");
  await phone.getByRole("button", { name: "Cambiar contraseña" }).click();
  await expect(phone.getByText("Tu contraseña cambió")).toBeVisible();
  await phone.waitForLoadState();
  await signInWithPassword(phone, "rosa", "otra frase más larga");
});

test("an administrator sets up a second factor, and later uses a recovery code", async ({ demo, openBrowser }) => {
  await demo.run(["user", "add", "--login", "root", "--name", "Root", "--role", "admin", "--password-stdin"], password);
  const desk = await openBrowser({ screen: "desk", language: "en" });
  /** @param {string} code */
  const give = async (code) => {
    await desk.getByLabel("Code", { exact: true }).fill(code);
    await desk.getByRole("button", { name: "Verify" }).click();
  };
  const signIn = async () => {
    await desk.goto("/account/second-factor");
    await desk.locator("[name=login]").fill("root");
    await desk.locator("[name=password]").fill(password);
    await desk.locator("[name=password]").press("Enter");
    await expect(desk.getByRole("heading", { name: "Two-step verification" })).toBeVisible();
    expect((await desk.request.get("/api/v1/orders")).status()).toBe(401);
  };

  await signIn();
  await checkScreen(desk, "second-factor-set-up");
  await give(authenticatorShows(await desk.locator("#secret").innerText()));
  await expect(desk.locator("#recovery-codes li")).toHaveCount(10);
  const [recoveryCode] = await desk.locator("#recovery-codes li").allInnerTexts();
  await checkScreen(desk, "recovery-codes");
  await desk.getByRole("link", { name: "I have kept them" }).click();
  await desk.getByRole("button", { name: "Account" }).click();
  await desk.getByRole("button", { name: "Sign out" }).click();
  await expect(desk.getByText("You have signed out")).toBeVisible();

  await signIn();
  await give("000000");
  await expect(desk.getByRole("alert")).toContainText("wrong or has been used");
  await checkScreen(desk, "second-factor");
  await give(recoveryCode);
  await expect(desk.getByText("9 recovery codes left")).toBeVisible();
});
