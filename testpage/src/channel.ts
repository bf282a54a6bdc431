import type { Style } from "./prelude/inspect";

/** The page's end of its line to the host. The prelude makes it before any other script runs. */
export interface Channel {
  /** Posts a message. It reaches the host even if the page hangs straight afterwards. */
  send(kind: string, body?: unknown): void;
  /** Posts a message, and gives the host's reply. */
  call<Reply>(kind: string, body?: unknown): Promise<Reply>;
  /** Handles the host's messages of one kind, starting with those that have been waiting. */
  on(kind: string, handle: (body: never) => void): void;
  /** The host's way in. */
  receive(kind: string, body: unknown): void;
  /** From now on, what is logged reaches the browser's own console too. */
  echoConsole(): void;
  /** Prints any value for a person. */
  inspect(value: unknown, style?: Style): string;
  /** Whether the tests' own code listens for this kind of uncaught error, and so expects it. */
  expects(type: "error" | "unhandledrejection"): boolean;
  /** The listeners for uncaught errors that count as the tests' own. */
  listeners(): Listener[];
  /** Runs setup, whose listeners for uncaught errors are not the tests' own. */
  harness<Result>(setup: () => Result): Result;
  /** Gives what tests import as "footlight". The bridge to their framework sets it. */
  module?: () => object;
}

/** A listener for uncaught errors, and the script that was running when it was added. */
export interface Listener {
  type: string;
  listener: EventListener;
  script: Element | null;
}

/** A symbol, since suites that look for leaked globals list only names. */
export const channelKey = Symbol.for("footlight");

export function pageChannel(): Channel {
  return Reflect.get(globalThis, channelKey) as Channel;
}
