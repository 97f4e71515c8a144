// Reads a barcode with the camera into the product search, where the browser can. No picture leaves the phone.

const Detector = Reflect.get(window, "BarcodeDetector");
const wantedFormats = ["ean_13", "ean_8", "upc_a", "upc_e", "itf", "code_128"];
const pause = 120;

/** @param {string} code */
function searchFor(code) {
  const form = /** @type {HTMLElement} */ (document.querySelector("[role=search]"));
  const everyCategory = form.querySelector("[name=category][value='']");
  if (everyCategory instanceof HTMLInputElement) everyCategory.checked = true;
  const input = /** @type {HTMLInputElement} */ (form.querySelector("[name=q]"));
  input.value = code;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  navigator.vibrate?.(50);
}

let scanning = false;

/** @param {string[]} formats */
async function scan(formats) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("scanner"));
  const video = /** @type {HTMLVideoElement} */ (dialog.querySelector("video"));
  const refusal = /** @type {HTMLElement} */ (dialog.querySelector("[data-no-camera]"));
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } }).catch(() => null);
  video.hidden = !stream;
  refusal.hidden = Boolean(stream);
  if (!stream) return;
  video.srcObject = stream;
  const detector = new Detector({ formats });
  while (dialog.open) {
    const [found] = await detector.detect(video).catch(() => []); // It fails until there is a frame.
    if (found && dialog.open) {
      dialog.close();
      searchFor(found.rawValue);
    } else await new Promise((resume) => setTimeout(resume, pause));
  }
  stream.getTracks().forEach((track) => track.stop());
  video.srcObject = null;
}

async function offer() {
  // A browser may have the class, and no format for it on this system.
  const supported = await Detector.getSupportedFormats();
  const formats = wantedFormats.filter((format) => supported.includes(format));
  document.documentElement.toggleAttribute("data-scans", formats.length > 0);
  document.addEventListener("click", ({ target }) => {
    if (scanning || !(target instanceof Element) || !target.closest(".scans")) return;
    scanning = true;
    void scan(formats).finally(() => (scanning = false));
  });
}

if (Detector && navigator.mediaDevices) void offer();
