// The inbox and the console: choosing items, the dialogs that act on them, and the keyboard.

/** @param {string} selector */
const inputs = (selector) => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
const rowTicks = () => inputs("[name=item][type=checkbox]");

/** What an action would be done to: the page's one item, a whole list, or the ticked rows. */
function chosen() {
  const [version] = inputs("#version");
  if (version) return { fields: [version], count: 1, label: version.dataset.label ?? "" };
  const [through] = inputs("#tick-through:checked");
  const fields = through ? [through] : rowTicks().filter((tick) => tick.checked);
  const count = through ? Number(through.dataset.count) : fields.length;
  return { fields, count, label: `${document.getElementById("chosen")?.dataset.text} ${count}` };
}

function showChoice() {
  const toolbar = document.getElementById("toolbar");
  if (!toolbar) return;
  if (inputs("#tick-through:checked").length > 0) rowTicks().forEach((tick) => (tick.checked = true));
  for (const page of inputs("#tick-page")) {
    page.checked = rowTicks().every((tick) => tick.checked);
    page.indeterminate = !page.checked && rowTicks().some((tick) => tick.checked);
  }
  const { count, label } = chosen();
  toolbar.hidden = count === 0;
  const status = toolbar.querySelector("#chosen");
  if (status && status.textContent !== label) status.textContent = label;
}

/**
 * A dialog acts on the items as they stood when it opened, so a change behind it is a conflict, not a surprise.
 * @param {Element | null} dialog
 */
function aim(dialog) {
  const { fields, label } = chosen();
  const hidden = fields.map(({ name, value }) => Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  dialog?.querySelector("[data-targets]")?.replaceChildren(label, ...hidden);
}

const clearProblems = () => document.querySelectorAll("[data-problem]").forEach((problem) => problem.replaceChildren());

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.id.startsWith("tick-")) return;
  if (target.name !== "item") rowTicks().forEach((tick) => (tick.checked = target.checked));
  if (!target.checked) inputs("#tick-through").forEach((tick) => (tick.checked = false));
  showChoice();
});
document.addEventListener("htmx:ws:after:message:incoming", showChoice);

document.addEventListener("click", ({ target }) => {
  const dialogID = target instanceof Element && target.closest("[data-opens]")?.getAttribute("data-opens");
  if (!dialogID) return;
  clearProblems();
  aim(document.getElementById(dialogID));
});

document.addEventListener("htmx:finally:request", (event) => {
  const { sourceElement: form, response } = /** @type {CustomEvent} */ (event).detail.ctx;
  if (!(form instanceof HTMLFormElement) || !form.hasAttribute("data-acts")) return;
  if (response?.status === 409) aim(form); // The answer has brought the fresh state.
  if (response?.status !== 200) return;
  form.reset();
  form.closest("dialog")?.close();
  clearProblems();
});

/** @param {number} step */
function moveFocus(step) {
  const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-row]")]);
  const current = links.findIndex((link) => link.closest("tr")?.contains(document.activeElement));
  links[Math.max(0, current + step)]?.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!(target instanceof HTMLElement)) return;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target instanceof HTMLTextAreaElement) target.form?.requestSubmit();
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, textarea, select, input:not([type=checkbox])")) return;

  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]`);
  if (key === "j" || key === "k") {
    moveFocus(key === "j" ? 1 : -1);
  } else if (key === "x") {
    target.closest("tr")?.querySelector("input")?.click();
  } else if (control instanceof HTMLElement && !control.closest("[hidden]") && !event.repeat) {
    event.preventDefault();
    control.focus();
    control.click();
  }
});
