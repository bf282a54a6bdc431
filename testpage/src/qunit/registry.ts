import type { Bridge } from "../script/bridge";
import { failureOf } from "../script/failure";
import { type AnyFunction, intercept, wrap } from "../script/intercept";
import { type PlanNode, root, within } from "../script/plan";
import { config, type Module, QUnit, type Test, type Variant } from "./api";

const variants = ["only", "skip", "todo", "if"] as const;

interface Held {
  module: Module;
  isOnly: boolean;
  register: () => void;
}

/**
 * Holds tests back from QUnit until the plan is known. QUnit fixes its queue as tests are registered, selects only by
 * name, and runs a module's `after` hook only when all the tests that it knows of have run.
 */
export class Registry {
  /** Called after each test that is held back. */
  onHeld?: () => void;
  /** Called before each test is given to QUnit. */
  onQueue?: (module: Module) => void;
  readonly #bridge: Bridge;
  readonly #suites = new Map<Module, PlanNode>();
  readonly #held = new Map<PlanNode, Held>();
  /** Within a module, QUnit makes the names of tests unique. */
  readonly #tests = new Map<Module, Record<string, PlanNode>>();
  readonly #onlySuites = new Set<PlanNode>();
  readonly #onlyTests: PlanNode[] = [];
  #declaring = root;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    this.#followModules();
    this.#holdTests();
  }

  nodeOf(test: Test | null | undefined): PlanNode | undefined {
    return test ? this.#tests.get(test.module)?.[test.testName] : undefined;
  }

  /** Asks for the plan, and gives QUnit the tests that are to run. */
  async release(): Promise<void> {
    const { plan, report } = this.#bridge;
    for (const node of await plan.update([...this.#onlyTests, ...this.#onlySuites])) {
      const held = this.#held.get(node) as Held;
      const inFocus = this.#onlySuites.size === 0 || within(node, (suite) => this.#onlySuites.has(suite));
      try {
        if (!inFocus || (this.#onlyTests.length > 0 && !held.isOnly) || !this.#queue(node, held)) report.conclude(node, "skipped");
      } catch (error) {
        report.fail(node, "errored", { ...failureOf(error), stack: node.stack });
      }
    }
  }

  /** Tells whether QUnit took the test: the suite's own filter may turn it down. */
  #queue(node: PlanNode, { module, register }: Held): boolean {
    const queued = config.queue.length;
    this.onQueue?.(module);
    inModule(module, register);
    if (config.queue.length === queued) return false;
    const tests = this.#tests.get(module) ?? (Object.create(null) as Record<string, PlanNode>);
    tests[String(module.tests.at(-1)?.name)] = node;
    this.#tests.set(module, tests);
    return true;
  }

  #followModules(): void {
    const { plan } = this.#bridge;
    const plainModule = QUnit.module;
    const follow = (isOnly: boolean) => (proceed: typeof plainModule, [name, ...rest]: Parameters<typeof plainModule>) => {
      const parent = this.#declaring;
      const node = plan.add(parent, "suite", name);
      if (isOnly) this.#onlySuites.add(node);
      const scope = rest.at(-1);
      if (typeof scope === "function") {
        rest[rest.length - 1] = wrap(scope as AnyFunction, (define, args: unknown[]) => {
          this.#suites.set(config.currentModule, node);
          this.#declaring = node;
          const result = plan.define(node, () => define(...args));
          this.#declaring = parent;
          return result;
        });
      }
      // QUnit.module.only would drop the other modules, whose tests are to be shown as skipped.
      (isOnly ? plainModule : proceed)(name, ...rest);
      if (typeof scope !== "function") this.#suites.set(config.currentModule, node);
    };
    for (const variant of variants) intercept(plainModule, variant, follow(variant === "only"));
    intercept(QUnit, "module", follow(false));
  }

  #holdTests(): void {
    const plainEach = QUnit.test.each;
    const holding = (variant?: Variant) => (proceed: AnyFunction, args: unknown[]) => {
      this.#hold(args[0], variant, () => proceed(...args));
    };
    for (const variant of [undefined, ...variants]) {
      const definer = variant ? QUnit.test[variant] : QUnit.test;
      if (definer && plainEach) {
        intercept(definer, "each", (_, [name, ...rest]) => {
          const condition = variant === "if" ? rest.splice(0, 1) : [];
          const [data, body] = rest as [object, AnyFunction];
          const values: unknown[] = Array.isArray(data) ? data : Object.values(data);
          namesGivenBy(() => plainEach(name, data, () => undefined)).forEach((caseName, index) => {
            const withData = function (this: unknown, assert: unknown) {
              return body.call(this, assert, values[index]);
            };
            this.#hold(caseName, variant, () => definer(caseName, ...condition, withData));
          });
        });
      }
      if (!variant) continue;
      intercept(QUnit.test, variant, holding(variant));
      intercept(QUnit, variant, holding(variant));
    }
    intercept(QUnit, "test", holding());
  }

  #hold(name: unknown, variant: Variant | undefined, register: () => void): void {
    const module = config.currentModule;
    const node = this.#bridge.plan.add(this.#suites.get(module) ?? root, "test", name);
    this.#held.set(node, { module, isOnly: variant === "only", register });
    if (variant === "only") this.#onlyTests.push(node);
    this.onHeld?.();
  }
}

function inModule(module: Module, register: () => void): void {
  const { currentModule } = config;
  config.currentModule = module;
  try {
    register();
  } finally {
    config.currentModule = currentModule;
  }
}

/** Lets QUnit name the cases of a test.each, which each version does in its own way, in a module that never runs. */
function namesGivenBy(register: () => void): string[] {
  const scratch = { ...config.currentModule, tests: [] as Module["tests"], parentModule: null, suiteReport: { fullName: [], pushTest() {} } };
  const { queue } = config;
  config.queue = [];
  try {
    inModule(scratch, register);
  } finally {
    config.queue = queue;
  }
  return scratch.tests.map((test) => test.name);
}
