// Evaluates one config and writes what it says as plain data. Go decides what that means.

import fs from "node:fs";
import { karma } from "./karma.ts";
import { load, useCompiled } from "./modules.ts";
import { type Data, fields, list, pick, toJSON } from "./plain.ts";
import { rollupPlugins, spyOnRollupPlugins } from "./rollup.ts";
import { trace } from "./trace.ts";
import { viteToolchain } from "./vite.ts";
import { vitest } from "./vitest.ts";

interface Request {
  runner: "karma" | "web-test-runner" | "jasmine-browser" | "vitest";
  config: string;
  /** A folder that is removed afterwards. */
  scratch: string;
  /** What sets the answer off from all that the config prints. */
  mark: string;
  /** JavaScript for the TypeScript files that the config may load, by path. */
  compiled?: Record<string, string>;
  /** Karma frameworks whose plug-ins must not run. */
  replaced: string[];
  /** What stands for the URL of web-test-runner's framework in its page. */
  frameworkURL: string;
}

async function webTestRunner(config: Data, frameworkURL: string): Promise<Data> {
  const group = (own: Data) => {
    const page = own.testRunnerHtml ?? config.testRunnerHtml;
    return {
      ...pick(own, "name", "files"),
      html: typeof page === "function" ? (page as (...args: unknown[]) => unknown)(frameworkURL, config, own) : page,
      browsers: list(own.browsers ?? config.browsers).map((browser) => ({
        name: fields(browser).name,
        args: fields(fields(browser).launchOptions).args,
      })),
    };
  };
  const groups = list(config.groups);
  return {
    ...pick(config, "rootDir", "nodeResolve", "testFramework", "middleware", "mimeTypes", "preserveSymlinks", "http2", "hostname"),
    main: group(config),
    groups: groups.filter((own) => typeof own !== "string").map((own) => group(fields(own))),
    groupFiles: groups.filter((own) => typeof own === "string"),
    plugins: await rollupPlugins(config.plugins),
  };
}

async function settings(request: Request): Promise<Data> {
  switch (request.runner) {
    case "karma":
      return karma(await load(request.config), request.config, request.replaced);
    case "web-test-runner":
      return webTestRunner(fields(await load(request.config)), request.frameworkURL);
    case "jasmine-browser":
      // The browser's section may hold a grid's credentials, and reporters are not data.
      return { ...fields(await load(request.config)), browser: undefined, reporters: undefined };
    case "vitest":
      return vitest(request.config, request.scratch);
  }
}

async function main() {
  const write = process.stdout.write.bind(process.stdout);
  const request = JSON.parse(fs.readFileSync(0, "utf8")) as Request;
  useCompiled(request.compiled ?? {});
  spyOnRollupPlugins(request.config);
  const finish = trace(request.scratch, request.runner === "vitest" ? viteToolchain : undefined);
  let answer;
  try {
    answer = toJSON({ settings: await settings(request), trace: finish() });
  } catch (error) {
    answer = toJSON({ error: error instanceof Error ? (error.stack ?? error.message) : String(error) });
  }
  // The config may have left timers or servers running.
  write(request.mark + answer + request.mark, () => process.exit(0));
}

void main();
