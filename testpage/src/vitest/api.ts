// The parts of Vitest that the bridge uses.

/** An error as Vitest keeps it in a result. With a diff, the two values are printed. */
export interface TaskError {
  name?: unknown;
  message?: unknown;
  stack?: unknown;
  diff?: unknown;
  expected?: unknown;
  actual?: unknown;
  cause?: unknown;
}

export interface TaskResult {
  state: "run" | "pass" | "fail" | "skip" | "todo";
  errors?: TaskError[];
  /** Hooks that threw are left in the state "run". */
  hooks?: Record<string, string>;
  note?: string;
}

interface TaskBase {
  id: string;
  name: string;
  mode: "run" | "queued" | "skip" | "todo";
  concurrent?: boolean;
  /** It is missing at the top of a file. */
  suite?: Suite;
  file: File;
  result?: TaskResult;
}

export interface Test extends TaskBase {
  type: "test";
  timeout: number;
  fails?: boolean;
}

export interface Suite extends TaskBase {
  type: "suite";
  tasks: Task[];
}

export interface File extends Suite {
  filepath: string;
}

export type Task = Test | Suite;

/** What gathers a suite's children while its body runs. */
export interface Collector {
  type: "collector";
  suite?: Suite;
  tasks: (Task | Collector)[];
}

export interface Try {
  retry: number;
  repeats: number;
}

/** Vitest's serialized config. */
export interface Config {
  [setting: string]: unknown;
  name?: string;
  root: string;
  env: Record<string, unknown>;
  testTimeout: number;
  hookTimeout: number;
  sequence: { shuffle?: boolean; seed?: number };
  browser: Record<string, unknown>;
  snapshotOptions: Record<string, unknown>;
}

/** What Vitest's modules find in `__vitest_worker__`. */
export interface WorkerState {
  [member: string]: unknown;
  config: Config;
  filepath?: string;
  current?: Task;
  /** What `inject` gives. */
  providedContext: Record<string, unknown>;
  /** import.meta.env, which `vi.stubEnv` changes. */
  metaEnv: Record<string, unknown>;
  /** Stands for Vitest's server. */
  rpc: Record<string, (...args: never[]) => unknown>;
}

export interface TestRunner {
  config: Config;
  onCollectStart(file: File): void;
  onBeforeRunSuite(suite: Suite): Promise<void>;
  onAfterRunSuite(suite: Suite): Promise<void>;
  onBeforeTryTask(test: Test, attempt: Try): unknown;
}

interface Expect {
  getState(): { assertionCalls: number };
  setState(state: { assertionCalls: number }): void;
}

/** The module "vitest". */
export interface Vitest {
  [name: string]: unknown;
  TestRunner: {
    new (config: Config): TestRunner;
    getCurrentSuite(): Collector;
    getTestFn(test: Test): (() => unknown) | undefined;
  };
  EvaluatedModules: new () => object;
  describe(name: string, define: () => void): void;
  test(name: string, body: (context: unknown) => unknown, timeout?: number): void;
  expect: Expect;
}

export interface Importer {
  import(path: string): Promise<unknown>;
}

/** The module "vitest/internal/browser". */
export interface Internals {
  [name: string]: unknown;
  startTests(files: { filepath: string }[], runner: TestRunner): Promise<File[]>;
  setupCommonEnv(config: Config): Promise<void>;
  /** In version 4, setupCommonEnv does this. */
  setupEnv?(env: Config["env"], metaEnv: WorkerState["metaEnv"]): void;
  loadDiffConfig(config: Config, importer: Importer): Promise<object | undefined>;
  loadSnapshotSerializers(config: Config, importer: Importer): Promise<void>;
}
