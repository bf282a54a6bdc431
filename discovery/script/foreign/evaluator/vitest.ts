// Has the project's own Vitest resolve its config, short of starting a browser or a server that listens.

import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { type Data, fields, list, pick } from "./plain.ts";
import { assigned } from "./trace.ts";
import { dependOnSources, divertBundles, storableEnv, type ViteConfig, viteSettings } from "./vite.ts";

interface TestProject {
  config: Data;
  serializedConfig: Data;
  vite: { config: ViteConfig };
  options?: Data;
  _parent?: TestProject;
}

interface VitestAPI {
  createVitest(mode: string, options: Data, vite?: Data): Promise<{ projects: TestProject[]; vite: { config: ViteConfig } }>;
  resolveConfig(options: Data): Promise<ViteConfig>;
}

interface ViteAPI {
  resolveConfig(config: Data, command: string): Promise<ViteConfig>;
}

/** A project, or one browser instance of it. Instances of one project have the same `owner`. */
interface Resolved {
  owner: unknown;
  test: Data;
  serialized: Data;
  /** The settings that all projects share. */
  shared: Data;
  /** The config with which Vite serves the browser. */
  vite: ViteConfig;
}

export async function vitest(config: string, scratch: string): Promise<Data> {
  // As Vitest's command line sets them.
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  // Vitest keeps a token for its API there.
  Object.assign(process.env, { XDG_DATA_HOME: scratch });
  divertBundles(scratch);
  const entry = createRequire(config).resolve("vitest/node");
  const api = (await import(pathToFileURL(entry).href)) as VitestAPI & { version: string };
  const vite = (await import(pathToFileURL(createRequire(entry).resolve("vite")).href)) as ViteAPI;
  const options = { config, watch: false, run: true, api: false, ui: false, reporters: ["dot"], coverage: { enabled: false } };
  const started = Date.now();
  const projects = parseInt(api.version) === 4 ? await resolve4(api, vite, options) : await resolve5(api, options, scratch);
  const blank = await vite.resolveConfig({ configFile: false, root: scratch, logLevel: "silent" }, "serve");
  const builtIn = new Set(blank.plugins.map(({ name }) => name));
  const owners = projects.map(({ owner }) => owner);
  return {
    projects: projects.map((project) => ({
      owner: owners.indexOf(project.owner),
      label: fields(project.owner).name,
      configFile: project.vite.configFile || undefined,
      test: testSettings(project.test),
      options: pageOptions(project, started),
      vite: viteSettings(project.vite, builtIn),
    })),
  };
}

/** Vitest 4 gives the browser a Vite server of its own, and only when tests run. */
async function resolve4(api: VitestAPI, vite: ViteAPI, options: Data): Promise<Resolved[]> {
  const instance = await api.createVitest("test", options);
  dependOnSources(instance.vite.config);
  const testAlias = { name: "vitest:alias", enforce: "post", config: ({ test }: Data) => ({ resolve: pick(test, "alias") }) };
  const served = new Map<TestProject, ViteConfig>();
  const projects = [];
  for (const project of instance.projects) {
    const owner = project._parent ?? project;
    const { root, mode, viteDefine: define } = owner.config;
    const config = served.get(owner) ?? await vite.resolveConfig({
      ...owner.options, root, mode, define, base: "/", logLevel: "silent", configFile: owner.vite.config.configFile ?? false,
      server: { ...fields(owner.options?.server), hmr: false }, plugins: [...list(owner.options?.plugins), testAlias],
    }, "serve");
    served.set(owner, config);
    dependOnSources(config);
    projects.push({ owner: owner.config, test: project.config, shared: fields(fields(instance).config), serialized: project.serializedConfig, vite: config });
  }
  return projects;
}

