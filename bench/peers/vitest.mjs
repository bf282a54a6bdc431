import { availableParallelism } from "node:os";
import { playwright } from "@vitest/browser-playwright";

export default {
  // Each workload has its own cache. Vite does less work on files under a folder of this name.
  cacheDir: ".vite/node_modules",
  test: {
    include: ["test/*.test.ts"],
    globals: true,
    reporters: ["dot"],
    // The default leaves a core idle.
    maxWorkers: availableParallelism(),
    browser: {
      enabled: true,
      headless: true,
      provider: playwright({ launchOptions: { executablePath: process.env.CHROME_BIN } }),
      instances: [{ browser: "chromium" }],
    },
  },
};
