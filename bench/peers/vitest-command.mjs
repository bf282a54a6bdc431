import config from "./base.mjs";

config.test.browser.commands = { next: (_context, { n }) => [n + 1] };
config.test.testTimeout = 120_000;
export default config;
