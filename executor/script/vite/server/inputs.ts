// Records what Vite and its plug-ins depend on, so that the host knows for how long an answer holds.

import { AsyncLocalStorage } from "node:async_hooks";
import childProcess from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import { Session } from "node:inspector";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** What was used for one answer. */
export class Use {
  read = new Set<string>();
  watched = new Set<string>();
  /** Files that are known to be read afresh each time: the module's own, and those that a stylesheet declares. */
  fresh = new Set<string>();
  isStyle = false;
  /** Whether a plug-in of the user's has given anything. */
  touched = false;
}

const uses = new AsyncLocalStorage<Use | "untraced">();
const common = new Set<string>();
const variables = new Set<string>();
const starting = new Use();
let repeatable = true;

/** Compilers, which read the clock only to time themselves, and make up only names that stay inside them. */
const compiler =
  /node_modules[\\/](vite|vitest|rolldown|rollup|esbuild|vue|svelte|vitefu|sass|sass-embedded|less|stylus|postcss|tailwindcss|autoprefixer|browserslist|typescript|lightningcss|debug|obug|jiti|nanoid|lru-cache|enhanced-resolve|playwright|playwright-core|babel-plugin-react-compiler|@(vitejs|vitest|vue|sveltejs|babel|rolldown|tailwindcss))[\\/]/;
const viteItself = /node_modules[\\/]vite[\\/]/;

export function currentUse(): Use | undefined {
  const use = uses.getStore() ?? starting;
  return use === "untraced" ? undefined : use;
}

/** Runs code that has no part in any module. */
export function untraced<T>(run: () => T): T {
  return uses.run("untraced", run);
}

export function traced<T>(use: Use, run: () => T): T {
  return uses.run(use, run);
}

export function doubt(): void {
  if (currentUse()) repeatable = false;
}

/** A plug-in may remember whatever it has read, so from then on each answer depends on that. */
export function inputsOf(use: Use): object {
  for (const file of [...starting.read, ...starting.watched]) remember(file);
  for (const file of use.read) if (!use.fresh.has(file)) remember(file);
  starting.read.clear();
  return { inputs: [...use.watched], common: [...common], variables: [...variables], repeatable };
}

/** A manifest stands for its installed package. What tools keep beside the packages is their own. */
export function remember(file: string): void {
  const installed = /^(.*[\\/]node_modules)[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file);
  if (!installed) {
    if (!/\.timestamp-\d+|^\/(proc|sys|dev)\/|[\\/]node_modules$/.test(file)) common.add(path.normalize(file));
  } else if (installed[1] && installed[2] && !installed[2].startsWith(".")) {
    common.add(path.join(installed[1], installed[2], "package.json"));
  }
}

/** Only the debugger lists ES modules in every version of Node. */
export function rememberModules(): void {
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (params.url.startsWith("file:") && params.url !== import.meta.url) remember(fileURLToPath(params.url));
  });
  session.post("Debugger.enable");
  session.disconnect();
}

export function trace(): void {
  for (const api of [fs, fs.promises]) {
    spy(api, /^(readFile|readdir|opendir|open|createReadStream)(Sync)?$/, (file, options) => noteFile(file, options, false));
    spy(api, /^(l?stat|exists|access)(Sync)?$/, (file) => noteFile(file, undefined, true));
    spy(api, /^(glob|writeFile|appendFile|createWriteStream|copyFile|cp|rename)(Sync)?$/, doubtUnlessCompiler);
  }
  spy(childProcess, /^(exec|spawn|fork)/, doubtUnlessCompiler);
  spy(net.Socket.prototype, /^connect$/, doubt);
  spy(globalThis, /^fetch$/, doubt);
  spy(globalThis, /^Date$/, (...args) => args.length === 0 && doubtUnlessCompiler());
  const chance: [object, RegExp][] = [
    [Date, /^now$/],
    [Math, /^random$/],
    [crypto, /^random/],
    [process, /^uptime$/],
    [Object.getPrototypeOf(crypto.webcrypto) as object, /^(randomUUID|getRandomValues)$/],
    [Object.getPrototypeOf(performance) as object, /^now$/],
  ];
  for (const [owner, names] of chance) spy(owner, names, doubtUnlessCompiler);
  const note = (name: string | symbol) => typeof name === "string" && currentUse() && variables.add(name);
  process.env = new Proxy(process.env, {
    get: (env, name) => (note(name), Reflect.get(env, name) as unknown),
    has: (env, name) => (note(name), Reflect.has(env, name)),
    set: (env, name, value) => Reflect.set(env, name, value),
    ownKeys: (env) => (doubtUnlessCompiler(), Reflect.ownKeys(env)),
  });
  syncBuiltinESMExports();
}

function noteFile(given: unknown, options: unknown, probes: boolean) {
  const use = currentUse();
  if (!use || typeof given === "number") return;
  const file = path.resolve(given instanceof URL ? fileURLToPath(given) : String(given));
  if ((options as { recursive?: boolean } | undefined)?.recursive) doubtUnlessCompiler();
  // Vite declares what it reads for a module. Where a probe finds a folder, its content does not matter.
  if (use !== starting && viteItself.test(caller())) return;
  if (!probes || !untraced(() => isFolder(file))) use.read.add(file);
}

function isFolder(file: string): boolean {
  return fs.existsSync(file) && fs.statSync(file).isDirectory();
}

function doubtUnlessCompiler() {
  if (!repeatable || !currentUse()) return;
  const file = caller();
  if (file !== "" && !file.startsWith("node:") && !compiler.test(file)) doubt();
}

/** Returns the file whose code has made the call that is being noted. */
function caller(): string {
  const saved = { prepareStackTrace: Reflect.get(Error, "prepareStackTrace") as unknown, stackTraceLimit: Error.stackTraceLimit };
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 8 });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, saved);
  return sites.map((site) => site.getFileName() ?? "").find((file) => file !== "" && file !== import.meta.url) ?? "";
}

function spy(owner: object, names: RegExp, note: (...args: unknown[]) => unknown) {
  for (const name of Object.getOwnPropertyNames(owner).filter((own) => names.test(own))) {
    const watch: ProxyHandler<() => unknown> = {
      apply: (original, self, args: unknown[]) => (note(...args), Reflect.apply(original, self, args) as unknown),
      construct: (original, args: unknown[], as) => (note(...args), Reflect.construct(original, args, as) as object),
    };
    Object.defineProperty(owner, name, { value: new Proxy(Reflect.get(owner, name) as () => unknown, watch), writable: true, configurable: true });
  }
}
