import { currentStack } from "../script/failure";
import { type PlanNode, root } from "../script/plan";
import type { Collector, File, Suite, Task, Test } from "./api";
import type { Runtime } from "./runtime";

/** Enough to reach the caller of an extended test's `each`. */
const frames = 14;

/** Tells the host of Vitest's tasks, and has Vitest skip those that the host does not want. */
export class Registry {
  readonly #runtime: Runtime;
  readonly #nodes = new Map<Task, PlanNode>();
  readonly #tasks = new Map<string, Task>();
  /** The stack of each call that registered something, and where in its parent that went. */
  readonly #calls: { parent: Collector; index: number; stack: string }[] = [];
  #hasTopSuite = false;
  /** The tasks that are skipped only because the host does not want them. */
  readonly #leftOut = new Set<Task>();
  readonly #preludes = new Set<Task>();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    const { config, vitest } = runtime;
    // Vitest reads this as each suite and test is made. Its own locations would be those in the bundle.
    Object.defineProperty(config, "includeTaskLocation", {
      enumerable: false,
      set: () => undefined,
      get: () => {
        // The first that it makes is its own, the one around all others.
        const parent = this.#hasTopSuite && vitest.TestRunner.getCurrentSuite();
        if (parent) this.#calls.push({ parent, index: parent.tasks.length, stack: currentStack(frames) });
        this.#hasTopSuite = true;
        return false;
      },
    });
  }

  nodeOf(task: Task): PlanNode {
    return this.#nodes.get(task) ?? root;
  }

  taskOf(id: unknown): Task | undefined {
    return this.#tasks.get(id as string);
  }

  isLeftOut(test: Test): boolean {
    return this.#leftOut.has(test);
  }

  /** Whether a test runs only for another's sake, and so has no result and stores nothing. */
  isPrelude(task: Task): boolean {
    return this.#preludes.has(task);
  }

  /** Has a test that was left out run after all. To the host, it is a part of the later one. */
  makePrelude(test: Test, later: Test): void {
    this.#preludes.add(test);
    this.#nodes.set(test, this.nodeOf(later));
    test.concurrent = false;
    for (let task: Task | undefined = test; task && this.#leftOut.delete(task); task = task.suite) task.mode = "run";
  }

  /** Plans a file that has been collected. Tests that Vitest will not run get their results now. */
  async plan(file: File, node: PlanNode): Promise<void> {
    const { plan } = this.#runtime.page;
    const stacks = new Map<Task | undefined, string>();
    for (const { parent, index, stack } of this.#calls.splice(0)) {
      const child = parent.tasks[index];
      stacks.set(child?.type === "collector" ? child.suite : child, stack);
    }
    const add = (task: Task, own: PlanNode) => {
      this.#nodes.set(task, own);
      this.#tasks.set(task.id, task);
      if (task.type === "test" || (task === file && file.result?.state === "fail")) return;
      for (const child of task.tasks) add(child, plan.add(own, child.type, child.name, stacks.get(child) ?? ""));
    };
    add(file, node);
    await plan.update([]);
    const isWhole = plan.nodes.slice(node.number).every(({ kind, selected }) => kind !== "test" || selected);
    if (file.result?.state !== "fail") this.#select(file, undefined, isWhole);
  }

  /**
   * Gives whether anything in a suite is left to run. shut is the mode of a suite around it that does not run.
   * An empty suite, which Vitest fails, runs only with the whole file.
   */
  #select(suite: Suite, shut: Task["mode"] | undefined, isWhole: boolean): boolean {
    const { plan, report } = this.#runtime.page;
    let anyRuns = isWhole && suite.tasks.length === 0;
    for (const task of suite.tasks) {
      const node = this.nodeOf(task);
      const idle = task.mode === "skip" || task.mode === "todo" ? task.mode : shut;
      if (plan.serial) task.concurrent = false;
      // Vitest has already failed what has a .only that it does not allow.
      if (task.result?.state === "fail" && (task.type === "suite" || node.selected)) {
        anyRuns = true;
      } else if (task.type === "suite") {
        if (this.#select(task, idle, isWhole) && !idle) anyRuns = true;
        else if (idle) task.mode = idle;
        else this.#leaveOut(task);
      } else if (idle) {
        report.conclude(node, idle === "todo" ? "notImplemented" : "skipped");
      } else if (node.selected) {
        anyRuns = true;
      } else {
        this.#leaveOut(task);
      }
    }
    return anyRuns;
  }

  #leaveOut(task: Task): void {
    task.mode = "skip";
    this.#leftOut.add(task);
  }
}
