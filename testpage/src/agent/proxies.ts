/** Teaches the agent a user's own control. */
export interface ControlProxy {
  name: string;
  matches(element: Element): boolean;
  properties?(element: Element): Record<string, unknown> | undefined;
  data?(element: Element): unknown;
}

/** Runs a proxy's code, so that its errors say whose they are. */
export function consult<Answer>(proxy: ControlProxy, ask: () => Answer): Answer {
  try {
    return ask();
  } catch (cause) {
    const hint = cause instanceof ReferenceError ? " (its functions cannot use the variables around them)" : "";
    throw new Error(`the proxy "${proxy.name}" threw ${String(cause)}${hint}`, { cause });
  }
}

export function proxyOf(element: Element, proxies: readonly ControlProxy[]): ControlProxy | undefined {
  for (let i = proxies.length - 1; i >= 0; i--) {
    const proxy = proxies[i]!;
    if (consult(proxy, () => proxy.matches(element))) return proxy;
  }
  return undefined;
}
