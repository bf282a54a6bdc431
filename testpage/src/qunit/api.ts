// The parts of QUnit that the bridge uses, which are the same from version 2.0 on unless they are optional.
import type { AnyFunction } from "../script/intercept";

export interface Module {
  tests: { name: string }[];
  /** From version 2.4, each kind is a list. */
  hooks?: { afterEach?: unknown };
}

export interface Test {
  module: Module;
  testName: string;
  skip?: boolean;
  todo?: boolean;
  timeout?: number;
  /** Where it was registered, for failures that have no place of their own. */
  stack: string;
  assert: Assert;
  assertions: unknown[];
  /** How many assertions it has said that it makes. */
  expected: number | null;
  /** What it waits for: a count up to version 2.16. */
  pauses?: { size: number };
  semaphore?: number;
  finish(): unknown;
  resolvePromise(result: unknown, phase?: string): void;
}

export interface Assertion {
  result: unknown;
  message?: unknown;
  expected?: unknown;
  actual?: unknown;
  negative?: boolean;
  source?: string;
}

export interface Assert {
  test?: Test;
  async(count?: number): () => void;
  timeout?(ms: number): void;
  pushResult(assertion: Assertion): void;
}

export interface Config {
  autostart?: unknown;
  blocking: boolean;
  current?: Test | null;
  currentModule: Module;
  queue: unknown[];
  reporters?: { perf?: boolean };
  seed?: string | boolean;
  stats: { all: number };
  testTimeout?: number;
  /** The id of the running timer, and in all but the first versions what makes its callback. */
  timeout?: number | null;
  timeoutHandler?: ((limit: number) => () => void) | null;
}

type Definer = (name: string, ...rest: unknown[]) => void;
export type Variant = "only" | "skip" | "todo" | "if";
export type TestDefiner = Definer & { each?: Definer };

interface QUnitObject extends Partial<Record<Variant, Definer>> {
  config: Config;
  assert: Assert;
  module: Definer & Partial<Record<Variant, Definer>>;
  test: TestDefiner & Partial<Record<Variant, TestDefiner>>;
  start(): void;
  log(callback: (assertion: Assertion) => void): void;
  testStart(callback: () => void): void;
  /** From version 2.7, QUnit waits for a promise that the callback returns. */
  testDone(callback: (details: { skipped: boolean; todo?: boolean }) => unknown): void;
  done(callback: () => void): void;
  /** From version 2.17, as is the event. */
  onUncaughtException?: AnyFunction;
  on(event: "error", callback: (error: unknown) => void): void;
}

export const { QUnit } = globalThis as unknown as { QUnit: QUnitObject };
export const { config } = QUnit;
