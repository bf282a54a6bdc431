import type { Channel, Listener } from "../channel";

type Added = Map<unknown, Listener>;

/** Tells whether tests listen for uncaught errors themselves. The platform has no way to list listeners. */
export function watchListeners(): Pick<Channel, "expects" | "listeners" | "harness"> {
  const listeners = new Map<string, Added>([
    ["error", new Map()],
    ["unhandledrejection", new Map()],
  ]);
  let inHarness = false;

  // On the prototype, because a property of window would be a leaked global.
  const observe = (method: "addEventListener" | "removeEventListener", note: (set: Added, args: unknown[]) => void) => {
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
    set.set(listener, { type, listener, script: document.currentScript } as Listener);
    const { once, signal } = (typeof options === "object" ? (options ?? {}) : {}) as AddEventListenerOptions;
    const forget = () => set.delete(listener);
    if (once) listen(type as string, forget, { once });
    if (signal) signal.addEventListener("abort", forget);
  });
  observe("removeEventListener", (set, [, listener]) => set.delete(listener));

  return {
    expects: (type) => Boolean(listeners.get(type)?.size),
    listeners: () => [...listeners.values()].flatMap((added) => [...added.values()]),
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
