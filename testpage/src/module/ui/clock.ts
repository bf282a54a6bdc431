// Frameworks time a test out sooner than a find gives up. So the time that ui calls take, each of which has a
// deadline of its own, does not count towards the framework's limit.
import type { Bridge } from "../../script/bridge";
import { clearTimer, longestTimeout, NativeError, now, setTimer } from "../../script/natives";

/** Past this many milliseconds a test's calls count again, so that one that polls for ever still ends. */
const mostExcused = 5 * 60_000;

export class Clock {
  readonly #bridge: Bridge;
  #holds = 0;
  #excused = 0;
  #timer?: number;
  #restart?: () => void;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
  }

  get mayStop(): boolean {
    return this.#excused < mostExcused;
  }

  /** Stops the clock of the running test or hook, and gives what lets it go on. */
  stop(): () => void {
    if (this.#holds++ === 0) this.#restart = this.#takeOver();
    return () => --this.#holds === 0 && this.#restart?.();
  }

  /** Forgets a test that has ended. */
  reset(): void {
    clearTimer(this.#timer);
    this.#holds = this.#excused = 0;
  }

  #takeOver(): () => void {
    const { report, framework } = this.#bridge;
    const { deadline } = report;
    const stopped = now();
    const isLimited = deadline && deadline.limit > 0 && deadline.limit < longestTimeout;
    const timeOut = isLimited ? framework?.takeTimer?.() : undefined;
    clearTimer(this.#timer);
    return () => {
      const spent = now() - stopped;
      this.#excused += spent;
      if (!deadline || !timeOut) return;
      deadline.at += spent;
      const expire = () => report.deadline === deadline && timeOut(new NativeError(`Timeout of ${deadline.limit}ms exceeded, apart from the time of ui calls.`));
      this.#timer = setTimer(expire, deadline.at + deadline.limit - now());
    };
  }
}
