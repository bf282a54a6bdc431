// Records what an evaluation depends on, so that its answer can be used again.

import childProcess from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import { Session } from "node:inspector";
import Module, { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Data, fields } from "./plain.ts";

type Callable = (...args: unknown[]) => unknown;

const read = new Set<string>();
const probed = new Set<string>();
const variables = new Set<string>();
let repeatable = true;
let listens = false;

// Anything else that a config takes from the environment might be a secret, and might be in the answer.
const publicName = /^(PATH|HOME|USERPROFILE|PWD|TMPDIR|TEMP|TERM|LANG|CHROME_BIN|npm_lifecycle_event)$/i;
const publicValue = /^(true|false|\d|development|production|test|)$/;

export function trace(): () => Data {
  traceFiles();
  traceEnvironment();
  before(childProcess, /^(exec|spawn|fork)/, doubt);
  before(net.Socket.prototype, /^connect$/, doubt);
  before(net.Server.prototype, /^listen$/, () => (listens = true));
  before(Math, /^random$/, doubtIfAsked);
  before(crypto, /^random/, doubtIfAsked);
  before(Object.getPrototypeOf(crypto.webcrypto) as object, /^(randomUUID|getRandomValues)$/, doubtIfAsked);
  before(Object.getPrototypeOf(performance) as object, /^now$/, doubtIfAsked);
  before(process, /^(hrtime|uptime)$/, doubtIfAsked);
  before(Date, /^now$/, doubtIfAsked);
  before(globalThis, /^Date$/, (args) => args.length === 0 && doubtIfAsked());
  syncBuiltinESMExports();
  return () => ({
    repeatable: repeatable && !listens,
    listens,
    read: [...new Set([...read, ...loadedFiles()])],
    probed: [...probed],
    variables: [...variables],
  });
}

function doubt() {
  repeatable = false;
}

function doubtIfAsked() {
  if (repeatable && askedByConfig()) doubt();
}

/** Tells a call made for the config from one that Node makes, or that a library makes while it loads. */
function askedByConfig(): boolean {
  const saved = { prepareStackTrace: Reflect.get(Error, "prepareStackTrace") as unknown, stackTraceLimit: Error.stackTraceLimit };
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 50 });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, saved);
  const callers = sites.map((site) => site.getFileName() ?? "").filter((file) => file !== "" && file !== __filename);
  if (callers[0]?.startsWith("node:")) return false;
  const origin = callers.find((file) => (file.startsWith("node:") ? file.includes("/modules/") : !file.includes("node_modules")));
  return !origin?.startsWith("node:");
}

/** Calls `note` ahead of each call of the owner's functions whose names match. */
function before(owner: object, names: RegExp, note: (args: unknown[]) => unknown) {
  for (const name of Object.getOwnPropertyNames(owner).filter((name) => names.test(name))) {
    const original = (owner as Data)[name];
    if (typeof original !== "function") continue;
    const value = new Proxy(original as Callable, {
      apply: (target, self, args: unknown[]) => (note(args), Reflect.apply(target, self, args)),
      construct: (target, args: unknown[], as) => (note(args), Reflect.construct(target, args, as) as object),
    });
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
  }
}

function traceFiles() {
  const into = (paths: Set<string>) => (args: unknown[]) => {
    const [file, options] = args;
    if (typeof file === "number") return;
    const name = path.resolve(file instanceof URL ? fileURLToPath(file) : String(file));
    paths.add(name);
    if (fields(options).recursive || (paths === read && path.basename(name).startsWith(".env"))) doubt();
  };
  for (const api of [fs, fs.promises]) {
    before(api, /^(readFile|readdir|opendir|open|createReadStream)(Sync)?$/, into(read));
    before(api, /^(l?stat|exists|access|realpath|readlink)(Sync)?$/, into(probed));
    // What a config writes would not be written again.
    before(api, /^(writeFile|appendFile|createWriteStream|mkdir|mkdtemp|copyFile|cp|rename|rm|rmdir|unlink|symlink|glob)(Sync)?$/, doubt);
    before(api, /^open(Sync)?$/, ([, flags]) => typeof flags === "string" && flags !== "r" && doubt());
  }
  // A file that is required if it exists may come to exist.
  before(Module, /^_resolveFilename$/, ([request, parent]) => {
    const from = fields(parent).filename;
    if (typeof request !== "string" || typeof from !== "string" || from.includes("node_modules")) return;
    if (!request.startsWith(".") && !path.isAbsolute(request)) return;
    for (const extension of ["", ".js", ".json"]) probed.add(path.resolve(path.dirname(from), request + extension));
  });
}

function traceEnvironment() {
  const note = (env: NodeJS.ProcessEnv, name: string | symbol) => {
    if (typeof name !== "string") return;
    variables.add(name);
    if (Object.hasOwn(env, name) && !publicName.test(name) && !publicValue.test(env[name] ?? "")) doubtIfAsked();
  };
  process.env = new Proxy(process.env, {
    get: (env, name) => (note(env, name), Reflect.get(env, name) as unknown),
    has: (env, name) => (note(env, name), Reflect.has(env, name)),
    set: (env, name, value) => Reflect.set(env, name, value),
    ownKeys: (env) => (doubtIfAsked(), Reflect.ownKeys(env)),
    getOwnPropertyDescriptor(env, name) {
      if (askedByConfig()) note(env, name);
      return Reflect.getOwnPropertyDescriptor(env, name);
    },
  });
}

/** Only the debugger lists ES modules in every version of Node. */
function loadedFiles(): string[] {
  const files = Object.keys(require.cache);
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params }) => {
    if (params.isModule && params.url.startsWith("file:")) files.push(fileURLToPath(params.url));
  });
  session.post("Debugger.enable");
  session.disconnect();
  return files.filter((file) => file !== __filename);
}
