import type { Channel } from "../channel";
import type { Failure } from "./failure";
import { afterPendingTasks, now } from "./natives";
import type { Plan, PlanNode } from "./plan";

export type Outcome = "passed" | "failed" | "errored" | "skipped" | "notImplemented";

const restartSlack = 20;

/** A framework's limit for a test or hook, and the time from which it counts. */
export interface Deadline {
  limit: number;
  at: number;
}

type Told = Deadline & { open?: Progress };

interface Progress {
  node: PlanNode;
  started: number;
  outcome?: Outcome;
  errors: Failure[];
  photographed?: boolean;
}

/**
 * Tells the host what runs and how it ends. One node is open at a time: a test with its hooks, or a suite's own hooks.
 * Tests that run side by side take turns at being open.
 * A test's result waits until it is left, since a hook or an uncaught error may still change it.
 */
export class Report {
  readonly #channel: Channel;
  readonly #plan: Plan;
  readonly #reported = new Set<PlanNode>();
  readonly #aside = new Map<PlanNode, Progress>();
  #open?: Progress;
  #told?: Told & { over?: boolean };
  #sent?: Told;
  #anyFailed = false;
  #finished = false;
  /** Called when a test or hook has used up its framework's limit, before anything later is reported. */
  onTimeout?: () => void;
  /** Called before a node is left, while the host still takes it for the one that is running. */
  readonly onLeave: (() => void)[] = [];

  constructor(channel: Channel, plan: Plan) {
    this.#channel = channel;
    this.#plan = plan;
  }

  get current(): PlanNode | undefined {
    return this.#open?.node;
  }

  /** Whether other tests run beside the open one, so that nobody can tell whose code is running. */
  get isCrowded(): boolean {
    return this.#aside.size > 0;
  }

  /** That of the test or hook that is running. */
  get deadline(): Deadline | undefined {
    return this.#told?.open === this.#open ? this.#told : undefined;
  }

  /** Whether a failure is held against the open node. */
  get hasFailed(): boolean {
    return Boolean(this.#open?.errors.length);
  }

  /** Has the host take a picture of the page for the open node. Gives nothing if there is none to wait for. */
  photograph(): Promise<unknown> | undefined {
    const open = this.#open;
    if (!this.#plan.photographs || !open || open.photographed) return undefined;
    open.photographed = true;
    const began = now();
    // That time is not the test's.
    return this.#channel.call("failing", { node: open.node.number }).then(() => (open.started += now() - began));
  }

  /** The tests that were to run and have no result yet. */
  unreported(): PlanNode[] {
    return this.#plan.nodes.filter((node) => node.selected && !this.#reported.has(node));
  }

  /** Calls onTimeout if it is due. Frameworks tell of their timeouts late, and only by a message's wording. */
  checkClock(): void {
    const told = this.#told;
    if (!this.onTimeout || !told || told.over || told.open !== this.#open || !(told.limit > 0)) return;
    // The framework may have set its timer just before it told of the limit.
    told.over = now() - told.at >= told.limit - Math.min(restartSlack, told.limit / 10);
    if (told.over) this.onTimeout();
  }

  /**
   * Opens a node unless it is open, and restarts the host's watchdog with the framework's own limit.
   * A longer cover is told to the host in its place, so that one message serves a test and its hooks.
   */
  enter(node: PlanNode, limit: number, cover = limit): void {
    this.checkClock();
    if (node !== this.current) {
      this.leave();
      this.#open = this.#aside.get(node) ?? { node, started: now(), errors: [] };
      this.#aside.delete(node);
    }
    // Messages are most of what a quick test costs, and the host's grace covers this much of a stale clock.
    const at = now();
    const open = this.#open;
    const holds = (known: Told | undefined, wanted: number) => known?.open === open && known?.limit === wanted && at - known.at < restartSlack;
    if (!holds(this.#told, limit)) this.#told = { open, limit, at };
    if (holds(this.#sent, cover)) return;
    this.#sent = { open, limit: cover, at };
    this.#channel.send("start", { node: node.number, limit: cover > 0 && cover < 2 ** 31 ? cover : 0 });
  }

  /** Lets the open test run on while another is entered. It is open again when it is entered again. */
  setAside(): void {
    if (this.#open) this.#aside.set(this.#open.node, this.#open);
    this.#open = undefined;
  }

  leave(): void {
    if (!this.#open) return;
    this.checkClock();
    for (const callback of this.onLeave) callback();
    const { node, started, outcome, errors } = this.#open;
    this.#open = undefined;
    if (outcome) this.#send(node, outcome, errors, now() - started);
    if (node.kind !== "test") this.#channel.send("stop", { node: node.number });
  }

  /** Gives the framework's verdict on a test, which stands unless the test has failed or goes on to. */
  conclude(test: PlanNode, outcome: "passed" | "skipped" | "notImplemented"): void {
    const open = this.#open;
    if (open?.node !== test) {
      this.leave();
      this.#send(test, outcome, [], 0);
    } else if (open.errors.length === 0) {
      open.outcome = outcome;
    }
  }

  /** Holds failures against a node. For a test that has been left, they are a second verdict. */
  fail(node: PlanNode, outcome: "failed" | "errored", ...failures: Failure[]): void {
    const open = this.#open;
    if (open?.node !== node) {
      this.#send(node, outcome, failures, 0);
      return;
    }
    if (open.outcome !== "errored") open.outcome = outcome;
    const isNew = (failure: Failure) => !open.errors.some((old) => old.message === failure.message && old.stack === failure.stack);
    open.errors.push(...failures.filter(isNew));
  }

  /** Fails the test in which an error surfaced, or else its file. */
  stray(failure: Failure): void {
    if (this.current?.kind === "test") this.fail(this.current, "failed", failure);
    else this.error(failure);
  }

  /** Reports an error that belongs to no test, but to the script at a URL if there is one. */
  error(error: Failure, url?: string): void {
    if (!this.#finished) this.#channel.send("error", { error, url });
  }

  /** Ends the run, once what the last hooks left behind has surfaced. seed is that of a random order. */
  finish(seed?: string | number): void {
    this.leave();
    afterPendingTasks(() => {
      if (this.#finished) return;
      this.#finished = true;
      if (this.#anyFailed && seed !== undefined) this.#channel.send("notice", `The tests ran in random order, with the seed ${seed}.`);
      this.#channel.send("done");
    });
  }

  #send(node: PlanNode, outcome: Outcome, errors: Failure[], ms: number): void {
    if (this.#finished || (node.kind === "test" && !node.selected)) return;
    this.#reported.add(node);
    this.#anyFailed ||= errors.length > 0;
    this.#channel.send("result", { node: node.number, outcome, ms, errors });
  }
}
