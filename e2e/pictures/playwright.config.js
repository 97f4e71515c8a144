import tests from "../playwright.config.js";

export default { ...tests, testMatch: "readme.js", outputDir: "../test-results", timeout: 300_000 };
