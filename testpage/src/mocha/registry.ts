import { type AnyFunction, intercept } from "../script/intercept";
import { type Plan, type PlanNode, root } from "../script/plan";
import { Mocha, mocha, type Runnable, type Suite } from "./api";

type Definers = Record<string, AnyFunction & { only?: AnyFunction; skip?: AnyFunction }>;

/** Follows what is registered with Mocha, through any interface. */
export class Registry {
  readonly #nodes = new Map<Suite | Runnable, PlanNode>([[mocha.suite, root]]);
  readonly #suites = new Map<PlanNode, Suite>([[root, mocha.suite]]);
  readonly #todo = new Set<Runnable>();
  readonly #plan: Plan;
  readonly #wrapped = new Set<unknown>();

  constructor(plan: Plan) {
    this.#plan = plan;
    intercept(Mocha.Suite.prototype, "addSuite", (proceed, [suite], parent) => {
      const node = this.#add(parent, "suite", suite);
      if (node) this.#suites.set(node, suite);
      return proceed(suite);
    });
    intercept(Mocha.Suite.prototype, "addTest", (proceed, [test], parent) => {
      this.#add(parent, "test", test);
      return proceed(test);
    });
    // A retry runs a copy.
    intercept(Mocha.Test.prototype, "clone", (proceed, _, test) => {
      const [copy, node] = [proceed(), this.nodeOf(test)];
      if (node) this.#nodes.set(copy, node);
      return copy;
    });
    intercept(mocha, "ui", (proceed, args) => {
      const result = proceed(...args);
      this.#watchInterface(window as unknown as Definers);
      return result;
    });
  }

  /** Gives nothing for what belongs to another instance of Mocha, which a test may make. */
  nodeOf(item: Suite | Runnable | undefined): PlanNode | undefined {
    return item && this.#nodes.get(item);
  }

  suiteOf(node: PlanNode): Suite | undefined {
    return this.#suites.get(node);
  }

  /** Whether a test was written without a body, as opposed to being switched off. */
  isTodo(test: Runnable): boolean {
    return this.#todo.has(test);
  }

  focused(): (PlanNode | undefined)[] {
    return [...this.#suites.values()].flatMap((suite) => [...suite._onlyTests, ...suite._onlySuites]).map((item) => this.nodeOf(item));
  }

  #add(parent: Suite, kind: PlanNode["kind"], item: Suite | Runnable): PlanNode | undefined {
    const parentNode = this.nodeOf(parent);
    if (!parentNode) return undefined;
    const node = this.#plan.add(parentNode, kind, item.title);
    this.#nodes.set(item, node);
    return node;
  }

  /** Wraps the globals of the bdd and tdd interfaces that are new. */
  #watchInterface(globals: Definers): void {
    const watch = (names: string[], wrapDefiner: (name: string, definer: Definers[string]) => void) => {
      for (const name of names) {
        const definer = globals[name];
        if (typeof definer !== "function" || this.#wrapped.has(definer)) continue;
        wrapDefiner(name, definer);
        this.#wrapped.add(globals[name]);
      }
    };
    watch(["describe", "context", "xdescribe", "xcontext", "suite"], (name, definer) => {
      intercept(definer, "only", this.#guardBody);
      intercept(definer, "skip", this.#guardBody);
      intercept(globals, name, this.#guardBody);
    });
    // Skipping a test registers it without its body, through the plain function.
    watch(["it", "specify", "test"], (name, definer) => {
      intercept(definer, "skip", this.#noteSkipped);
      intercept(globals, name, this.#noteTodo);
    });
    watch(["xit", "xspecify"], (name) => intercept(globals, name, this.#noteSkipped));
  }

  readonly #guardBody = (proceed: AnyFunction, args: unknown[]): unknown => {
    const [title, body] = args;
    if (typeof body !== "function") return proceed(...args);
    const define = (suite: Suite) => this.#plan.define(this.nodeOf(suite) ?? root, () => body.call(suite));
    return proceed(title, function (this: Suite) {
      return define(this);
    });
  };

  readonly #noteTodo = (proceed: AnyFunction, args: unknown[]): unknown => {
    const test = proceed(...args) as Runnable | undefined;
    if (test?.parent && !args[1] && !test.parent.isPending()) this.#todo.add(test);
    return test;
  };

  readonly #noteSkipped = (proceed: AnyFunction, args: unknown[]): unknown => {
    const result = proceed(...args);
    const last = this.#suites.get(this.#plan.nodes.at(-1)?.parent ?? root)?.tests.at(-1);
    if (last) this.#todo.delete(last);
    return result;
  };
}
