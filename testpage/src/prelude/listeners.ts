import type { Channel } from "../channel";

/** Tells whether tests listen for uncaught errors themselves. The platform has no way to list listeners. */
export function watchListeners(): Pick<Channel, "expects" | "harness"> {
  const listeners = new Map<string, Set<unknown>>([
    ["error", new Set()],
    ["unhandledrejection", new Set()],
  ]);
  let inHarness = false;

  // On the prototype, because a property of window would be a leaked global.
  const observe = (method: "addEventListener" | "removeEventListener", note: (set: Set<unknown>, args: unknown[]) => void) => {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- the proxy passes its receiver on
    EventTarget.prototype[method] = new Proxy(EventTarget.prototype[method], {
      apply(native, target: unknown, args: unknown[]) {
        const set = (target ?? window) === window ? listeners.get(args[0] as string) : undefined;
        if (set) note(set, args);
        Reflect.apply(native, target, args);
      },
    });
  };
  const listen = window.addEventListener.bind(window);
  observe("addEventListener", (set, [type, listener, options]) => {
    if (inHarness) return;
    set.add(listener);
    const { once, signal } = (typeof options === "object" ? (options ?? {}) : {}) as AddEventListenerOptions;
    const forget = () => set.delete(listener);
    if (once) listen(type as string, forget, { once });
    if (signal) signal.addEventListener("abort", forget);
  });
  observe("removeEventListener", (set, [, listener]) => set.delete(listener));

  return {
    expects: (type) => Boolean(listeners.get(type)?.size),
    harness(setup) {
      const outer = inHarness;
      inHarness = true;
      try {
        return setup();
      } finally {
        inHarness = outer;
      }
    },
  };
}
