// Lists the presets and plug-ins that Babel would apply, without loading Babel.

import fs from "node:fs";
import path from "node:path";
import { runInNewContext } from "node:vm";
import { load } from "./modules.ts";
import { type Data, fields, list, pick } from "./plain.ts";

const extensions = [".json", ".js", ".cjs", ".mjs"];

export async function babel(inline: unknown): Promise<Data> {
  const options = fields(inline);
  const files = [
    ...(options.configFile === false ? [] : typeof options.configFile === "string" ? [options.configFile] : extensions.map((own) => `babel.config${own}`)),
    ...(options.babelrc === false ? [] : ["package.json", ".babelrc", ...extensions.map((own) => `.babelrc${own}`)]),
  ];
  const found = await Promise.all(files.filter((file) => fs.existsSync(file)).map((file) => readConfig(path.resolve(file))));
  const all = await layers([...found, options]);
  return { presets: all.flatMap((own) => list(own.presets)).map(item), plugins: all.flatMap((own) => list(own.plugins)).map(item) };
}

function environment(): string {
  return process.env.BABEL_ENV ?? process.env.NODE_ENV ?? "development";
}

async function layers(configs: unknown[]): Promise<Data[]> {
  const all: Data[] = [];
  for (const config of configs.filter(Boolean).map(fields)) {
    const parent = typeof config.extends === "string" && (await readConfig(path.resolve(config.extends)));
    all.push(...(await layers([parent])), config, ...(await layers([fields(config.env)[environment()], ...list(config.overrides)])));
  }
  return all;
}

async function readConfig(file: string): Promise<unknown> {
  if (!/\.[cm]?js$/.test(file)) {
    // Babel's JSON is JSON5, which is a JavaScript expression.
    const json: unknown = runInNewContext(`(${fs.readFileSync(file, "utf8")}\n)`);
    return path.basename(file) === "package.json" ? fields(json).babel : json;
  }
  const config = await load(file);
  const nothing = () => undefined;
  const api = {
    version: "7.0.0",
    assertVersion: nothing,
    caller: (ask: (caller: Data) => unknown) => ask({}),
    cache: Object.assign(() => undefined, { forever: nothing, never: nothing, using: nothing, invalidate: nothing }),
    env: (ask?: string | string[] | ((name: string) => unknown)) =>
      ask === undefined ? environment() : typeof ask === "function" ? ask(environment()) : list(ask).includes(environment()),
  };
  return typeof config === "function" ? (config as (api: Data) => unknown)(api) : config;
}

function item(entry: unknown): Data {
  const [target, options] = list(entry);
  const source = (own?: NodeJS.Module) => own?.exports === target || fields(own?.exports).default === target;
  const name = typeof target === "string" ? target : (Object.values(require.cache).find(source)?.filename ?? "(inline)");
  return { name, ...pick(options, "runtime", "pragma", "pragmaFrag", "importSource", "modules") };
}
