import type { Bridge } from "../script/bridge";
import { intercept } from "../script/intercept";
import { longestTimeout } from "../script/natives";
import type { PlanNode } from "../script/plan";
import { type Env, type Jasmine, majorVersion } from "./api";

/**
 * Pauses a failing spec for its picture, ahead of each afterEach hook. Jasmine tells its reporters of a failure only
 * after those hooks, so this goes by the signs of one. They decide nothing but the picture.
 */
export class Failing {
  readonly #bridge: Bridge;
  readonly #signs = new Map<PlanNode | undefined, "failed" | "pending">();

  constructor(bridge: Bridge, env: Env) {
    this.#bridge = bridge;
    for (const name of ["expect", "expectAsync"] as const) {
      intercept(env, name, (proceed, args) => {
        const expectation = proceed(...args);
        if (!bridge.plan.photographs) return expectation;
        intercept(expectation.expector ?? {}, "buildMessage", (build, [result]) => {
          if (!result.pass) this.note("failed");
          return build(result);
        });
        return expectation;
      });
    }
    for (const [name, sign] of [["fail", "failed"], ["pending", "pending"]] as const) {
      intercept(env, name, (proceed, args) => {
        this.note(sign);
        proceed(...args);
      });
    }
  }

  note(sign: "failed" | "pending"): void {
    this.#signs.set(this.#bridge.report.current, sign);
  }

  /** Adds the pauses. It must come before any hook. brokeOff tells of the failures that leave no other sign. */
  pauseBeforeHooks(jasmine: Jasmine, env: Env, brokeOff: (spec: PlanNode) => boolean): void {
    // Before version 2.7, Jasmine would not wait for the promise.
    if (majorVersion(jasmine) === 2 && /^2\.[0-6]\./.test(jasmine.version)) return;
    const { plan, report } = this.#bridge;
    const pause = () => {
      const spec = report.current;
      if (!spec || !plan.photographs) return undefined;
      const sign = this.#signs.get(spec);
      return sign === "failed" || (!sign && brokeOff(spec)) ? report.photograph() : undefined;
    };
    // The last to be added is the first to run.
    env.afterEach(pause, longestTimeout);
    intercept(env, "afterEach", (proceed, args) => {
      proceed(...args);
      proceed(pause, longestTimeout);
    });
  }
}
