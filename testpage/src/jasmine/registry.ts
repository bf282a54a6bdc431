import type { Bridge } from "../script/bridge";
import { type AnyFunction, intercept, wrap } from "../script/intercept";
import { clearTimer, longestTimeout, setTimer } from "../script/natives";
import { type PlanNode, root, within } from "../script/plan";
import { type Env, hookDefiners, type Jasmine, majorVersion, type Spec, specDefiners, suiteDefiners } from "./api";

/** Follows what is registered with Jasmine, and each hook and body as it runs: reporters hear of neither. */
export class Registry {
  readonly focused: PlanNode[] = [];
  /** Those that are not in the plan's run must be switched off. */
  readonly specs = new Map<PlanNode, Spec>();
  /** Takes the timer of the hook or body that began last. */
  takeTimer?: () => (error: Error) => void;
  readonly #bridge: Bridge;
  readonly #jasmine: Jasmine;
  readonly #nodes = new Map<string, PlanNode>();
  readonly #bodyless = new Set<PlanNode>();
  readonly #switchedOff = new Set<PlanNode>();
  /** Hooks and bodies that have begun and not ended well. */
  readonly #unfinished = new Set<{ owner?: PlanNode; kind: "hook" | "body" }>();
  #declaring = root;

  constructor(bridge: Bridge, jasmine: Jasmine, env: Env) {
    this.#bridge = bridge;
    this.#jasmine = jasmine;
    this.#followSuites(env);
    this.#followSpecs(env);
    for (const definer of hookDefiners) {
      intercept(env, definer, (proceed, [body, timeout]) => {
        const suite = definer.endsWith("All") ? this.#declaring : undefined;
        proceed(this.#watched(this.#tracked(body, "hook"), timeout, suite), bridge.debug ? longestTimeout : timeout);
      });
    }
  }

  nodeOf({ id }: { id: string }): PlanNode | undefined {
    return this.#nodes.get(id);
  }

  /** Whether a spec was written without a body, as opposed to being switched off. */
  isTodo(spec: PlanNode): boolean {
    return this.#bodyless.has(spec) && !within(spec, (node) => this.#switchedOff.has(node));
  }

  /** Whether a hook that ran for a spec threw, was rejected or timed out. */
  hasFailedHook(spec: PlanNode): boolean {
    return [...this.#unfinished].some(({ owner, kind }) => kind === "hook" && within(spec, (node) => node === owner));
  }

  /** Whether the running spec or one of its hooks has not ended well, or Jasmine says that it has failed. */
  brokeOff(spec: PlanNode): boolean {
    return this.specs.get(spec)?.status?.() === "failed" || [...this.#unfinished].some(({ owner }) => owner === spec);
  }

  #followSuites(env: Env): void {
    const { plan } = this.#bridge;
    const addPlaceholder = env.it.bind(env, "placeholder");
    const refusesEmpty = majorVersion(this.#jasmine) >= 4;
    for (const definer of suiteDefiners) {
      intercept(env, definer, (proceed, [name, body]) => {
        if (typeof body !== "function") return proceed(name, body);
        const parent = this.#declaring;
        const node = plan.add(parent, "suite", name);
        const isEmpty = () => refusesEmpty && plan.nodes.at(-1) === node;
        if (definer === "fdescribe") this.focused.push(node);
        if (definer === "xdescribe") this.#switchedOff.add(node);

        const guarded = wrap(body as AnyFunction, (define) => {
          this.#declaring = node;
          plan.define(node, () => {
            define();
            if (isEmpty()) throw new Error("describe with no children (describe() or it())");
          });
          // Jasmine's own refusal would leave it nesting all that follows inside this suite.
          if (isEmpty()) addPlaceholder();
          this.#declaring = parent;
        });
        const suite = proceed(name, guarded);
        this.#nodes.set(suite.id, node);
        return suite;
      });
    }
  }

  #followSpecs(env: Env): void {
    for (const definer of specDefiners) {
      intercept(env, definer, (proceed, args) => {
        const [name, body, timeout] = args;
        if (body) args[1] = this.#watched(this.#tracked(body, "body"), timeout);
        if (body && this.#bridge.debug) args[2] = longestTimeout;
        const spec = proceed(...args);
        // Up to version 4, xit goes through it.
        let node = this.nodeOf(spec);
        if (!node) {
          node = this.#bridge.plan.add(this.#declaring, "test", name);
          this.#nodes.set(spec.id, node);
          this.specs.set(node, spec);
        }
        if (definer === "fit") this.focused.push(node);
        if (definer === "xit") this.#switchedOff.add(node);
        if (!body) this.#bodyless.add(node);
        return spec;
      });
    }
  }

  /** Makes a function restart the watchdog, for a suite or else for the running spec. */
  #watched(body: unknown, timeout: number | undefined, suite?: PlanNode): unknown {
    if (typeof body !== "function") return body;
    const { report } = this.#bridge;
    return wrap(body as AnyFunction, (proceed, args) => {
      const owner = suite ?? report.current;
      if (owner) report.enter(owner, timeout || this.#jasmine.DEFAULT_TIMEOUT_INTERVAL);
      return proceed(...(args as unknown[]));
    });
  }

  /** Makes a hook or body count as unfinished until it ends well, in any of the three ways that it can. */
  #tracked(body: unknown, kind: "hook" | "body"): unknown {
    if (typeof body !== "function") return body;
    const { report } = this.#bridge;
    return wrap(body as AnyFunction, (proceed, [done]) => {
      const attempt = { owner: report.current, kind };
      this.#unfinished.add(attempt);
      const timer = latestTimer();
      let state: "running" | "ended" | "timedOut" = "running";
      let fail = (done as { fail?: AnyFunction } | undefined)?.fail;
      this.takeTimer = () => {
        if (fail && state === "running") clearTimer(timer);
        return (error) => {
          if (state !== "running" || report.current !== attempt.owner) return;
          state = "timedOut";
          fail?.(error);
        };
      };
      const finishing = (callback: AnyFunction, well = true) =>
        wrap(callback, (call, args: unknown[]) => {
          if (state === "timedOut") return undefined;
          state = "ended";
          if (well && !(args[0] instanceof Error)) this.#unfinished.delete(attempt);
          return call(...args);
        });
      if (done) return proceed(finishing(done as AnyFunction));

      const result = proceed() as PromiseLike<unknown> | undefined;
      if (typeof result?.then === "function") {
        return { then: (resolve: AnyFunction, reject: AnyFunction) => result.then(finishing(resolve), finishing((fail = reject), false)) };
      }
      this.#unfinished.delete(attempt);
      return result;
    });
  }
}

/** Jasmine sets its timer just before it calls a hook or body, and keeps the id to itself. Browsers count ids up by one. */
function latestTimer(): number {
  const next = setTimer(() => {});
  clearTimer(next);
  return next - 1;
}
