// How the host names elements and calls scripts. All the scripts of a document share one registry.

/** Takes and gives JSON values, or a promise of one. */
type Method = (params: never) => unknown;

interface Registry {
  handles: WeakMap<Element, number>;
  elements: WeakRef<Element>[];
  scripts: Map<string, Record<string, Method>>;
  handleOf(element: Element): number;
  elementOf(handle: number): Element | undefined;
  call(script: string, method: string, params: string): Promise<string | undefined>;
}

/** Some old libraries give arrays a toJSON that makes strings of them. */
function keepArrays(this: Record<string, unknown>, key: string, value: unknown): unknown {
  return Array.isArray(this[key]) ? this[key] : value;
}

function createRegistry(): Registry {
  const { parse, stringify } = JSON;
  return {
    handles: new WeakMap(),
    elements: [],
    scripts: new Map(),
    handleOf(element) {
      const handle = this.handles.get(element) ?? this.elements.push(new WeakRef(element));
      this.handles.set(element, handle);
      return handle;
    },
    elementOf(handle) {
      const element = this.elements[handle - 1]?.deref();
      return element?.isConnected && element.ownerDocument === document ? element : undefined;
    },
    async call(script, method, params) {
      const run = this.scripts.get(script)?.[method];
      if (!run) throw new Error(`the script ${script} offers no method ${method}`);
      return stringify(await run(parse(params) as never), "toJSON" in [] ? keepArrays : undefined);
    },
  };
}

const key = Symbol.for("footlight.handles");
if (!(key in globalThis)) Object.defineProperty(globalThis, key, { value: createRegistry() });
const registry = Reflect.get(globalThis, key) as Registry;

/** The element's number in this document, from 1. It does not keep the element alive. */
export function handleOf(element: Element): number {
  return registry.handleOf(element);
}

/** The element with the handle, unless it has left the document. */
export function elementOf(handle: number): Element | undefined {
  return registry.elementOf(handle);
}

/** Leaves a script's methods for the host to call. The name is the one by which the host knows the script. */
export function offer(name: string, methods: Record<string, Method>): void {
  registry.scripts.set(name, methods);
}
