// Helps with the forms that take passwords and codes.

for (const box of document.querySelectorAll("input[data-reveals]")) {
  const field = document.getElementById(box.getAttribute("data-reveals") ?? "");
  if (box instanceof HTMLInputElement && field instanceof HTMLInputElement) {
    box.addEventListener("change", () => (field.type = box.checked ? "text" : "password"));
  }
}

// A second tap would be refused, and its refusal shown instead of the first one's answer.
for (const form of document.querySelectorAll("form[data-once]")) {
  let sentAt = -Infinity;
  const patience = 10_000;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < patience) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

/** Sends the code that a QR put in the address, and keeps it out of the history. */
function takeCodeFromAddress() {
  const field = document.querySelector("[data-from-address]");
  if (field instanceof HTMLInputElement && location.hash.length > 1) {
    field.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname);
    field.form?.requestSubmit();
  }
}

addEventListener("hashchange", takeCodeFromAddress);
takeCodeFromAddress();
