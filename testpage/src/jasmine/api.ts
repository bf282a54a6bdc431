// The parts of Jasmine that the bridge uses, which are the same from version 2 on unless they are optional.
import type { AnyFunction } from "../script/intercept";

export const suiteDefiners = ["describe", "fdescribe", "xdescribe"] as const;
export const specDefiners = ["it", "fit", "xit"] as const;
export const hookDefiners = ["beforeEach", "afterEach", "beforeAll", "afterAll"] as const;

export interface Spec {
  id: string;
  disable?(): void;
  pend?(): void;
  /** Up to version 3. */
  status?(): string;
}

export interface FailedExpectation {
  matcherName?: string;
  message: string;
  stack?: string | null;
  /** Up to version 5. */
  expected?: unknown;
  actual?: unknown;
}

export interface Result {
  id: string;
  status: string;
  failedExpectations?: FailedExpectation[];
  order?: { random: boolean; seed: string };
}

export type Reporter = Record<"specStarted" | "specDone" | "suiteDone" | "jasmineDone", (result: Result) => void>;

export interface Configuration {
  specFilter?: (spec: Spec) => boolean;
  stopOnSpecFailure?: unknown;
  failFast?: unknown;
  failSpecWithNoExpectations?: unknown;
}

export interface Expector {
  actual: unknown;
  expected: unknown[];
  matcherName: string;
  buildMessage(result: { pass: boolean }): string;
}

type Definers = Record<(typeof suiteDefiners)[number], (name: string, body: unknown) => { id: string }> &
  Record<(typeof specDefiners)[number], (name: string, body?: unknown, timeout?: number) => Spec> &
  Record<(typeof hookDefiners)[number], (body: unknown, timeout?: number) => void>;

export interface Env extends Definers {
  addReporter(reporter: Reporter): void;
  execute(...args: unknown[]): unknown;
  expect(actual: unknown): { expector: Expector; nothing?(): void };
  expectAsync?(actual: unknown): { expector: Expector };
  fail(reason?: unknown): void;
  pending(reason?: unknown): void;
  spyOnGlobalErrorsAsync?(body: AnyFunction): Promise<void>;
  /** From version 3.3, in place of those below. */
  configure?(changes: Configuration): void;
  configuration?(): Configuration;
  specFilter: (spec: Spec) => boolean;
  randomizeTests?(random: unknown): void;
  seed?(seed: unknown): void;
  throwOnExpectationFailure?(stop: unknown): void;
  stopOnSpecFailure?(stop: unknown): void;
}

export interface Jasmine {
  version: string;
  DEFAULT_TIMEOUT_INTERVAL: number;
  getEnv(): Env;
  spyOnGlobalErrorsAsync?: Env["spyOnGlobalErrorsAsync"];
}

export interface JasmineRequire {
  core(parts: JasmineRequire): Jasmine;
  interface(jasmine: Jasmine, env: Env): object;
}

export function majorVersion(jasmine: Jasmine): number {
  return parseInt(jasmine.version);
}
