// Starts the user's Vite on one project's config, with no port, no watcher and no bundling of dependencies.

import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Config, Plugin, Server, Vite } from "./api.ts";
import { remember, rememberModules } from "./inputs.ts";

export interface Settings {
  config: string;
  member: string;
  root: string;
  project: string;
  mode: string;
}

export interface Project {
  vite: Vite;
  server: Server;
  settings: Settings;
  /** The names of the plug-ins that the config lists. */
  listed: Set<string>;
}

interface Manifest {
  version: string;
  exports: Record<string, string | { import: string | { default: string } }>;
}

export async function open(settings: Settings): Promise<Project> {
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  const vitest = installed("vitest", settings.root);
  const { folder, manifest } = installed("vite", vitest.folder);
  const entry = manifest.exports["."] ?? "";
  const file = typeof entry === "string" ? entry : typeof entry.import === "string" ? entry.import : entry.import.default;
  const vite = (await import(pathToFileURL(path.join(folder, file)).href)) as Vite;

  const config = settings.config ? await projectConfig(vite, settings, parseInt(vitest.manifest.version)) : {};
  const server = await vite.createServer({
    ...vite.mergeConfig(config, { plugins: [withoutOptimizer], server: { middlewareMode: true, hmr: false, ws: false, preTransformRequests: false } }),
    ...{ configFile: false, root: settings.root, mode: settings.mode, base: "/", appType: "custom", logLevel: "warn", clearScreen: false },
  });
  await server.environments.client.pluginContainer.buildStart();
  // PostCSS's config loads in the background. If it is broken, each stylesheet says so.
  await vite.preprocessCSS("", path.join(settings.root, "empty.css"), server.config).catch(() => undefined);
  rememberModules();
  return { vite, server, settings, listed: new Set((await flattened(config.plugins)).map((plugin) => plugin.name)) };
}

function installed(name: string, from: string) {
  const file = createRequire(path.join(from, "package.json")).resolve(`${name}/package.json`);
  return { folder: path.dirname(file), manifest: JSON.parse(fs.readFileSync(file, "utf8")) as Manifest };
}

/** It comes last, since plug-ins ask for their own dependencies to be bundled. */
const withoutOptimizer = {
  name: "footlight",
  enforce: "post",
  configResolved(config: { server: object; optimizeDeps: object; environments: Record<string, { optimizeDeps: object }> }) {
    Object.assign(config.server, { watch: null, warmup: {} });
    for (const { optimizeDeps } of [config, ...Object.values(config.environments)]) Object.assign(optimizeDeps, { noDiscovery: true, include: [] });
  },
};

async function flattened(option: unknown): Promise<Plugin[]> {
  const given = await option;
  if (!Array.isArray(given)) return given ? [given as Plugin] : [];
  return (await Promise.all(given.map(flattened))).flat();
}

/** Finds the config of the project with this root and name, among those that the top one lists. */
async function projectConfig(vite: Vite, settings: Settings, major: number): Promise<Config> {
  const env = { command: "serve", mode: settings.mode, isSsrBuild: false, isPreview: false };
  const load = async (file: string) => {
    const loaded = await vite.loadConfigFromFile(env, file);
    for (const input of [file, ...(loaded?.dependencies ?? [])]) remember(path.resolve(input));
    return loaded?.config ?? {};
  };
  const top = await load(settings.config);
  const dir = path.resolve(path.dirname(settings.config), top.test?.root ?? top.root ?? ".");
  const entries = top.test?.projects;
  if (!entries) return top;

  const candidates: { own: Config; base?: string }[] = [];
  for (const entry of entries.filter((listed) => typeof listed !== "string")) {
    const own = (await (typeof entry === "function" ? (entry as (env: object) => unknown)(env) : entry)) as Config;
    const base = own.extends ?? major >= 5;
    if (fs.realpathSync(path.resolve(dir, own.test?.root ?? own.root ?? ".")) !== fs.realpathSync(settings.root)) continue;
    candidates.push({ own, base: base === true ? settings.config : base ? path.resolve(dir, base) : undefined });
  }
  const isNamed = (own: Config) => namesOf(own).some((name) => settings.project === name || settings.project.startsWith(`${name} (`));
  const member = settings.member || undefined;
  const found =
    candidates.find(({ own }) => isNamed(own)) ??
    candidates.find(({ own, base }) => own.test?.name === undefined && base === member && own.test?.browser?.enabled);
  const loadOnce = async (file?: string) => (file === undefined ? {} : file === settings.config ? top : load(file));
  return found ? vite.mergeConfig(await loadOnce(found.base), found.own) : loadOnce(member);
}

function namesOf({ test }: Config): string[] {
  const own = typeof test?.name === "object" ? test.name.label : test?.name;
  return [own, ...(test?.browser?.instances ?? []).map((instance) => instance.name)].filter((name) => name !== undefined);
}
