// Gives a Karma config the object that Karma would, and runs the framework plug-ins that it names.

import { EventEmitter } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { babel } from "./babel.ts";
import { type Data, fields, list, pick } from "./plain.ts";
import { rollupPlugins } from "./rollup.ts";
import { webpack } from "./webpack.ts";

type Factory = ((...services: unknown[]) => unknown) & { $inject?: string[] };

const settings = `basePath frameworks files exclude urlRoot port hostname protocol proxies customHeaders client browsers
  customContextFile customClientContextFile middleware beforeMiddleware upstreamProxy proxyReq proxyRes failOnSkippedTests
  html2JsPreprocessor jsonFixturesPreprocessor karmaTypescriptConfig`.split(/\s+/);

export async function karma(configure: unknown, file: string, replaced: string[]): Promise<Data> {
  if (typeof configure !== "function") throw new Error("a Karma config must export a function");
  const config = defaults();
  await (configure as (config: Data) => unknown)(config);
  const base = path.resolve(path.dirname(file), config.basePath as string);
  config.basePath = base;
  config.files = list(config.files).map(toPattern);
  const plugins = await runFrameworks(config, file, replaced);

  const preprocessors = Object.entries(fields(config.preprocessors)).map(([pattern, names]) => ({ pattern, names: list(names) }));
  const uses = (name: string) => preprocessors.some(({ names }) => names.includes(name));
  const rollup = fields(config.rollupPreprocessor);
  return {
    ...pick(config, ...settings),
    ...plugins,
    preprocessors,
    launchers: Object.fromEntries(Object.entries(fields(config.customLaunchers)).map(([name, own]) => [name, pick(own, "base", "flags")])),
    webpack: uses("webpack") ? await webpack(config.webpack) : undefined,
    rollup: uses("rollup") ? { external: rollup.external, globals: fields(rollup.output).globals, plugins: await rollupPlugins(rollup.plugins) } : undefined,
    browserify: uses("browserify") ? await browserify(fields(config.browserify)) : undefined,
    esbuild: uses("esbuild") ? { ...fields(config.esbuild), plugins: list(fields(config.esbuild).plugins).map((own) => fields(own).name) } : undefined,
    babel: uses("babel") ? await babel(fields(config.babelPreprocessor).options) : undefined,
  };
}

function defaults(): Data {
  const config: Data = {
    ...{ LOG_DISABLE: "OFF", LOG_ERROR: "ERROR", LOG_WARN: "WARN", LOG_INFO: "INFO", LOG_DEBUG: "DEBUG" },
    ...{ basePath: "", urlRoot: "/", protocol: "http:", hostname: "localhost", port: 9876, singleRun: false, autoWatch: true },
    ...{ frameworks: [], files: [], exclude: [], browsers: [], reporters: ["progress"], plugins: ["karma-*"] },
    ...{ proxies: {}, preprocessors: {}, client: { args: [], useIframe: true, captureConsole: true, clearContext: true } },
    set: (more: unknown) => merge(config, fields(more)),
  };
  return config;
}

/** Karma merges plain objects, and replaces all else. */
function merge(into: Data, from: Data) {
  for (const [key, value] of Object.entries(from)) {
    if (into[key]?.constructor === Object && value?.constructor === Object) merge(fields(into[key]), fields(value));
    else if (value !== undefined) into[key] = value;
  }
}

function toPattern(file: unknown): Data {
  return typeof file === "string" ? { pattern: file } : fields(file);
}

async function runFrameworks(config: Data, file: string, replaced: string[]): Promise<Data> {
  const refused: string[] = [];
  const listeners: string[] = [];
  const standIns = new Set<unknown>();
  for (const name of list(config.frameworks) as string[]) {
    if (replaced.includes(name)) {
      // Some plug-ins look for the adapter among the files, to put their own after it.
      const adapter = { pattern: `/node_modules/karma-${name}/lib/adapter.js` };
      standIns.add(adapter);
      (config.files as unknown[]).unshift(adapter);
      continue;
    }
    const factory = findFactory(name, config, file);
    const emitter = new EventEmitter();
    const log = new Proxy({}, { get: () => () => undefined });
    const services: Data = { config, emitter, logger: { create: () => log } };
    const wanted = factory.$inject ?? parameters(factory);
    if (wanted.every((service) => (service.split(".")[0] ?? "") in services)) {
      await factory.apply({}, wanted.map((service) => service.split(".").reduce<unknown>((owner, key) => fields(owner)[key], services)));
    } else {
      refused.push(name);
    }
    if (emitter.eventNames().length > 0) listeners.push(name);
  }
  const files = list(config.files).filter((own) => !standIns.has(own));
  return { files: files.map(toPattern), refused, listeners };
}

/** A factory's services are named by its parameters, or by a comment before each. */
function parameters(factory: Factory): string[] {
  const text = /\(([^)]*)\)/.exec(factory.toString())?.[1] ?? "";
  return text.split(",").flatMap((parameter) => /[\w$.]+/.exec(parameter) ?? []);
}

/** Loads plug-ins, the likeliest first, only until one has the framework. */
function findFactory(name: string, config: Data, file: string): Factory {
  const load = createRequire(file);
  const installed = (pattern: string) =>
    (load.resolve.paths("karma") ?? []).flatMap((folder) => {
      const scope = path.dirname(pattern);
      const names = fs.existsSync(path.join(folder, scope)) ? fs.readdirSync(path.join(folder, scope)) : [];
      return names.map((own) => path.posix.join(scope, own)).filter((own) => own.startsWith(pattern.split("*")[0] ?? "") && own !== "karma-cli");
    });
  const rank = (plugin: unknown) => (typeof plugin !== "string" ? 0 : plugin === `karma-${name}` ? 1 : plugin.includes(name) ? 2 : 3);
  const plugins = list(config.plugins).flatMap((plugin) => (typeof plugin === "string" && plugin.includes("*") ? installed(plugin) : [plugin]));
  const failures: string[] = [];
  for (const plugin of plugins.sort((a, b) => rank(a) - rank(b))) {
    try {
      const [, factory] = list(fields(typeof plugin === "string" ? load(plugin) : plugin)[`framework:${name}`]);
      if (typeof factory === "function") return factory as Factory;
    } catch (error) {
      failures.push(`; ${String(plugin)} did not load (${String(error).split("\n")[0]})`);
    }
  }
  throw new Error(`no plug-in provides the framework "${name}": install karma-${name}${failures.join("")}`);
}

async function browserify(options: Data): Promise<Data> {
  const manifest = fs.existsSync("package.json") ? fields(module.require(path.resolve("package.json"))) : {};
  const steps = [options.transform, options.plugin, fields(manifest.browserify).transform].flatMap(list).map(list);
  return {
    ...pick(options, "extensions", "paths", "configure", "require"),
    steps: await Promise.all(
      steps.map(async ([name, own]) => ({
        name: typeof name === "string" ? name : "an inline transform",
        babel: name === "babelify" ? await babel(own) : undefined,
      })),
    ),
  };
}
