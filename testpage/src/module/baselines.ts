import type { Bridge } from "../script/bridge";

interface Check {
  key: string;
  text: string;
  stack: string;
  /** What to say of a difference. */
  message?: string;
  /** The page's own verdict, so that the host does not compare. */
  matches?: boolean;
  /** What is expected unless the test has a baseline of its own. */
  inherits?: string;
}

export interface Stored {
  texts: Record<string, string | null | undefined>;
  /** Whether a missing baseline would be stored. */
  writable: boolean;
  /** Whether the run accepts every change. */
  updating?: boolean;
}

/** Enough to get from the module to the test's own line. */
export const stackFrames = 12;

/** A message costs several times what a small print does, so checks travel together. */
const batchSize = 500;

/** The page's line to the host's store of baselines. */
export class Baselines {
  readonly #page: Bridge;
  readonly #waiting: (Check & { try?: number })[] = [];

  constructor(page: Bridge) {
    this.#page = page;
    page.report.onLeave.push(() => this.#flush());
  }

  /** Has the host hold a text against the running test's baseline. It is the host that fails the test. */
  check(check: Check): void {
    const { framework } = this.#page;
    framework?.checked?.();
    if (this.#waiting.push({ ...check, try: framework?.currentTry?.() }) === batchSize) this.#flush();
  }

  /** Gives baselines of the running test, or of the test beside it that `of` names. */
  load(keys: string[], of?: string): Promise<Stored> {
    return this.#page.channel.call("baseline", { op: "load", keys, of });
  }

  #flush(): void {
    if (this.#waiting.length > 0) this.#page.channel.send("baseline", { op: "check", checks: this.#waiting.splice(0) });
  }
}
