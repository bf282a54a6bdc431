import type { Bridge } from "../script/bridge";
import { failureOf } from "../script/failure";
import { intercept } from "../script/intercept";
import { longestTimeout, NativeDate, NativeError } from "../script/natives";
import { type PlanNode, root, within } from "../script/plan";
import { Mocha, mocha, type Runnable, type Runner, type Suite } from "./api";
import type { Registry } from "./registry";
import { Scheduler } from "./scheduler";

/** Holds Mocha's runner to the plan, and reports what it does. */
export class Run {
  readonly #bridge: Bridge;
  readonly #registry: Registry;
  readonly #runner: Runner;
  readonly #scheduler = new Scheduler();
  /** Mocha gives up the rest of a suite when one of its hooks fails. */
  readonly #failedHooks = new Map<PlanNode, Runnable>();
  /** The test or hook that has begun and not ended. */
  #active?: Runnable;
  /** Its own limit, while its timer is taken. */
  #takenLimit?: number;
  #planned = false;

  constructor(bridge: Bridge, registry: Registry, runner: Runner) {
    this.#bridge = bridge;
    this.#registry = registry;
    this.#runner = runner;
    // Mocha's filter would cut the page's address out of each frame.
    runner.fullStackTrace = true;
    Mocha.Runner.immediately = (step) => this.#scheduler.soon(step);

    // Hooks and tests may register more, so the plan is checked at each step down.
    for (const step of ["runSuite", "runTests"] as const) {
      intercept(runner, step, (proceed, args) => {
        if (this.#planned && !bridge.plan.isBehind) proceed(...args);
        else void this.#updatePlan(() => proceed(...args));
      });
    }
    // What a test leaves behind surfaces before the next begins.
    intercept(runner, "hookUp", (proceed, [name, done]) => {
      proceed(name, (...args) => this.#scheduler.inNextTask(() => done(...args)));
    });
    // Mocha goes through this after each failure, even where there are no hooks to tidy up.
    intercept(runner, "hook", (proceed, args) => {
      const picture = bridge.report.hasFailed ? bridge.report.photograph() : undefined;
      if (picture) void picture.then(() => proceed(...args));
      else proceed(...args);
    });
    this.#followRunnables();
    this.#followVerdicts();
  }

  get currentTry(): number {
    return this.#runner.test?.currentRetry() ?? 0;
  }

  /** Ends the running test or hook with an error that nothing caught. Mocha itself would give up the run if none were running. */
  surface(reason: unknown): void {
    // In a test that takes `done`, this.skip() ends it and then throws, to stop the code that called it.
    if ((reason as Error | undefined)?.message === "async skip; aborting execution") return;
    const active = this.#active;
    if (active) {
      active.callback(reason || new NativeError(failureOf(reason).message));
      active.timedOut = true;
    } else {
      this.#bridge.report.stray(failureOf(reason));
    }
  }

  takeTimer(): ((error: Error) => void) | undefined {
    const active = this.#active;
    if (!active) return undefined;
    active.clearTimeout();
    // Mocha also holds the whole duration against the limit, at the end.
    if (active._timeout !== longestTimeout) this.#takenLimit = active._timeout;
    active._timeout = longestTimeout;
    return (error) => active === this.#active && this.surface(error);
  }

  /** Accounts for the tests that Mocha has passed over. */
  end(): void {
    const { report } = this.#bridge;
    report.leave();
    for (const test of report.unreported()) {
      const hook = [...this.#failedHooks].find(([suite]) => within(test, (node) => node === suite))?.[1];
      if (hook) {
        report.fail(test, "errored", { message: `Not run, because of the failed ${hook.title}` });
      } else if (this.#runner.failures > 0 && within(test, (node) => Boolean(this.#registry.suiteOf(node)?.bail()))) {
        report.conclude(test, "skipped");
      }
    }
  }

  async #updatePlan(proceed: () => void): Promise<void> {
    const { plan, report, strays, loaded } = this.#bridge;
    await loaded;
    const wanted = await plan.update(this.#registry.focused());
    this.#planned = true;
    strays.startTests(({ reason }) => this.surface(reason));

    // By now Mocha has dropped from its tree what a .only shuts out.
    const remaining = new Set<PlanNode | undefined>();
    const prune = (suite: Suite) => {
      suite.tests = suite.tests.filter((test) => this.#registry.nodeOf(test)?.selected && this.#matchesGrep(test));
      for (const test of suite.tests) remaining.add(this.#registry.nodeOf(test));
      suite.suites.forEach(prune);
    };
    prune(mocha.suite);
    for (const test of wanted) if (!remaining.has(test)) report.conclude(test, "skipped");
    this.#scheduler.inNextTask(proceed);
  }

  #matchesGrep(test: Runnable): boolean {
    return test.fullTitle().search(this.#runner._grep) >= 0 !== Boolean(this.#runner._invert);
  }

  /** The node that a test or hook runs for. */
  #ownerOf(runnable: Runnable): PlanNode | undefined {
    if (runnable.type === "test") return this.#registry.nodeOf(runnable);
    const suite = this.#registry.nodeOf(runnable.parent);
    const isForEach = runnable.parent._beforeEach.includes(runnable) || runnable.parent._afterEach.includes(runnable);
    return (suite && isForEach && this.#registry.nodeOf(this.#runner.test)) || suite;
  }

  #followRunnables(): void {
    const enter = (runnable: Runnable) => {
      const limit = runnable.enableTimeouts?.() === false ? 0 : runnable.timeout();
      this.#bridge.report.enter(this.#ownerOf(runnable) ?? root, limit);
    };
    const { prototype } = Mocha.Runnable;
    intercept(prototype, "run", (proceed, [done], runnable) => {
      if (!this.#ownerOf(runnable)) return proceed(done);
      this.#active = runnable;
      enter(runnable);
      proceed((error) => {
        if (runnable._timeout === longestTimeout) runnable._timeout = this.#takenLimit ?? longestTimeout;
        this.#active = this.#takenLimit = undefined;
        done(error);
      });
    });
    for (const setting of ["timeout", "enableTimeouts"] as const) {
      intercept(prototype as Record<typeof setting, (...args: unknown[]) => unknown>, setting, (proceed, args, runnable) => {
        const result = proceed(...args);
        if (args.length > 0 && runnable === this.#active) enter(this.#active);
        return result;
      });
    }
  }

  #followVerdicts(): void {
    const { report } = this.#bridge;
    const on = (event: string, handle: (node: PlanNode, runnable: Runnable, error: unknown) => void) => {
      this.#runner.on(event, (runnable, error) => handle(this.#ownerOf(runnable) ?? root, runnable, error));
    };
    on("pass", (node) => report.conclude(node, "passed"));
    on("pending", (node, test) => report.conclude(node, this.#registry.isTodo(test) ? "notImplemented" : "skipped"));
    on("fail", (node, runnable, error) => {
      const isTest = runnable.type === "test";
      if (!isTest && node.kind === "test") this.#failedHooks.set(this.#registry.nodeOf(runnable.parent) ?? root, runnable);
      report.fail(node, isTest ? "failed" : "errored", failureOf(error));
    });
    this.#runner.on("suite", () => report.leave());
    this.#runner.on("suite end", (suite: unknown) => {
      report.leave();
      // Mocha is about to read the clock from the window, where a test may have left anything.
      if (suite === mocha.suite) window.Date = NativeDate;
    });
  }
}
