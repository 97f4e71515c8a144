import tests from "../playwright.config.js";

export default { ...tests, testMatch: "speed.js", outputDir: "../test-results", timeout: 300_000 };
