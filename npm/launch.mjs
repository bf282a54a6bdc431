#!/usr/bin/env node
// Runs the binary from this platform's package, and ends as it does.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";

const binaryPackage = `footlight-${process.platform}-${process.arch}`;
const windows = process.platform === "win32";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`footlight: ${message}`);
  process.exit(2);
}

function binary() {
  try {
    return createRequire(import.meta.url).resolve(`${binaryPackage}/footlight${windows ? ".exe" : ""}`);
  } catch {
    fail(`the package ${binaryPackage} is not installed; add its tarball with \`npm install --save-optional PATH\``);
  }
}

// The listeners come first, so that no signal can end this process and leave the other. On Windows the console
// tells both, and kill would end the binary before it has cleaned up.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => windows || child.kill(signal));
}

const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
