import type { Bridge } from "../script/bridge";
import type { Config, File, Internals, Test, TestRunner, Try, Vitest, WorkerState } from "./api";
import type { Clock } from "./clock";

/** Where the parts of the bridge take part in a run. Each is awaited, in order. */
export interface Hooks {
  /** Once, when the host has sent the files and before any of them loads. */
  start: (() => unknown)[];
  /** Before and after a setup file or a test file loads. */
  beforeImport: ((path: string) => unknown)[];
  afterImport: ((path: string) => unknown)[];
  /** When a file's tests are known and selected, before Vitest reads its snapshots. */
  beforeFile: ((file: File) => unknown)[];
  beforeTry: ((test: Test, attempt: Try) => unknown)[];
  /** When Vitest has its verdict, and the test is still the host's running one. */
  afterTest: ((test: Test) => unknown)[];
  afterFile: ((file: File) => unknown)[];
  /** Once, after the last file. */
  end: (() => unknown)[];
}

/** The project's Vitest, in the page. */
export interface Runtime {
  page: Bridge;
  config: Config;
  state: WorkerState;
  vitest: Vitest;
  internals: Internals;
  hooks: Hooks;
  /** It is set before the start hooks run. */
  runner?: TestRunner;
  /** Evaluates one of the runtime's modules, the first time that it is asked for. */
  require(name: string): unknown;
  /** Settles when Vitest has set its globals. */
  ready: Promise<void>;
}

/** Sets Vitest up, while the page waits for its tests. */
export function createRuntime(page: Bridge, clock: Clock): Runtime {
  const modules = Reflect.get(globalThis, Symbol.for("footlight.vitest")) as Record<string, (() => unknown) | undefined>;
  const require = (name: string) => modules[name]?.();
  const config = revived(page.options) as Config;
  const hooks: Hooks = { start: [], beforeImport: [], afterImport: [], beforeFile: [], beforeTry: [], afterTest: [], afterFile: [], end: [] };
  const state = workerState(config, hooks);
  // Bundles read import.meta.env from the last.
  Object.assign(globalThis, { __vitest_browser__: true, __vitest_worker__: state, __footlightEnv: state.metaEnv });
  page.channel.on("prepared", (provided: object | null) => Object.assign(state.providedContext, provided));

  const [vitest, internals] = clock.lendTime(() => [require("vitest") as Vitest, require("vitest/internal/browser") as Internals] as const);
  state.evaluatedModules = new vitest.EvaluatedModules();
  Object.defineProperty(globalThis, "__vitest_index__", { value: vitest });
  internals.setupEnv?.(config.env, state.metaEnv);
  const ready = clock.lendTimers(() => internals.setupCommonEnv(config));
  return { page, config, state, vitest, internals, hooks, require, ready };
}

export async function callHooks<Args extends unknown[]>(hooks: ((...args: Args) => unknown)[], ...args: Args): Promise<void> {
  for (const hook of hooks) await hook(...args);
}

function workerState(config: Config, hooks: Hooks): WorkerState {
  const providedContext = { ...(config.provide as object | undefined) };
  const metaEnv = {};
  const rpc = { snapshotSaved: () => undefined };
  const environment = { name: "browser", viteEnvironment: "client", options: null };
  return {
    ctx: { pool: "browser", workerId: 1, concurrencyId: 1, projectName: config.name ?? "", files: [], config, environment, providedContext, rpc },
    config,
    environment,
    providedContext,
    metaEnv,
    rpc,
    onCancel: () => undefined,
    onCleanup: (cleanup: () => unknown) => hooks.end.push(cleanup),
    resolvingModules: new Set(),
    moduleExecutionInfo: new Map(),
    durations: { environment: 0, prepare: 0, fetch: 0 },
  };
}

/** Turns the regular expressions of a config back from JSON. */
function revived(options: object): unknown {
  return JSON.parse(JSON.stringify(options), (_key, value: { $regexp?: string; flags?: string } | null) =>
    value?.$regexp === undefined ? value : new RegExp(value.$regexp, value.flags),
  );
}
