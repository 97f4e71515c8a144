import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { expect } from "@playwright/test";

/** @typedef {import("@playwright/test").Page} Page */

export const sizes = { phone: { width: 360, height: 740 }, desk: { width: 1280, height: 800 } };

const wcag = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

const catalogues = fileURLToPath(new URL("../../views/messages", import.meta.url));
const areas = readdirSync(catalogues)
  .filter((file) => file.endsWith(".toml"))
  .flatMap((file) => readFileSync(join(catalogues, file), "utf8").match(/(?<=^\[?")\w+(?=\.)/gm) ?? []);
// A message without a text comes out as its key. The journal's operations look the same, but are set as code.
const untranslated = new RegExp(`<no value>|(?<![\\w.@/-])(${[...new Set(areas)].join("|")})\\.(?!csv|xlsx|pdf)[a-z_]+`);

/**
 * Checks the page as it stands: WCAG 2.2 AA, no sideways scrolling, no untranslated key.
 * If SCREENSHOTS names a folder, it also saves a picture there.
 * @param {Page} page
 * @param {string} name
 */
export async function checkScreen(page, name) {
  const screen = page.viewportSize() ?? sizes.desk;
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), caret: "initial", scale: "css" });
  const { width, text } = await page.evaluate(() => {
    const words = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const texts = [document.title, ...[...document.querySelectorAll("[aria-label]")].map((each) => each.ariaLabel)];
    while (words.nextNode()) if (!words.currentNode.parentElement?.closest("code, script, .font-mono, [translate=no]")) texts.push(words.currentNode.textContent);
    return { width: document.documentElement.scrollWidth, text: texts.join("\n") };
  });
  expect.soft(width, `the width of ${name}`).toBeLessThanOrEqual(screen.width);
  expect.soft(text.match(untranslated)?.[0], `a key on ${name}`).toBeUndefined();

  // The other mode opens a tab for each check, and describing what passed takes longer than checking it.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  // A long list says nothing new after its first rows, and they are most of the work.
  if (process.env.TOUR !== "all") axe.exclude("main :is(tbody > tr, .rows > *):nth-child(n + 7)");
  // With the whole page in view, nothing is half hidden under a bar by the accident of scrolling.
  await page.setViewportSize({ ...screen, height: await page.evaluate(() => document.documentElement.scrollHeight) });
  const { violations } = await axe.withTags(wcag).analyze();
  await page.setViewportSize(screen);
  expect.soft(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)), name).toEqual([]);
}

/**
 * Tabs from the top of the page to its end, through one control of each kind. Each must show the focus and let it go.
 * It leaves the page changed.
 * @param {Page} page
 * @param {string} name
 */
export async function checkKeyboard(page, name) {
  const walk = await page.evaluateHandle(() => {
    const kinds = new Set();
    for (const control of document.querySelectorAll("a, button, input:not([type=radio]), select, textarea, summary")) {
      const kind = [control.tagName, control.getAttribute("type"), control.className].join();
      if (kinds.has(kind)) control.setAttribute("tabindex", "-1");
      else if (control.checkVisibility()) kinds.add(kind);
    }
    const [start, end] = [document.createElement("button"), document.createElement("button")];
    document.body.prepend(start);
    document.body.append(end);
    start.focus();
    end.addEventListener("keydown", (event) => event.preventDefault());

    const seen = { kinds: kinds.size, ended: false, unmarked: /** @type {string[]} */ ([]) };
    document.addEventListener("focusin", () => {
      const control = document.activeElement ?? end;
      const outlined = [control, control.closest("label")].some((each) => each && getComputedStyle(each).outlineStyle !== "none");
      if (!outlined) seen.unmarked.push(control.outerHTML.slice(0, 200));
      seen.ended = control === end;
    });
    return seen;
  });
  let seen = await walk.jsonValue();
  // Radio groups, scrolling regions and the parts of a date take more presses than there are kinds.
  for (let round = 0; round < 10 && !seen.ended; round++) {
    await Promise.all(Array.from({ length: round === 0 ? seen.kinds + 1 : 5 }, () => page.keyboard.press("Tab")));
    seen = await walk.jsonValue();
  }
  expect.soft(seen, `the keyboard on ${name}`).toMatchObject({ ended: true, unmarked: [] });
}

/**
 * Presses Tab until the control has the focus.
 * @param {import("@playwright/test").Locator} control
 */
export async function tabTo(control) {
  await expect(control).toBeVisible();
  for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
    expect(presses, `presses of Tab to reach ${control}`).toBeLessThan(60);
    await control.page().keyboard.press("Tab");
  }
}
