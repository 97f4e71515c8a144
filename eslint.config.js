import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["static/lib", "e2e/test-results", "e2e/playwright-report"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "prefer-const": "error" } },
  { files: ["static/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["static/service_worker.js"], languageOptions: { globals: globals.serviceworker } },
  {
    files: ["static/src/*.js", "e2e/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    // Playwright reads a fixture's needs from its first parameter, which may be {}.
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
];
