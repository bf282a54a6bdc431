// Keeps Karma and its browser running. For each line of input it runs the tests, then prints "ran" and the counts.
import path from "node:path";
import { createInterface } from "node:readline";
import karma from "karma";

const settings = { singleRun: false, reporters: [], logLevel: karma.constants.LOG_ERROR };
const config = await karma.config.parseConfig(path.resolve("karma.conf.cjs"), settings, {
  promiseConfig: true,
  throwErrors: true,
});
const server = new karma.Server(config);
server.on("run_complete", (_, { success, failed }) => console.log("ran", JSON.stringify({ passed: success, failed })));
const ready = new Promise((resolve) => server.once("browsers_ready", resolve));
await server.start();
await ready;

createInterface({ input: process.stdin })
  .on("line", () => server.get("executor").schedule())
  .on("close", () => server.stop());
