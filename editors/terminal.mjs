import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
// Long enough for a first build of Go's standard library for wasm.
const patience = 60_000;

/**
 * Starts a terminal editor in a tmux server of its own, on a copy of testdata/shop, for the length of test `t`.
 * `config` maps paths in the editor's new config folder to the files or folders that go there.
 */
export function openTerminal(t, command, config) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "footlight-editor-")));
  const workspace = join(home, "my shop");
  cpSync(join(root, "editors/testdata/shop"), workspace, { recursive: true });
  symlinkSync(join(root, "node_modules"), join(workspace, "node_modules"));
  for (const [path, source] of Object.entries(config)) cpSync(source, join(home, "config", path), { recursive: true });

  const env = {
    ...process.env,
    // Go keeps the settings and the build cache that it has outside the new folders.
    ...JSON.parse(execFileSync("go", ["env", "-json", "GOENV", "GOCACHE"])),
    PATH: join(root, "bin") + delimiter + process.env.PATH,
    // A user's editor is not CI, where Footlight keeps no changes.
    CI: "",
    LC_ALL: "C.UTF-8",
    XDG_CONFIG_HOME: join(home, "config"),
    XDG_DATA_HOME: join(home, "data"),
    XDG_STATE_HOME: join(home, "state"),
    XDG_CACHE_HOME: join(home, "cache"),
  };
  const tmux = (...args) => execFileSync("tmux", ["-S", join(home, "tmux"), "-f", "/dev/null", ...args], { env, encoding: "utf8" });
  const server = Number(tmux("new-session", "-d", "-P", "-F", "#{pid}", "-x", "160", "-y", "45", "-c", workspace, "--", ...command));

  t.after(async () => {
    try {
      // The language server writes to the cache until the editor has stopped it.
      tmux("send-keys", ":qa!", "Enter");
      await until(() => !isAlive(server), () => "The editor did not quit");
    } finally {
      if (isAlive(server)) process.kill(server);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    }
  });

  return {
    workspace,
    /** Sends tmux's names of keys, or text. */
    keys: (...keys) => void tmux("send-keys", ...keys),
    command: (line) => void tmux("send-keys", `:${line}`, "Enter"),
    /** Waits for the screen to match all of the patterns at once. */
    async sees(...patterns) {
      let text;
      await until(
        () => {
          text = tmux("capture-pane", "-p");
          return patterns.every((pattern) => pattern.test(text));
        },
        () => `The screen never matched ${patterns.join(" and ")}:\n${text}`,
      );
    },
  };
}

export async function until(condition, explain) {
  const deadline = Date.now() + patience;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(explain());
    await setTimeout(50);
  }
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
