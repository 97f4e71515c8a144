// The warehouse's screens: the choice of a warehouse, ticking orders on the board, and filling a return.

/** @param {Element} form */
const ticks = (form) => [.../** @type {NodeListOf<HTMLInputElement>} */ (form.querySelectorAll("input[name=order]"))];

// The board's rows come and go under the user's hands, so this also runs after each update.
function showSelection() {
  const form = document.querySelector("[data-selection]");
  const all = form?.querySelector("[data-selects-all]");
  if (!form || !(all instanceof HTMLInputElement)) return;
  const ticked = ticks(form).filter((tick) => tick.checked).length;
  all.checked = ticked === ticks(form).length;
  all.indeterminate = ticked > 0 && !all.checked;
  for (const button of form.querySelectorAll("[data-needs-selection]")) button.toggleAttribute("disabled", ticked === 0);
}

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement) || !target.form) return;
  if (target.form.matches("[data-submits-on-change]")) target.form.submit();
  if (target instanceof HTMLInputElement && target.matches("[data-selects-all]")) {
    for (const tick of ticks(target.form)) tick.checked = target.checked;
  }
  showSelection();
});
document.addEventListener("htmx:after:swap", showSelection);
showSelection();

document.addEventListener("click", ({ target }) => {
  const filled = target instanceof Element && target.closest("[data-fills]")?.getAttribute("data-fills");
  if (!filled) return;
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-left] input[inputmode]"))) {
    input.value = input.name === filled ? (input.closest("[data-left]")?.getAttribute("data-left") ?? "") : "";
  }
});

// A scanner ends with Enter, and a credit note can't be withdrawn.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof Element && event.target.matches("[data-ignores-enter] input")) event.preventDefault();
});
