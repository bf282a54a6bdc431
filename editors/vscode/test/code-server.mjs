// Real VS Code, as code-server, with the packaged extension installed and nothing shared with the user's own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

const exec = promisify(execFile);
const vsix = path.join(import.meta.dirname, "../../../dist/footlight.vsix");

/** Starts code-server with its state in `home`. With `trust`, it asks before trusting a folder, as VS Code does. */
export async function startCodeServer(home, { settings, trust, screen }) {
  const prefix = process.env.CODE_SERVER_PREFIX;
  if (!prefix) throw new Error("CODE_SERVER_PREFIX is not set: run these tests with `make test-vscode`");

  await mkdir(path.join(home, "User"), { recursive: true });
  await writeFile(path.join(home, "User/settings.json"), JSON.stringify(settings));

  // The entry point is started directly, because the wrapper script would outlive a kill.
  const node = path.join(prefix, "bin/node");
  const common = [
    path.join(prefix, "share/code-server/out/node/entry.js"),
    `--config=${path.join(home, "config.yaml")}`,
    `--user-data-dir=${home}`,
    `--extensions-dir=${path.join(home, "extensions")}`,
  ];
  // Footlight's history stays in `home`; Go's build cache is worth sharing.
  const GOCACHE = (await exec("go", ["env", "GOCACHE"])).stdout.trim();
  const env = { ...process.env, ...screen?.env, EXTENSIONS_GALLERY: "{}", XDG_CACHE_HOME: path.join(home, "cache"), GOCACHE };
  // A user's editor is not CI, where Footlight writes no baselines.
  delete env.CI;
  // As if started from a terminal: otherwise a login shell's PATH replaces the one that has the toolchains.
  env.VSCODE_CLI = "1";
  await exec(node, [...common, "--install-extension", vsix], { env });

  const disabled = ["telemetry", "update-check", "getting-started-override", "proxy"];
  if (!trust) disabled.push("workspace-trust");
  const child = spawn(
    node,
    [...common, "--auth=none", "--bind-addr=127.0.0.1:0", ...disabled.map((feature) => `--disable-${feature}`)],
    { env, detached: true, stdio: ["ignore", "pipe", "inherit"] },
  );
  const exited = once(child, "exit");

  return {
    url: await listeningAddress(child.stdout),

    /** The process id of the `footlight lsp` that this code-server started. */
    async languageServerPid() {
      const { stdout } = await exec("ps", ["-A", "-o", "pid=,pgid=,args="]);
      const line = stdout.match(new RegExp(`^ *(\\d+) +${child.pid} .*footlight lsp$`, "m"));
      if (!line) throw new Error("the language server is not running");
      return Number(line[1]);
    },

    async stop() {
      process.kill(-child.pid, "SIGTERM");
      await exited;
    },
  };
}

async function listeningAddress(log) {
  for await (const line of createInterface({ input: log })) {
    const address = line.match(/HTTP server listening on (\S+)/);
    if (address) {
      setImmediate(() => log.resume());
      return address[1];
    }
  }
  throw new Error("code-server ended before it listened");
}
