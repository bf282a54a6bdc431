import type { Channel, Listener } from "../channel";
import { type Failure, failureOf, framesOf } from "./failure";
import type { Report } from "./report";

/** A throw or a rejection that nothing caught while tests ran. */
export interface Stray {
  reason: unknown;
  /** Passes it to the handler that the framework had set for its kind. It is missing where there was none. */
  forward?: () => void;
}

export interface StrayRules {
  ignoreUncaught: boolean;
  /** Whether a rejection is only printed where the framework does not listen for them. */
  frameworkJudgesRejections: boolean;
}

type ErrorHandler = (...args: unknown[]) => unknown;

/**
 * The one way in for errors that nothing caught. The framework's own handlers are taken off the window, so that each
 * error is reported once, and only if the suite does not expect it. Throws come through window.onerror, as they do
 * in most frameworks, since suites swap that handler while they provoke one.
 */
export class Strays {
  /** The framework's window.onerror, if it has set one. */
  frameworkOnError?: ErrorHandler;
  /** Whether the tests have asked the framework for these errors, which then go to it in any case. */
  wanted = false;
  readonly #channel: Channel;
  readonly #report: Report;
  readonly #rules: StrayRules;
  readonly #frameworkListeners = new Map<string, EventListener>();
  #handle?: (stray: Stray) => void;

  constructor(channel: Channel, report: Report, rules: StrayRules, frameworkScript: Element | undefined) {
    this.#channel = channel;
    this.#report = report;
    this.#rules = rules;
    this.#takeListeners((listener) => listener.script === frameworkScript);
    channel.on("loadError", ({ url, error }: { url: string; error: unknown }) => {
      report.error(failureOf(error), url);
    });
    channel.harness(() => {
      // A script that is not found fires an event that does not bubble.
      addEventListener("error", (event) => this.#onErrorEvent(event), { capture: true });
      addEventListener("unhandledrejection", (event) => {
        this.#surface("unhandledrejection", event.reason, this.#forwarder(event));
      });
    });
    window.onerror ??= this.#onError;
  }

  /** Takes over the window.onerror that the framework set as it loaded. */
  takeOnError(): void {
    if (window.onerror !== this.#onError) this.frameworkOnError = window.onerror as ErrorHandler;
    window.onerror = this.#onError;
  }

  /** Runs code of the framework, and takes over the handlers that it sets. */
  takeFrom<Result>(setup: () => Result): Result {
    const { onerror } = window;
    const listeners = this.#channel.listeners();
    const result = setup();
    if (window.onerror !== onerror) this.frameworkOnError = window.onerror as ErrorHandler;
    window.onerror = onerror;
    this.#takeListeners((listener) => !listeners.includes(listener));
    return result;
  }

  /** Marks the end of loading: from here on, errors go to handle. */
  startTests(handle: (stray: Stray) => void): void {
    this.#handle = handle;
  }

  #takeListeners(isFrameworks: (listener: Listener) => boolean): void {
    for (const { type, listener } of this.#channel.listeners().filter(isFrameworks)) {
      removeEventListener(type, listener);
      this.#frameworkListeners.set(type, listener);
    }
  }

  #forwarder(event: Event): (() => void) | undefined {
    const listener = this.#frameworkListeners.get(event.type);
    return listener && (() => listener(event));
  }

  readonly #onError = (...args: unknown[]): void => {
    // Such a framework takes no notice of window.onerror, and neither do the suites that were written for it.
    if (!this.#handle || this.#frameworkListeners.has("error")) return;
    const [message, url, line, column, error] = args;
    const handler = this.frameworkOnError;
    this.#surface("error", error ?? placed(message, url, line, column), handler && (() => handler(...args)));
  };

  #onErrorEvent(event: Event): void {
    const { target } = event;
    if (target === window && "error" in event) {
      const { error, message, filename, lineno, colno } = event as Omit<ErrorEvent, "error"> & { error: object | null };
      const place = placed(message, filename, lineno, colno);
      const forward = this.#forwarder(event);
      if (!this.#handle) {
        const failure = error === null ? place : failureOf(error);
        // A syntax error's stack has no frame.
        if (framesOf(failure.stack).length === 0) failure.stack = place.stack;
        this.#report.error(failure, (document.currentScript as HTMLScriptElement | null)?.src || filename);
      } else if (forward && (this.wanted || (window.onerror ?? this.#onError) === this.#onError)) {
        this.#surface("error", error ?? place, forward);
      }
    } else if (!this.#handle && target instanceof HTMLScriptElement && !target.async) {
      this.#report.error({ message: `Could not load ${target.getAttribute("src") ?? "an inline module"}, or a module that it imports.` }, target.src);
    }
  }

  #surface(type: "error" | "unhandledrejection", reason: unknown, forward?: () => void): void {
    const isRejection = type === "unhandledrejection";
    const frameworkJudges = isRejection && this.#rules.frameworkJudgesRejections;
    const suiteListens = this.#channel.expects(type) || (isRejection && Boolean(window.onunhandledrejection));
    // A framework that listens takes no notice of the suite's listeners.
    const expected = suiteListens && !(frameworkJudges && forward);
    if (!this.wanted && (this.#rules.ignoreUncaught || expected)) return;
    if (frameworkJudges && !forward) console.error("Unhandled rejection:", reason);
    else if (this.#handle) this.#handle({ reason, forward });
    else this.#report.error(failureOf(reason));
  }
}

/** Stands in for an error that the browser gives only as text and a place. */
function placed(...[message, url, line, column]: unknown[]): Failure {
  return { message: String(message), stack: `    at ${[url, line, column].join(":")}` };
}