/** Vitest 5 launches browsers as it makes its projects. So a blank one is made, and serializes the others' configs. */
async function resolve5(api: VitestAPI, options: Data, scratch: string): Promise<Resolved[]> {
  const root = await api.resolveConfig(options);
  dependOnSources(root);
  const globalConfig = fields(root.test);
  const blank = await api.createVitest("test", { config: false, watch: false, root: scratch }, { cacheDir: path.join(scratch, "cache") });
  const entries = globalConfig.resolvedProjects as { viteConfig: ViteConfig; projectConfig: Data; hidden?: boolean }[];
  for (const file of list(globalConfig._containerConfigFiles)) dependOnSources({ ...root, configFileDependencies: [String(file)] });
  return entries.filter(({ hidden }) => !hidden).map(({ viteConfig, projectConfig: config }) => {
    dependOnSources(viteConfig);
    const own = { config: { value: config }, globalConfig: { value: globalConfig }, viteConfig: { value: viteConfig } };
    const { serializedConfig } = Object.create(blank.projects[0] ?? null, own) as TestProject;
    if (!fields(config.browser).enabled) {
      serializedConfig.env = { ...assigned(), ...fields(serializedConfig.env) };
      return { owner: config, test: config, shared: globalConfig, serialized: serializedConfig, vite: servedInstead(viteConfig, config) };
    }
    const owner = entries.find((entry) => entry.hidden && entry.viteConfig === viteConfig)?.projectConfig ?? config;
    return { owner, test: config, shared: globalConfig, serialized: serializedConfig, vite: viteConfig };
  });
}

/** Undoes what Vitest 5 does to the config of a project for Node. */
function servedInstead(config: ViteConfig, test: Data): ViteConfig {
  const { resolve } = config.environments.client;
  const conditions = [...list(resolve.conditions).filter((name) => name !== "node"), "module", "browser"];
  const values = Object.fromEntries(Object.entries(fields(test.defines)).map(([name, value]) => [name, JSON.stringify(value)]));
  return {
    ...config,
    define: { ...values, ...fields(test._scriptDefines) },
    environments: { client: { resolve: { ...resolve, conditions, mainFields: undefined } } },
  };
}

function testSettings(test: Data): Data {
  const browser = fields(test.browser);
  const provider = fields(fields(browser.provider).options);
  const sequence = fields(test.sequence);
  return {
    ...pick(test, "name", "dir", "include", "exclude", "includeSource", "setupFiles", "globalSetup", "dangerouslyIgnoreUnhandledErrors"),
    serial: test.fileParallelism === false || browser.fileParallelism === false,
    isolate: test.isolate !== false && browser.isolate !== false,
    browser: {
      ...pick(browser, "enabled", "name", "viewport", "testerHtmlPath"),
      commands: Object.keys(fields(browser.commands)),
      args: fields(provider.launchOptions).args ?? fields(fields(provider.capabilities)["goog:chromeOptions"]).args,
      // These may hold credentials.
      context: { ...fields(provider.contextOptions), ...flags(provider.contextOptions, "httpCredentials", "proxy", "storageState", "extraHTTPHeaders") },
    },
    unfollowed: {
      ...flags(test, "bail", "testNamePattern", "runner", "onUnhandledError", "snapshotEnvironment", "detectAsyncLeaks"),
      typecheck: fields(test.typecheck).enabled,
      "sequence.groupOrder": Boolean(sequence.groupOrder),
      "browser.testerScripts": browser.testerScripts,
      "browser.orchestratorScripts": browser.orchestratorScripts,
      ...flags(provider, "connectOptions", "persistentContext"),
      ...flags(provider.launchOptions, "ignoreDefaultArgs", "proxy", "env"),
    },
  };
}

/** Says only whether each setting is there. */
function flags(settings: unknown, ...names: string[]): Data {
  return Object.fromEntries(names.map((name) => [name, Boolean(fields(settings)[name])]));
}

function pageOptions({ test, shared, serialized, vite }: Resolved, started: number): Data {
  const sequence = fields(serialized.sequence);
  return {
    ...serialized,
    env: storableEnv(fields(serialized.env), vite),
    provide: test.provide,
    // A seed that Vitest took from the clock is for one run only.
    sequence: { ...sequence, seed: Number(sequence.seed) >= started ? undefined : sequence.seed },
    attachmentsDir: test.attachmentsDir,
    snapshotsMovedBy: fields(shared.snapshotOptions).resolveSnapshotPath ? "resolveSnapshotPath" : test.snapshotEnvironment && "snapshotEnvironment",
    browser: { ...fields(serialized.browser), ...providerSettings(fields(test.browser)) },
  };
}

/** What Vitest keeps on its server, and Footlight's provider needs in the page. */
function providerSettings(browser: Data): Data {
  const matching = fields(fields(browser.expect).toMatchScreenshot);
  return {
    ...pick(browser, "screenshotDirectory", "expect"),
    screenshotFunctions: Object.keys(matching).filter((name) => typeof matching[name] === "function"),
    commands: Object.keys(fields(browser.commands)),
    window: fields(fields(fields(browser.provider).options).contextOptions).viewport ?? undefined,
    nodeVersion: process.version,
  };
}
