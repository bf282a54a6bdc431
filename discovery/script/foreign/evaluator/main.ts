// Evaluates one config and writes what it says as plain data. Go decides what that means.
// The answer goes to a file, so nothing that the config prints can mix with it.

import fs from "node:fs";
import { karma } from "./karma.ts";
import { load, useCompiled } from "./modules.ts";
import { type Data, fields, list, pick, toJSON } from "./plain.ts";
import { rollupPlugins, spyOnRollupPlugins } from "./rollup.ts";
import { trace } from "./trace.ts";

interface Request {
  runner: "karma" | "web-test-runner" | "jasmine-browser";
  config: string;
  answer: string;
  /** JavaScript for the TypeScript files that the config may load, by path. */
  compiled: Record<string, string>;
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
  const exported = await load(request.config);
  switch (request.runner) {
    case "karma":
      return karma(exported, request.config, request.replaced);
    case "web-test-runner":
      return webTestRunner(fields(exported), request.frameworkURL);
    case "jasmine-browser":
      // The browser's section may hold a grid's credentials, and reporters are not data.
      return { ...fields(exported), browser: undefined, reporters: undefined };
  }
}

async function main() {
  const { readFileSync, writeFileSync } = fs;
  const request = JSON.parse(readFileSync(0, "utf8")) as Request;
  useCompiled(request.compiled);
  spyOnRollupPlugins(request.config);
  const finish = trace();
  let answer;
  try {
    answer = toJSON({ settings: await settings(request), trace: finish() });
  } catch (error) {
    answer = toJSON({ error: error instanceof Error ? (error.stack ?? error.message) : String(error) });
  }
  writeFileSync(request.answer, answer);
  // The config may have left timers or servers running.
  process.exit(0);
}

void main();
