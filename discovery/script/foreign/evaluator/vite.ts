// What a resolved Vite config says of modules, and loading one without a trace in the project.

import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import path from "node:path";
import url from "node:url";
import { type Data, fields, list, pick } from "./plain.ts";
import { dependOn, environment } from "./trace.ts";

export interface ViteConfig extends Data {
  root: string;
  configFile?: string;
  configFileDependencies: string[];
  env: Data;
  plugins: ({ name: string } & Data)[];
  environments: { client: { resolve: Data } };
}

/** The packages that Vite and Vitest are made of. */
export const viteToolchain = /node_modules[\\/](@vitest|@rolldown|@voidzero-dev|vite|vitest|esbuild|rolldown|rolldown-vite|rollup|tinyglobby|fdir|std-env|detect-libc)[\\/]/;

/** Vite writes each config that it has bundled into the project, to import it from there. This has it use a folder of ours. */
export function divertBundles(scratch: string) {
  const inTemp = /^(.*)[\\/]\.vite-temp(?:[\\/]|$)/;
  const places = new Map<string, string>();
  const divert = (file: unknown) => {
    if (typeof file !== "string" || !(inTemp.test(file) || /\.timestamp-\d+-\w+\.mjs$/.test(file))) return file;
    const modules = inTemp.exec(file)?.[1] ?? "";
    if (!places.has(modules)) {
      const place = fs.mkdtempSync(path.join(scratch, "config"));
      // The config may import a package by a name that it computes.
      if (modules) fs.symlinkSync(modules, path.join(place, "node_modules"), "junction");
      places.set(modules, place);
    }
    return path.join(places.get(modules) ?? scratch, path.basename(file));
  };
  for (const [owner, name] of [[fs.promises, "mkdir"], [fs.promises, "writeFile"], [fs, "unlink"], [url, "pathToFileURL"]] as const) {
    const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
    Reflect.set(owner, name, (file: unknown, ...rest: unknown[]) => original(divert(file), ...rest));
  }
  syncBuiltinESMExports();
}

const scriptExtensions = [".mjs", ".js", ".mts", ".ts", ".jsx", ".tsx", ".json"];

/** Notes what a native bundler has read for a config, which no hook in Node sees. */
export function dependOnSources(config: ViteConfig) {
  for (const file of config.configFileDependencies) {
    const { dir, name } = path.parse(file);
    // A file of the same name may come to take an import's place.
    dependOn({ read: [file], probed: scriptExtensions.map((extension) => path.join(dir, name + extension)) });
  }
  dependOn({ prefixes: envPrefixes(config) });
}

function envPrefixes(config: ViteConfig): string[] {
  return list(config.envPrefix ?? "VITE_").map(String);
}

/** Leaves out what Vite took from the environment. Go puts that back, so that it is never stored. */
export function storableEnv(env: Data, config: ViteConfig): Data {
  const inherited = (name: string) => environment[name] === env[name] && envPrefixes(config).some((prefix) => name.startsWith(prefix));
  return Object.fromEntries(Object.entries(env).filter(([name]) => !inherited(name)));
}

/** Packages whose plug-ins do only what esbuild does too, unless they are given options. */
const presets = ["@vitejs/plugin-react-swc", "@preact/preset-vite", "vite-tsconfig-paths"];

/** A plug-in keeps its options in a closure, so only the config's text shows that it has none. */
function hasNoOptions(preset: string, sources: string[]): boolean {
  const users = sources.filter((source) => source.includes(preset));
  const imported = new RegExp(`import\\s+(\\w+)\\s+from\\s*["']${preset}["']`);
  const callsPlainly = (source: string) => {
    const name = imported.exec(source)?.[1];
    return name !== undefined && new RegExp(`\\b${name}\\(\\)`).test(source) && !new RegExp(`\\b${name}\\s*\\((?!\\))`).test(source);
  };
  return users.length > 0 && users.every(callsPlainly);
}

function hasStyleOptions({ postcss, modules, transformer }: Data): boolean {
  // Vitest itself sets the first of these.
  const own = Object.keys(fields(modules)).filter((name) => name !== "generateScopedName" || typeof fields(modules)[name] === "string");
  return postcss !== undefined || modules === false || own.length > 0 || transformer === "lightningcss";
}

/** Before Vite 8, the patterns are kept in a closure. */
function hasOwnAssets({ rawAssetsInclude, inlineConfig }: ViteConfig, sources: string[]): boolean {
  if (rawAssetsInclude) return list(rawAssetsInclude).length > 0;
  return fields(inlineConfig).assetsInclude !== undefined || sources.some((source) => source.includes("assetsInclude"));
}

const hooks = ["resolveId", "load", "transform", "applyToEnvironment", "configureServer", "transformIndexHtml"];

/** `builtIn` names the plug-ins that Vite has with no config. */
export function viteSettings(config: ViteConfig, builtIn: Set<string>): Data {
  const sources = config.configFileDependencies.map((file) => fs.readFileSync(file, "utf8"));
  const inlineLimit = fields(config.build).assetsInlineLimit;
  const { alias, ...resolve } = { ...fields(config.resolve), ...config.environments.client.resolve };
  return {
    ...pick(config, "root", "mode", "define", "publicDir", "isProduction"),
    ...pick(resolve, "conditions", "mainFields", "extensions", "dedupe", "preserveSymlinks"),
    ...pick(config.server, "proxy", "headers"),
    envPrefixes: envPrefixes(config),
    inlineLimit: typeof inlineLimit === "function" ? 0 : Number(inlineLimit),
    alias: list(alias).map((entry) => pick(entry, "find", "replacement", "customResolver")),
    esbuild: pick(config.esbuild, "jsx", "jsxFactory", "jsxFragment", "jsxImportSource"),
    oxc: config.oxc && { jsx: fields(config.oxc).jsx },
    plugins: config.plugins
      .filter(({ name }) => !builtIn.has(name) && !/^vitest(:|$)/.test(name))
      .map((plugin) => ({ name: plugin.name, hooks: hooks.filter((hook) => plugin[hook]) })),
    // Options that only Vite's own plug-ins can follow.
    configured: [...(hasStyleOptions(fields(config.css)) ? ["vite:css"] : []), ...(hasOwnAssets(config, sources) ? ["vite:asset"] : [])],
    plainPresets: presets.filter((preset) => hasNoOptions(preset, sources)),
    unfollowed: {
      jsxInject: fields(config.esbuild).jsxInject ?? fields(config.oxc).jsxInject,
      "build.assetsInlineLimit as a function": typeof inlineLimit === "function",
      "esbuild.tsconfigRaw": fields(config.esbuild).tsconfigRaw,
      "oxc.decorator": fields(config.oxc).decorator,
    },
  };
}
