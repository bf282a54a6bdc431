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
const prefixes = new Set<string>();
let repeatable = true;
let listens = false;
let toolchain: RegExp | undefined;
let listingTests = false;

/** The environment as it was before the config ran, and as it is. Reading them leaves no trace. */
export const environment = { ...process.env };
const current = process.env;

// Anything else that a config takes from the environment might be a secret, and might be in the answer.
const publicName = /^(PATH|HOME|USERPROFILE|PWD|TMPDIR|TEMP|TERM|LANG|CHROME_BIN|npm_lifecycle_event)$/i;
const publicValue = /^(true|false|\d|development|production|test|)$/;

/**
 * `loader` matches the files of a tool that loads the config. What it does by itself, such as starting a bundler or
 * timing its work, has no part in the answer. Whoever names one also says what the bundler has read, by `dependOn`.
 */
export function trace(scratch: string, loader?: RegExp): () => Data {
  toolchain = loader;
  const temporary = [scratch, fs.realpathSync(scratch)];
  const lasting = (files: Iterable<string>) => [...files].filter((file) => !temporary.some((dir) => file.startsWith(dir)));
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
    read: lasting(new Set([...read, ...loadedFiles()])),
    probed: lasting(probed),
    prefixes: [...prefixes],
    variables: [...variables],
  });
}

export function dependOn(inputs: { read?: string[]; probed?: string[]; prefixes?: string[] }) {
  for (const file of inputs.read ?? []) read.add(path.resolve(file));
  for (const file of inputs.probed ?? []) probed.add(path.resolve(file));
  for (const prefix of inputs.prefixes ?? []) prefixes.add(prefix);
}

/** Returns the variables that have been set since the start. */
export function assigned(): Data {
  return Object.fromEntries(Object.entries(current).filter(([name, value]) => environment[name] !== value));
}

function doubt() {
  if (repeatable && !byToolchain(callSites())) repeatable = false;
}

function doubtIfAsked() {
  if (repeatable && askedByConfig()) doubt();
}

function callSites(): { file: string; name: string | null }[] {
  const saved = { prepareStackTrace: Reflect.get(Error, "prepareStackTrace") as unknown, stackTraceLimit: Error.stackTraceLimit };
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 50 });
  const sites = new Error().stack as unknown as NodeJS.CallSite[];
  Object.assign(Error, saved);
  return sites
    .map((site) => ({ file: site.getFileName() ?? "", name: site.getFunctionName() }))
    .filter(({ file }) => file !== "" && file !== __filename);
}

function byToolchain(sites: { file: string }[]): boolean {
  return toolchain !== undefined && sites.every(({ file }) => file.startsWith("node:") || toolchain?.test(file));
}

/** Tells a call made for the config from one that Node makes, or that a library makes while it loads. */
function askedByConfig(): boolean {
  const sites = callSites();
  const callers = sites.map(({ file }) => file);
  if (callers[0]?.startsWith("node:") || byToolchain(sites)) return false;
  const origin = callers.find((file) => (file.startsWith("node:") ? file.includes("/modules/") : !file.includes("node_modules")));
  return !origin?.startsWith("node:");
}

/** Vitest 5 ends by listing the test files. They are no part of the answer: Go lists them for each run. */
function listsTests(): boolean {
  if (!toolchain) return false;
  const sites = callSites();
  listingTests ||= sites.some(({ name }) => name === "globProjectFiles");
  return listingTests && byToolchain(sites);
}

/** Variables by which a tool only decides how to print. They differ between an editor, a shell and an npm script. */
const ofTerminal = /^(PATH|SHELL|EDITOR|TERM|TERM_PROGRAM|npm_config_user_agent|GITHUB_(SHA|STEP_SUMMARY))$/;

/** Node copies the whole environment for a child process, and Vite to pick those with its prefixes. */
function isIncidental(variable: string): boolean {
  if (!toolchain) return false;
  const sites = callSites();
  const copies = sites.some(({ name }) => name === "loadEnv" || name === "normalizeSpawnArguments" || name === "Worker");
  return byToolchain(sites) && (copies || ofTerminal.test(variable));
}

function isSecret(name: string): boolean {
  return Object.hasOwn(current, name) && !publicName.test(name) && !publicValue.test(current[name] ?? "");
}

/** The values of a .env file may take in those of variables. */
function noteExpansions(text: string) {
  for (const [, name = ""] of text.matchAll(/\$\{?(\w+)/g)) {
    variables.add(name);
    if (Object.hasOwn(environment, name) && isSecret(name)) repeatable = false;
  }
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

/** Where a tool looks to tell which kind of Linux it is on. */
const describesSystem = /^\/(proc\/|run\/WSL$|usr\/bin\/ldd$)/;

function traceFiles() {
  const { readFileSync, existsSync } = fs;
  const into = (paths: Set<string>) => (args: unknown[]) => {
    const [file, options] = args;
    if (typeof file === "number" || listsTests()) return;
    const name = path.resolve(file instanceof URL ? fileURLToPath(file) : String(file));
    if (describesSystem.test(name) && byToolchain(callSites())) return;
    const isEnvFile = paths === read && path.basename(name).startsWith(".env");
    const first = !paths.has(name);
    paths.add(name);
    if (fields(options).recursive || isEnvFile) doubt();
    if (isEnvFile && first && repeatable && existsSync(name)) noteExpansions(readFileSync(name, "utf8"));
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
  const note = (name: string | symbol) => {
    if (typeof name !== "string" || isIncidental(name)) return;
    variables.add(name);
    if (isSecret(name)) doubtIfAsked();
  };
  process.env = new Proxy(process.env, {
    get: (env, name) => (note(name), Reflect.get(env, name) as unknown),
    has: (env, name) => (note(name), Reflect.has(env, name)),
    set: (env, name, value) => Reflect.set(env, name, value),
    ownKeys: (env) => (doubtIfAsked(), Reflect.ownKeys(env)),
    getOwnPropertyDescriptor(env, name) {
      if (askedByConfig()) note(name);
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
