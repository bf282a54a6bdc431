import { availableParallelism } from "node:os";
import { esbuildPlugin } from "@web/dev-server-esbuild";
import { chromeLauncher } from "@web/test-runner";

export default {
  files: "test/*.test.ts",
  nodeResolve: true,
  plugins: [esbuildPlugin({ ts: true })],
  hostname: "127.0.0.1",
  // The default leaves half of the cores idle.
  concurrency: availableParallelism(),
  browsers: [
    chromeLauncher({
      launchOptions: { executablePath: process.env.CHROME_BIN, headless: "shell", pipe: true, args: ["--no-sandbox"] },
    }),
  ],
};
