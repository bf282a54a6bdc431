// The parts of Mocha that the bridge uses, which are the same from version 5 on unless they are optional.

export interface Runnable {
  type: "test" | "hook";
  title: string;
  parent: Suite;
  /** Once set, calls of `done` are ignored. */
  timedOut: boolean;
  /** Ends the runnable, as its `done` does. */
  callback(error?: unknown): void;
  run(done: (error?: unknown) => void): void;
  timeout(ms?: number): number;
  _timeout: number;
  clearTimeout(): void;
  enableTimeouts?(enabled?: boolean): boolean;
  fullTitle(): string;
  clone(): Runnable;
  currentRetry(): number;
}

export interface Suite {
  title: string;
  tests: Runnable[];
  suites: Suite[];
  _beforeEach: Runnable[];
  _afterEach: Runnable[];
  _onlyTests: Runnable[];
  _onlySuites: Suite[];
  addTest(test: Runnable): Suite;
  addSuite(suite: Suite): Suite;
  isPending(): boolean;
  bail(): boolean;
  on(event: "run", listener: () => void): void;
  run(): void;
}

export interface Runner {
  suite: Suite;
  test?: Runnable;
  failures: number;
  fullStackTrace: boolean;
  _grep: RegExp;
  _invert?: boolean;
  on(event: string, listener: (runnable: Runnable, error: unknown) => void): void;
  run(): Runner;
  runSuite(suite: Suite, done: () => void): void;
  runTests(suite: Suite, done: () => void): void;
  hook(name: string, done: (...args: unknown[]) => void): void;
  hookUp(name: string, done: (...args: unknown[]) => void): void;
}

export interface MochaInstance {
  suite: Suite;
  setup(options: object): void;
  ui(name: unknown): MochaInstance;
  reporter(reporter: () => void): void;
  run(done?: (failures: number) => void): Runner;
  throwError(error: unknown): void;
}

export interface MochaClass {
  Suite: { prototype: Suite };
  Test: { prototype: Runnable };
  Runnable: { prototype: Runnable };
  Runner: { prototype: Runner; immediately(callback: () => void): void };
  process: Record<"on" | "removeListener", () => void>;
}

export const { mocha, Mocha } = globalThis as unknown as { mocha: MochaInstance; Mocha: MochaClass };
