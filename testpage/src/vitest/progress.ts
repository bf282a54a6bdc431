import type { Failure } from "../script/failure";
import { Alarm } from "./alarm";
import type { Suite, Task, Test } from "./api";
import type { Clock } from "./clock";
import { failuresOf } from "./failure";
import { Registry } from "./registry";
import type { Runtime } from "./runtime";

/** Follows which of Vitest's tasks are running, and reports how they end. */
export class Progress {
  readonly registry: Registry;
  /** The URL path of the file that is loading or running. */
  url?: string;
  readonly #runtime: Runtime;
  readonly #clock: Clock;
  /** The running tests and their limits, the open one last. */
  readonly #tests = new Map<Test, number>();
  readonly #suites = new Set<Suite>();
  readonly #tries = new WeakMap<Test, number>();
  /** A page that still answers at a limit is in code that Vitest does not time, such as a fixture's teardown. */
  readonly #overtime = new Alarm(() => {
    const { report } = this.#runtime.page;
    if (report.current) report.enter(report.current, 0);
  });
  #test?: Test;
  /** Errors wait while a file loads: the host would take them for the reason that it did not. */
  #held?: Failure[] = [];

  constructor(runtime: Runtime, clock: Clock) {
    this.#runtime = runtime;
    this.#clock = clock;
    this.registry = new Registry(runtime);
    clock.onTimed = (limit) => {
      const task = this.#test ?? [...this.#suites].at(-1);
      if (task) this.#enter(task, limit);
    };
  }

  get currentTry(): number {
    return (this.#test && this.#tries.get(this.#test)) ?? 0;
  }

  takeTimer(): (() => void) | undefined {
    // The latest timer may be another test's.
    if (this.#tests.size > 1) return undefined;
    this.#overtime.set(0);
    return this.#clock.stop();
  }

  /** Reports an error of the file that is no test's. */
  error(failure: Failure): void {
    if (this.#held) this.#held.push(failure);
    else this.#runtime.page.report.error(failure, this.url);
  }

  releaseErrors(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const failure of held) this.error(failure);
  }

  startSuite(suite: Suite): void {
    this.#suites.add(suite);
  }

  endSuite(suite: Suite): void {
    const { report } = this.#runtime.page;
    const node = this.registry.nodeOf(suite);
    this.#suites.delete(suite);
    if (report.current === node) report.leave();
    const { filepath, name } = suite.file;
    const shortened = (failure: Failure) => ({ ...failure, message: failure.message.replace(filepath, () => name) });
    if (suite.result?.errors?.length) report.fail(node, "errored", ...failuresOf(suite.result.errors).map(shortened));
  }

  /** Makes a test the one that output and failures belong to. */
  focus(test: Test): void {
    if (test !== this.#test) this.#enter(test, this.#tests.get(test) ?? test.timeout);
  }

  startTry(test: Test): void {
    this.#tries.set(test, (this.#tries.get(test) ?? -1) + 1);
    this.focus(test);
  }

  endTest(test: Test): void {
    const { report, channel } = this.#runtime.page;
    const node = this.registry.nodeOf(test);
    const { state, errors, hooks = {}, note } = test.result ?? {};
    this.focus(test);
    if (note) channel.send("console", { text: `${note}\n` });
    if (state === "pass" || state === "skip") report.conclude(node, state === "pass" ? "passed" : "skipped");
    else report.fail(node, Object.values(hooks).includes("run") ? "errored" : "failed", ...failuresOf(errors));
    this.leaveTest(test);
  }

  leaveTest(test: Test): void {
    this.focus(test);
    this.#runtime.page.report.leave();
    this.#tests.delete(test);
    this.#test = undefined;
    const other = [...this.#tests.keys()].at(-1);
    if (other) this.focus(other);
  }

  #enter(task: Task, wanted: number): void {
    const { config, page } = this.#runtime;
    const { report } = page;
    const node = this.registry.nodeOf(task);
    let limit = wanted;
    if (task.type === "test") {
      if (this.#test && this.#test !== task) report.setAside();
      // The hook that has begun may be another test's, and must not shorten this one's time.
      if (this.#tests.size > 1) limit = Math.max(limit, this.#tests.get(task) ?? 0);
      this.#tests.set(task, limit);
      this.#test = task;
    }
    const usual = Math.max(config.testTimeout, config.hookTimeout);
    report.enter(node, limit, limit < usual && usual <= 2 * limit ? usual : limit);
    this.#overtime.set(limit);
  }
}
