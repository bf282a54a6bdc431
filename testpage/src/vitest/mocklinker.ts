// Decides what each import gives, in a page that executor/script/vitest/mocks has built.

export type Namespace = Record<string, unknown>;

/** A module of the bundle, which is evaluated when it is first loaded. */
export interface Target {
  id: string;
  /** As some import spells it. */
  name: string;
  load(): Promise<{ namespace: Namespace }>;
  loadNow(): { namespace: Namespace };
}

/** The module that a call such as vi.mock names, and its file in a __mocks__ folder. */
export interface Named {
  target: Target;
  standIn?: Target;
  /** Node's own modules are among the generated ones. */
  format: "module" | "commonjs" | "generated";
}

/** The mocks that are being made and wait for an import, which therefore cannot wait for them. */
export type Waiting = readonly Mock[];

export class Mock {
  namespace?: Namespace;
  /** Whether an import of a name that it lacks is an error, as it is not for CommonJS. */
  readonly strict: boolean;
  waiting: Waiting = [];
  #made?: Promise<{ namespace: Namespace }>;
  readonly #make: (waiting: Waiting) => Promise<Namespace>;

  constructor({ format }: Named, make: (waiting: Waiting) => Promise<Namespace>) {
    this.strict = format !== "commonjs";
    this.#make = make;
  }

  async load(waiting: Waiting): Promise<Namespace> {
    if (!this.#made) {
      this.waiting = [...waiting, this];
      this.#made = this.#make(this.waiting).then((namespace) => ({ namespace: (this.namespace = namespace) }));
    }
    return (await this.#made).namespace;
  }
}

export class Linker {
  /** For each module, the modules that may be mocked and that its static imports meet first. The bundle sets it. */
  gates: Record<string, string[] | undefined> = {};
  readonly mocks = new Map<string, Mock>();
  readonly named = new Map<string, Named>();
  /** What static imports give, where null is the original. As in a browser, the first import decides for all. */
  readonly #linked = new Map<string, Mock | null>();
  readonly #deferred = new Map<string, (() => Promise<void>)[]>();
  readonly #pending: Set<unknown>;

  /** @param pending has a member for each import that is under way. */
  constructor(pending: Set<unknown>) {
    this.#pending = pending;
  }

  /** Returns what stands for the path in a call such as vi.mock. */
  name(named: Named): string {
    const path = named.standIn ? `${named.target.id} (${named.standIn.id})` : named.target.id;
    this.named.set(path, named);
    return path;
  }

  import(target: Target): Promise<Namespace> {
    return this.#import(target.id, () => this.importOriginal(target, []));
  }

  importComputed(importer: string, [specifier]: unknown[], load: () => Promise<Namespace>): Promise<Namespace> {
    const path = importer.split("/").slice(0, -1);
    for (const step of String(specifier).split("/")) {
      if (step === "..") path.pop();
      else if (step !== ".") path.push(step);
    }
    const id = path.join("/");
    return this.#import(id, () => this.#prepare(id, []).then(load));
  }

  async importOriginal(target: Target, waiting: Waiting): Promise<Namespace> {
    await this.#prepare(target.id, waiting);
    return (await target.load()).namespace;
  }

  /** Notes an import statement of a file that mocks, and returns its names, by their positions. */
  defer(importer: string, target: Target, names: string[]): Namespace {
    let namespace: Namespace | undefined;
    const imports = this.#deferred.get(importer) ?? [];
    imports.push(async () => void (namespace = await this.import(target)));
    this.#deferred.set(importer, imports);
    const read = (name: string) => {
      if (namespace) return name === "*" ? namespace : namespace[name];
      throw new ReferenceError(`Cannot access "${name}" of "${target.name}" before initialization: vi.mock and vi.hoisted run before the imports.`);
    };
    return withGetters(names.map((name, i) => [`_${i}`, () => read(name)]));
  }

  async importDeferred(importer: string): Promise<void> {
    for (const load of this.#deferred.get(importer)?.splice(0) ?? []) await load();
  }

  /** Returns what a static import gives, with the default export as "__default". */
  gate(target: Target, importer: string, names: string[]): Namespace {
    const mock = this.#linked.has(target.id) ? this.#linked.get(target.id) : this.mocks.get(target.id);
    if (mock && !mock.namespace && !this.#linked.has(target.id)) {
      throw new Error(`${importer} was loaded in a way that cannot wait for the mock of "${target.name}". Load it with an import.`);
    }
    // A mock is unfinished here only if its own original has led back to it. It takes over once it is made.
    const namespace = mock?.namespace ?? target.loadNow().namespace;
    const missing = mock?.namespace && mock.strict && names.find((name) => !(name in namespace));
    if (missing) {
      throw new SyntaxError(`The mock of "${target.name}" does not provide an export named "${missing}", which ${importer} imports. Return it from the factory of vi.mock.`);
    }
    const read = (name: string) => () => (mock?.namespace ?? namespace)[name];
    return Object.defineProperty(withGetters(Object.keys(namespace).map((name) => [name, read(name)])), "__default", { get: read("default") });
  }

  /** Comes before the gate of a module that awaits at its top level. */
  async awaitOriginal(target: Target): Promise<void> {
    if (!this.#linked.get(target.id)) await target.load();
  }

  reset(): void {
    this.mocks.clear();
    this.#linked.clear();
  }

  async #import(id: string, original: () => Promise<Namespace>): Promise<Namespace> {
    const token = {};
    this.#pending.add(token);
    try {
      const mock = this.#link(id);
      return await (mock ? mock.load([]) : original());
    } finally {
      this.#pending.delete(token);
    }
  }

  #link(id: string): Mock | null {
    if (!this.#linked.has(id)) this.#linked.set(id, this.mocks.get(id) ?? null);
    return this.#linked.get(id) ?? null;
  }

  /** Makes the mocks that a module's static imports will need. */
  async #prepare(id: string, waiting: Waiting, seen = new Set([id])): Promise<void> {
    for (const gate of this.gates[id] ?? []) {
      if (seen.has(gate)) continue;
      seen.add(gate);
      const mock = this.#link(gate);
      if (!mock) await this.#prepare(gate, waiting, seen);
      else if (!waiting.includes(mock)) await mock.load(waiting);
    }
  }
}

function withGetters(members: [string, () => unknown][]): Namespace {
  return Object.defineProperties<Namespace>({}, Object.fromEntries(members.map(([name, get]) => [name, { get, enumerable: true }])));
}
