// A virtual screen for the windows that the server opens, with a real pointer.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";

const exec = promisify(execFile);

export async function startScreen() {
  const child = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(child.stdout, "data");
  const env = { DISPLAY: `:${String(number).trim()}` };
  const xdotool = (...args) => exec("xdotool", args, { env: { ...process.env, ...env } });

  return {
    env,

    /** Clicks in the middle. A page takes no input until it is drawn, so the pointer stirs until the page takes this title. */
    async click(title) {
      const deadline = Date.now() + 60_000;
      for (let stir = 0; Date.now() < deadline; stir = 1 - stir) {
        await xdotool("mousemove", "600", String(500 + stir));
        if (await xdotool("search", "--name", `^${title}`).catch(() => false)) return xdotool("click", "1");
      }
      throw new Error(`no window took the title ${title}`);
    },

    async stop() {
      child.kill();
      await once(child, "exit");
    },
  };
}
