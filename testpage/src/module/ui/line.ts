import type { Bridge } from "../../script/bridge";
import { currentStack } from "../../script/failure";
import { NativeError, NativePromise } from "../../script/natives";
import { Clock } from "./clock";

export interface Request {
  op: string;
  /** The number of an application's tab. The test's own page has 0. */
  tab: number;
  [detail: string]: unknown;
}

interface Call extends Request {
  stack: string;
}

interface Reply<Value> {
  value: Value;
  failure?: string;
}

const callFrames = 16;

/** The page's line to the host's playback. A tab's calls are performed in their order, and none outlives its test. */
export class Line {
  readonly #bridge: Bridge;
  readonly #clock: Clock;
  readonly #unanswered = new Set<Call>();
  readonly #latest = new Map<number, Promise<unknown>>();
  /** Counts the tests and suites that have made calls and ended. */
  #turn = 0;

  constructor(bridge: Bridge) {
    this.#bridge = bridge;
    this.#clock = new Clock(bridge);
    bridge.report.onLeave.push(() => this.#leave());
  }

  async ask<Value>(request: Request): Promise<Value> {
    const call = { ...request, turn: this.#turn, stack: currentStack(callFrames) };
    this.#unanswered.add(call);
    // Frameworks start their timers once the test has returned its promise, so not even a first call is sent at once.
    const answered = (this.#latest.get(call.tab) ?? NativePromise.resolve()).then(() => this.#send<Value>(call));
    this.#latest.set(call.tab, answered);
    const { value, failure } = await answered;
    if (!this.#unanswered.delete(call)) return new NativePromise(() => {});
    if (failure !== undefined) throw Object.assign(new NativeError(failure), { stack: call.stack });
    return value;
  }

  async #send<Value>(call: Call): Promise<Reply<Value>> {
    const { channel, framework, report } = this.#bridge;
    const unanswered = () => this.#unanswered.has(call);
    if (!unanswered()) return { value: undefined as Value };
    const excused = this.#clock.mayStop;
    const resume = excused ? this.#clock.stop() : undefined;
    const lasting = report.current?.kind !== "test" || framework?.inSuiteHook?.();
    framework?.checked?.();
    try {
      return await channel.call<Reply<Value>>("ui", { ...call, excused, lasting });
    } catch (error) {
      return { value: undefined as Value, failure: `${call.op} was given a wrong argument: ${(error as Error).message}` };
    } finally {
      if (unanswered()) resume?.();
    }
  }

  #leave(): void {
    const { channel, report } = this.#bridge;
    if (this.#latest.size === 0) return;
    const [first] = this.#unanswered;
    if (first && report.current && !report.hasFailed) {
      const isTest = report.current.kind === "test";
      const message = `The ${isTest ? "test" : "hook"} ended before ${first.op}() had. Await each ui call.`;
      report.fail(report.current, isTest ? "failed" : "errored", { message, stack: first.stack });
    }
    this.#unanswered.clear();
    this.#latest.clear();
    this.#clock.reset();
    channel.send("ui", { op: "leave", turn: this.#turn++ });
  }
}
