// Drives wasm-bindgen-test's runtime, in the page or in a worker. Each test gets a context of its own, so that its
// verdict is known as it ends. All share one instance of the module, as they do in wasm-bindgen-test-runner.

interface Context {
  include_ignored?(include: boolean): void;
  /** Before wasm-bindgen 0.2.100, the runtime read the command line itself. */
  args?(args: string[]): void;
  run(tests: unknown[]): Promise<boolean>;
}

/** The module that wasm-bindgen writes. */
export interface Glue {
  default: (source: unknown) => Promise<Record<string, unknown>>;
  WasmBindgenTestContext?: new (isBench: boolean) => Context;
}

/** One test to run. A dry run has the runtime name the test, and runs none of it. */
export interface Order {
  export: string;
  includeIgnored: boolean;
  dry: boolean;
}

/** The runtime's verdict, and all that it has printed. */
export interface Report {
  ok: boolean;
  text: string;
  /** The trap that has kept the runtime from giving a verdict. */
  trap?: string;
}

export type Runner = (order: Order) => Promise<Report>;

// A panic's own frames would use up the usual ten.
const stackDepth = 100;

/** Instantiates the module. Panics and exceptions that nothing catches go to stray: they fail no test by themselves. */
export async function openHarness(glue: Glue, source: WebAssembly.Module | string, stray: (reason: unknown) => void): Promise<Runner> {
  const TestContext = glue.WasmBindgenTestContext;
  if (!TestContext) throw new Error("its wasm-bindgen-test has no WasmBindgenTestContext, which Footlight needs");
  const output = { textContent: "" };
  let dry = false;
  let thrown: unknown;
  let giveUp: ((report: Report) => void) | undefined;
  Object.assign(Error, { stackTraceLimit: stackDepth });
  Object.assign(globalThis, {
    __wbg_test_invoke(poll: () => void) {
      if (dry) throw new Error("not run");
      try {
        poll();
      } catch (error) {
        thrown ??= error;
        throw error;
      }
    },
    __wbg_test_output_writeln(line: string) {
      output.textContent += line + "\n";
    },
  });
  // wasm-bindgen 0.2.93 put the argument in an object.
  const exports = await glue.default(String(glue.default).includes("module_or_path") ? { module_or_path: source } : source);

  const newContext = () => printingTo(output, () => new TestContext(false));
  const strayed = (reason: unknown) => {
    if (!(reason instanceof WebAssembly.RuntimeError)) {
      stray(reason);
    } else if (/unreachable/i.test(reason.message)) {
      stray(reason);
      // A panic in a spawned task leaves the other tasks queued until a new one comes.
      void newContext().run([]);
    } else {
      // After an overflow of Rust's stack, every call into the module traps: the runtime's own too.
      giveUp?.({ ok: false, text: "", trap: describe(thrown ?? reason) });
    }
  };
  addEventListener("error", (event) => {
    strayed(event.error ?? event.message);
  });
  addEventListener("unhandledrejection", (event) => {
    strayed(event.reason);
  });

  return async (order) => {
    const context = newContext();
    if (order.includeIgnored) {
      if (context.include_ignored) context.include_ignored(true);
      else context.args?.(["--include-ignored"]);
    }
    output.textContent = "";
    dry = order.dry;
    thrown = undefined;
    const judged = context.run([exports[order.export]]).then((ok) => ({ ok, text: output.textContent }));
    return Promise.race([judged, new Promise<Report>((resolve) => (giveUp = resolve))]);
  };
}

/** In a page, a new context looks for an element to print to. It is given one that no test can remove or see. */
function printingTo<Result>(output: object, make: () => Result): Result {
  if (typeof document === "undefined") return make();
  Object.defineProperty(document, "getElementById", { value: () => output, configurable: true });
  try {
    return make();
  } finally {
    Reflect.deleteProperty(document, "getElementById");
  }
}

/** Prints an error with its stack, which in some browsers lacks the message. */
export function describe(reason: unknown): string {
  const stack = (reason instanceof Error && reason.stack) || "";
  return stack.startsWith(String(reason)) ? stack : `${String(reason)}\n${stack}`;
}
