import { clearTimer, now, setTimer } from "../script/natives";

interface Timer {
  id: number;
  limit: number;
  fire: () => void;
}

/**
 * The time and the timers by which Vitest times tests and hooks out. It takes both from the globals as it loads,
 * so these stand in for them then. They tell the limit of each test and hook, and can be stopped.
 */
export class Clock {
  /** Called as a test or hook that has a limit begins. */
  onTimed?: (limit: number) => void;
  readonly #debug: boolean;
  #latest?: Timer;
  #timed?: Timer;
  #nextIsTimed = false;
  #stoppedAt?: number;
  #excused = 0;

  constructor(debug: boolean) {
    this.#debug = debug;
  }

  lendTime<Result>(load: () => Result): Result {
    performance.now = () => (this.#stoppedAt ?? now()) - this.#excused;
    try {
      return load();
    } finally {
      Reflect.deleteProperty(performance, "now");
    }
  }

  lendTimers<Result>(setUp: () => Result): Result {
    const original = { setTimeout };
    Object.assign(globalThis, { setTimeout: this.#setTimeout });
    try {
      return setUp();
    } finally {
      Object.assign(globalThis, original);
    }
  }

  /** Tells the timers of tests and hooks from Vitest's others, by what it notes on its runner around them. */
  watch(runner: object): void {
    // Version 4 notes the limit just before it sets the timer, and version 5 the timer just after.
    observe(runner, "_currentTaskTimeout", (limit) => (this.#nextIsTimed = limit !== undefined));
    observe(runner, "_deadline", (deadline) => {
      const latest = this.#latest;
      if (latest && latest !== this.#timed && (deadline as { timer?: number } | undefined)?.timer === latest.id) this.#begin(latest);
    });
  }

  /** Stops the clock for the running test or hook, and gives a way to time that one out. */
  stop(): (() => void) | undefined {
    const timed = this.#timed;
    if (!timed) return undefined;
    clearTimer(timed.id);
    this.#stoppedAt ??= now();
    return () => timed === this.#timed && timed.fire();
  }

  readonly #setTimeout = (fire: () => void, limit = 0, ...args: unknown[]): number => {
    const timer = (this.#latest = { id: setTimer(fire, limit, ...args), limit, fire });
    if (this.#nextIsTimed) this.#begin(timer);
    return timer.id;
  };

  #begin(timer: Timer): void {
    this.#nextIsTimed = false;
    this.#timed = timer;
    this.#excused += now() - (this.#stoppedAt ?? now());
    this.#stoppedAt = undefined;
    this.onTimed?.(timer.limit);
    if (this.#debug) this.stop();
  }
}

function observe(owner: object, name: string, onSet: (value: unknown) => unknown): void {
  let value: unknown;
  Object.defineProperty(owner, name, { get: () => value, set: (next) => void onSet((value = next)) });
}
