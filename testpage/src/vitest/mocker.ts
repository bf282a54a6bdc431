import { Linker, Mock, type Named, type Namespace, type Waiting } from "./mocklinker";
import type { Runtime } from "./runtime";

type Automatic = "automock" | "autospy";

/** The module "@vitest/mocker". */
interface MockerModule {
  mockObject(options: object, object: object, into?: object): Namespace;
  ManualMockedModule: new (name: string, id: string, url: string, factory: () => unknown) => { resolve(): Namespace | Promise<Namespace> };
}

/** Gives `vi` its functions for modules. */
export function installMocker(runtime: Runtime): void {
  const mocker = new Mocker(runtime);
  Object.assign(globalThis, { __vitest_mocker__: mocker });
  runtime.hooks.afterFile.push(() => {
    mocker.linker.reset();
  });
}

/** What `vi` calls. It also passes the importer, which is not needed: the build has resolved each path. */
class Mocker {
  readonly linker: Linker;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
    this.linker = new Linker(runtime.state.resolvingModules as Set<unknown>);
  }

  queueMock(path: string, _importer: string, how?: (() => unknown) | { spy?: boolean }): void {
    const named = this.#named(path);
    const mock = typeof how === "function" ? this.#fromFactory(named, how) : this.#automatic(named, how?.spy ? "autospy" : "automock");
    this.linker.mocks.set(named.target.id, mock);
  }

  queueUnmock(path: string): void {
    this.linker.mocks.delete(this.#named(path).target.id);
  }

  async importActual(path: string): Promise<Namespace> {
    const { target } = this.#named(path);
    return this.linker.importOriginal(target, this.linker.mocks.get(target.id)?.waiting ?? []);
  }

  async importMock(path: string): Promise<Namespace> {
    const named = this.#named(path);
    return (this.linker.mocks.get(named.target.id) ?? this.#automatic(named, "automock")).load([]);
  }

  mockObject(object: object, into?: object, type: Automatic = "automock"): Namespace {
    const { createMockInstance } = this.#runtime.internals.SpyModule as { createMockInstance: unknown };
    return this.#vitest().mockObject({ globalConstructors: { Object, Function, Array, Map, RegExp }, createMockInstance, type }, object, into);
  }

  getMockContext(): object {
    return { callstack: null };
  }

  #vitest(): MockerModule {
    return this.#runtime.require("@vitest/mocker") as MockerModule;
  }

  #named(path: string): Named {
    const named = this.linker.named.get(path);
    if (named) return named;
    throw new Error(`Footlight resolves a mocked module before the test runs, so "${path}" must be a string literal in the call, as in vi.mock("./file.js").`);
  }

  #fromFactory(named: Named, factory: () => unknown): Mock {
    const { target, format } = named;
    return new Mock(named, async () => {
      const made = await new (this.#vitest().ManualMockedModule)(target.name, target.id, target.id, factory).resolve();
      // Vite takes a factory's result for module.exports, and finds the names of Node's modules in their default export.
      if (format === "commonjs" && !made.__esModule) return namespaceOf({ ...made, default: made });
      return namespaceOf(format === "generated" && typeof made.default === "object" ? { ...made.default, ...made } : made);
    });
  }

  #automatic(named: Named, type: Automatic): Mock {
    const { target, standIn } = named;
    return new Mock(named, async (waiting: Waiting) => {
      if (standIn && type === "automock") return this.linker.importOriginal(standIn, waiting);
      return namespaceOf(this.mockObject(namespaceOf(await this.linker.importOriginal(target, waiting)), {}, type));
    });
  }
}

/** Returns exports as a browser shows those of a module. */
function namespaceOf(exports: Namespace): Namespace {
  const namespace = Object.create(null, { [Symbol.toStringTag]: { value: "Module" } }) as Namespace;
  for (const name of Object.keys(exports).sort()) namespace[name] = exports[name];
  return Object.freeze(namespace);
}
