import type { Bridge } from "../script/bridge";
import { type AnyFunction, intercept } from "../script/intercept";
import { type Env, hookDefiners, type Jasmine, type JasmineRequire, specDefiners, suiteDefiners } from "./api";

/** Calls connect with an Env whose methods it may replace, as soon as Jasmine has been booted. */
export function boot({ selfStarting, strays }: Bridge, connect: (jasmine: Jasmine, env: Env) => void): void {
  const globals = window as unknown as { jasmineRequire?: JasmineRequire; jasmine: Jasmine };
  const parts = globals.jasmineRequire;
  if (!parts?.core) {
    globals.jasmine = standIn(globals.jasmine);
    connect(globals.jasmine, globals.jasmine.getEnv());
    return;
  }

  intercept(parts, "core", (proceed, args) => {
    const jasmine = proceed(...args);
    // Any later instance is a test's own.
    if (!globals.jasmine) connect(jasmine, strays.takeFrom(() => jasmine.getEnv()));
    return jasmine;
  });
  if (selfStarting) return;
  const jasmine = (globals.jasmine = parts.core(parts));
  Object.assign(window, parts.interface(jasmine, jasmine.getEnv()));
}

/** From version 7 Jasmine boots itself, and is frozen. This puts a copy that can be changed in front of it. */
function standIn(jasmine: Jasmine): Jasmine {
  const env = { ...jasmine.getEnv() };
  for (const name of [...suiteDefiners, ...specDefiners, ...hookDefiners, "expect", "expectAsync", "fail", "pending"] as const) {
    Reflect.set(window, name, (...args: unknown[]) => (env[name] as AnyFunction)(...args));
  }
  const changed: Partial<Jasmine> = {
    getEnv: () => env,
    spyOnGlobalErrorsAsync: async (body) => env.spyOnGlobalErrorsAsync?.(body),
  };
  return new Proxy(Object.setPrototypeOf(changed, jasmine) as Jasmine, {
    set: (_, name, value) => Reflect.set(jasmine, name, value),
  });
}

/** Applies a project's options, which are those of env.configure and karma-jasmine's timeoutInterval. */
export function configure(jasmine: Jasmine, env: Env, { timeoutInterval, ...options }: Bridge["options"]): void {
  if (typeof timeoutInterval === "number") jasmine.DEFAULT_TIMEOUT_INTERVAL = timeoutInterval;
  if (env.configure) {
    env.configure(options);
    return;
  }
  if ("random" in options) env.randomizeTests?.(options["random"]);
  env.seed?.(options["seed"]);
  env.throwOnExpectationFailure?.(options["stopOnFailure"] ?? options["oneFailurePerSpec"]);
  env.stopOnSpecFailure?.(options["failFast"]);
}
