#!/usr/bin/env node
// Runs the binary from this platform's package, and ends as it does.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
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

/** @param {string} folder */
function versionOf(folder) {
  try {
    return String(require(`${folder}/package.json`).version);
  } catch {
    return undefined;
  }
}

const version = versionOf(".");
if (versionOf(binaryPackage) !== version) {
  fail(`${binaryPackage} ${version} is not installed; add it with \`npm install --save-optional PATH/${binaryPackage}-${version}.tgz\``);
}

// The listeners come first, so that no signal can end this process and leave the other. On Windows the console
// tells both, and kill would end the binary before it has cleaned up.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => windows || child.kill(signal));
}

const child = spawn(require.resolve(`${binaryPackage}/footlight${windows ? ".exe" : ""}`), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
