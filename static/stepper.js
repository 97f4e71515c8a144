// The quantity fields of a product's row, online and offline.

/**
 * @param {Element} row
 * @param {string} name
 */
export const field = (row, name) => /** @type {HTMLInputElement | null} */ (row.querySelector(`[name=${name}]`));

/** @param {Element} row */
export const quantities = (row) => /** @type {HTMLInputElement[]} */ ([...row.querySelectorAll(".stepper input")]);

/**
 * @param {Element} row
 * @returns {{ cases: number, units: number } | undefined} nothing unless both are whole numbers
 */
export function typedIn(row) {
  const [cases, units] = ["cases", "units"].map((name) => field(row, name)?.value.trim() ?? "");
  return /^\d*$/.test(cases + units) ? { cases: Number(cases), units: Number(units) } : undefined;
}

/**
 * Does what a tap on one of a row's buttons asks for.
 * @param {EventTarget | null} target
 * @returns {{ row: HTMLElement, removes: boolean } | undefined} nothing if the tap was elsewhere
 */
export function tap(target) {
  const button = target instanceof Element ? target.closest("button") : null;
  const row = button?.closest("[data-sku]");
  if (!button || !(row instanceof HTMLElement)) return undefined;
  const input = button.closest(".stepper")?.querySelector("input");
  if (input) {
    const count = (Number.parseInt(input.value) || 0) + Number(button.dataset.step);
    input.value = count > 0 ? String(count) : "";
  } else {
    quantities(row).forEach((each) => (each.value = ""));
  }
  return { row, removes: !input };
}

/**
 * Takes a row out of its list, and keeps the focus near. If the user has gone on meanwhile, the focus stays where they took it.
 * @param {Element} row
 * @returns {boolean} whether any is left
 */
export function dropRow(row) {
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  row.remove();
  if (document.activeElement === document.body) neighbour?.querySelector("button")?.focus({ preventScroll: true });
  return neighbour !== null;
}

document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.closest("[data-sku]")) target.select();
});

// The keypad's Enter ends a quantity. Left alone, it would confirm the order.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || !event.target.closest("[data-sku]")) return;
  event.preventDefault();
  event.target.blur();
});
