import type { Bridge } from "../script/bridge";
import { compared, currentStack, type Failure, failureOf } from "../script/failure";
import { intercept } from "../script/intercept";
import { afterPendingTasks, longestTimeout, NativePromise } from "../script/natives";
import type { PlanNode } from "../script/plan";
import type { Stray } from "../script/strays";
import { type Assertion, config, type Module, QUnit, type Test } from "./api";
import type { Registry } from "./registry";

/** QUnit records a hook's error as a failed assertion, which only its wording tells from the others. */
const hookError = /^(?:(?:Global )?(?:before|after)(?:Each)? failed on |Promise rejected (?:before|after) )/;

const assertionFrames = 20;

/** QUnit 3's default timeout. */
const patienceAfterError = 3000;

/** Reports what QUnit does. */
export class Run {
  /** The kind of hook that is running, if one is. */
  phase?: string;
  readonly #bridge: Bridge;
  readonly #registry: Registry;
  /** The test that has begun and not ended. Its failures wait, since a todo test is meant to have some. */
  #active?: { test: Test; node: PlanNode; failures: Failure[] };
  /** Settles when QUnit has the tests that were registered during the run. */
  #released?: Promise<void>;

  constructor(bridge: Bridge, registry: Registry) {
    this.#bridge = bridge;
    this.#registry = registry;
    QUnit.testStart(() => this.#begin(config.current as Test));
    QUnit.log((assertion) => {
      if (!assertion.result) this.#record(assertion);
    });
    QUnit.testDone(({ skipped, todo }) => this.#end(skipped, todo));
    QUnit.done(() => bridge.report.finish(config.seed ? String(config.seed) : undefined));
    if (QUnit.onUncaughtException) QUnit.on("error", (error) => bridge.report.error(failureOf(error)));
    this.#followAssert();
    registry.onQueue = (module) => this.#addPause(module);
    if (bridge.debug) pinTimeout(config, "testTimeout");
  }

  /** Lets QUnit deal with an uncaught error where it can, so that a suite's own onUncaughtException hears of it. */
  surface({ reason, forward }: Stray): void {
    const test = this.#active?.test;
    const known = this.#active?.failures.length;
    // Outside a test, older versions would make up a test to fail.
    if (forward && (test || (QUnit.onUncaughtException && !config.current?.skip))) forward();
    else if (this.#active) this.#active.failures.push(failureOf(reason));
    else this.#bridge.report.stray(failureOf(reason));
    // Older versions keep only the line.
    for (const failure of this.#active?.failures.slice(known) ?? []) failure.stack = failureOf(reason).stack;

    // The code that was to end the test may be what threw, and QUnit 2 would wait for it for ever.
    if (test && this.#active?.failures.length && config.blocking && limitOf(test) === 0) {
      test.assert.timeout?.(patienceAfterError);
      test.assert.async()();
    }
  }

  /** Has QUnit wait for the plan, after a test was registered during the run. */
  releaseLateTests(): void {
    const resume = this.#active?.test.assert.async();
    const earlier = this.#released;
    this.#released = (async () => {
      await earlier;
      if (this.#bridge.plan.isBehind) await this.#registry.release();
      resume?.();
    })();
  }

  /** The last afterEach hook of a test's own module is the first to run. */
  #addPause({ hooks }: Module): void {
    const afterEach = hooks?.afterEach;
    if (this.#bridge.plan.photographs && Array.isArray(afterEach) && !afterEach.includes(this.#pause)) afterEach.push(this.#pause);
  }

  /** Holds a failing test for its picture, which does not count towards its timeout. */
  readonly #pause = (): Promise<unknown> | undefined => {
    if (!this.#active?.failures.length || this.#active.test.todo) return undefined;
    const { test } = this.#active;
    const picture = this.#bridge.report.photograph();
    if (!picture) return undefined;
    const { timeout } = test;
    test.timeout = longestTimeout;
    return picture.then(() => {
      test.timeout = timeout;
      this.#restartWatchdog(test);
    });
  };

  #begin(test: Test): void {
    const node = this.#registry.nodeOf(test);
    this.#bridge.report.leave();
    if (!node) return;
    this.#active = { test, node, failures: [] };
    Object.defineProperty(test, "stack", { value: node.stack });
    if (this.#bridge.debug) pinTimeout(test, "timeout");
    this.#restartWatchdog(test);
    // Each hook and body that returns a promise gets the whole timeout.
    intercept(test, "resolvePromise", (proceed, args) => {
      this.phase = args[1];
      if (args[0]) this.#restartWatchdog(test);
      proceed(...args);
    });
  }

  #restartWatchdog(test: Test | undefined): void {
    if (test && test === this.#active?.test) this.#bridge.report.enter(this.#active.node, limitOf(test));
  }

  #record(assertion: Assertion): void {
    if (this.#active) this.#active.failures.push(failureOfAssertion(assertion, this.#active.node));
    else this.#bridge.report.stray(failureOfAssertion(assertion));
  }

  #end(skipped: boolean, todo = false): Promise<void> | undefined {
    if (!this.#active) return undefined;
    const { node, failures } = this.#active;
    const { report } = this.#bridge;
    this.#active = undefined;
    // Some versions take a run without assertions, such as that of one skipped test, for one without tests, and throw.
    if (config.queue.length === 0) config.stats.all ||= 1;
    if (skipped) report.conclude(node, "skipped");
    else if (failures.length > 0 === todo) report.conclude(node, todo ? "notImplemented" : "passed");
    else if (todo) report.fail(node, "failed", { message: "The test passes, so it is no longer a todo.", stack: node.stack });
    else report.fail(node, failures.some(({ message }) => hookError.test(message)) ? "errored" : "failed", ...failures);
    return this.#settle(node);
  }

  /** Lets what a test leaves behind surface before the next begins. */
  async #settle(node: PlanNode): Promise<void> {
    await new NativePromise<void>(afterPendingTasks);
    await this.#released;
    if (this.#bridge.report.current === node) this.#bridge.report.leave();
  }

  #followAssert(): void {
    for (const method of ["async", "timeout"] as const) {
      intercept(QUnit.assert as Record<typeof method, (...args: unknown[]) => unknown>, method, (proceed, args, assert) => {
        const result = proceed(...args);
        this.#restartWatchdog((assert as { test?: Test }).test);
        return result;
      });
    }
    // QUnit throws at a late assertion, which fails whichever test runs by then. It is the test that made it that fails.
    intercept(QUnit.assert, "pushResult", (proceed, [assertion], { test }) => {
      const node = this.#registry.nodeOf(test);
      const isLate = node && test !== this.#active?.test;
      if (assertion.result && !isLate) return proceed(assertion);
      // QUnit finds the caller by counting frames, and would find this function.
      const stack = assertion.source ?? currentStack(assertionFrames);
      if (!isLate) return proceed({ ...assertion, source: stack });
      const failure = assertion.result ? { message: "An assertion was made after the test had ended." } : failureOfAssertion(assertion);
      this.#bridge.report.fail(node, "failed", { ...failure, stack });
    });
  }
}

/** Switches a timeout off, whatever it is set to later. */
function pinTimeout<Owner extends object>(owner: Owner, name: keyof Owner): void {
  Object.defineProperty(owner, name, { get: () => longestTimeout, set: () => undefined, enumerable: true, configurable: true });
}

function limitOf(test: Test): number {
  return test.timeout ?? config.testTimeout ?? 0;
}

function failureOfAssertion({ message, expected, actual, negative, source }: Assertion, test?: PlanNode): Failure {
  // When a test throws, QUnit adds to the message where the test was registered.
  const text = (typeof message === "string" ? message : failureOf(message).message).replace(test?.stack ?? "", "").trim();
  const fallback = negative ? "Expected the values to differ." : "The value is not the expected one.";
  const hasValues = !negative && (expected !== undefined || (actual ?? undefined) !== undefined);
  return { message: message ? text : fallback, stack: source, ...(hasValues ? compared(expected, actual) : {}) };
}
