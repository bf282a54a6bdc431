// eslint-disable-next-line @typescript-eslint/no-explicit-any -- only `any` admits every parameter list
export type AnyFunction = (...args: any[]) => unknown;

/** Stands between a function and its caller. proceed calls the function, on the same `this`. */
export type Interceptor<F extends AnyFunction, This = unknown> = (
  proceed: (...args: Parameters<F>) => ReturnType<F>,
  args: Parameters<F>,
  self: This,
) => ReturnType<F>;

const { apply, defineProperty } = Reflect;
const NativeProxy = Proxy;

/** Wraps a function. It keeps its properties, and its length, by which frameworks tell that it takes `done`. */
export function wrap<F extends AnyFunction, This = unknown>(original: F, interceptor: Interceptor<F, This>): F {
  return new NativeProxy(original, {
    apply: (target, self: This, args: Parameters<F>) =>
      interceptor((...passed) => apply(target, self, passed) as ReturnType<F>, args, self),
  });
}

/** Wraps a method in place, if this version of the framework has it. */
export function intercept<Owner extends object, Name extends keyof Owner>(
  owner: Owner,
  name: Name,
  interceptor: Interceptor<Extract<Owner[Name], AnyFunction>, Owner>,
): void {
  const original = owner[name];
  if (typeof original !== "function") return;
  const value = wrap(original as Extract<Owner[Name], AnyFunction>, interceptor);
  // Jasmine 6 answers an assignment with a warning, which would be put down to the user's suite.
  defineProperty(owner, name, { value, writable: true, configurable: true });
}
