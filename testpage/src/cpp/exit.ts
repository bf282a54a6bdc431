// Emscripten calls onExit only in a build with EXIT_RUNTIME, so the status has to be seen in other ways.

/** The names under which a module that Asyncify has transformed exports two functions. */
export interface Asyncify {
  main: string;
  startUnwind: string;
}

type Export = (...args: unknown[]) => unknown;

/** Calls exited with the status once main has returned or exit was called, on whichever thread. */
export function watchExit(build: { proxied: boolean; asyncify: Asyncify | null }, exited: (status: number) => void): void {
  // The script takes main's first return for an exit, even if main has only moved to a thread or gone to sleep.
  let premature = build.proxied;
  let returned: number | undefined;
  onExitStatus((status) => {
    if (!premature) exited(returned ?? status);
    premature = false;
  });

  const { asyncify } = build;
  if (!asyncify || build.proxied) return;
  let sleeps = false;
  let woken = false;
  replaceExports((exports) => {
    const main = exports[asyncify.main] as Export | undefined;
    const startUnwind = exports[asyncify.startUnwind] as Export | undefined;
    if (!main || !startUnwind) return exports;
    return {
      ...exports,
      [asyncify.startUnwind]: (...args: unknown[]) => {
        sleeps = true;
        return startUnwind(...args);
      },
      [asyncify.main]: (...args: unknown[]) => {
        sleeps = false;
        const status = main(...args) as number;
        if (sleeps as boolean) {
          premature = !woken;
          woken = true;
        } else {
          // The script drops what main returns after a sleep. It may still have exit handlers to run.
          returned = status;
          queueMicrotask(() => {
            exited(status);
          });
        }
        return status;
      },
    };
  });
}

/** Every exit throws an ExitStatus, which the script catches itself. It can be seen only as it is given its status. */
function onExitStatus(report: (status: number) => void): void {
  Object.defineProperty(Object.prototype, "status", {
    configurable: true,
    set(this: { name?: unknown }, value: unknown) {
      Reflect.defineProperty(this, "status", { value, writable: true, enumerable: true, configurable: true });
      if (this.name === "ExitStatus") report(Number(value));
    },
  });
}

function replaceExports(replace: (exports: WebAssembly.Exports) => WebAssembly.Exports): void {
  const instantiate = WebAssembly.instantiate as (...args: unknown[]) => Promise<WebAssembly.Instance | { instance: WebAssembly.Instance }>;
  Reflect.set(WebAssembly, "instantiate", async (...args: unknown[]) => {
    const result = await instantiate(...args);
    const instance = "instance" in result ? result.instance : result;
    Object.defineProperty(instance, "exports", { value: replace(instance.exports) });
    return result;
  });
}
