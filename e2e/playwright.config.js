import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { defineConfig } from "@playwright/test";

// The same places that scripts/install.sh looks in. The headless shell draws no window around each page,
// so a new profile costs a fifth of the CPU.
function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = process.env.CHROMIUM ? [process.env.CHROMIUM] : ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
  const found = [
    ...names.flatMap((name) => folders.map((folder) => resolve(folder, name))),
    ...["Google Chrome", "Chromium"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ].find((path) => existsSync(path));
  if (!found) throw new Error("No Chromium found: put one on PATH, or set CHROMIUM to its path.");
  return found;
}

export default defineConfig({
  outputDir: "test-results",
  // Each worker has a demo of its own, so a vendor still has one device at a time.
  workers: 2,
  forbidOnly: true,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: {
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic", "--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"] },
  },
});
