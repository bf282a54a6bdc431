import { afterPendingTasks } from "../script/natives";

/** Runs Mocha's steps, without the 4 ms that its own scheduler loses to each nested timer. */
export class Scheduler {
  readonly #steps: (() => void)[] = [];
  #draining = false;

  /** Runs a step once the stack has unwound. As in Mocha, steps with nothing asynchronous between them share a task. */
  soon(step: () => void): void {
    if (this.#draining) this.#steps.push(step);
    else this.inNextTask(step);
  }

  inNextTask(first: () => void): void {
    afterPendingTasks(() => {
      this.#draining = true;
      try {
        for (let step: (() => void) | undefined = first; step; step = this.#steps.shift()) step();
      } finally {
        this.#draining = false;
        // Under allowUncaught a step may throw.
        for (const step of this.#steps.splice(0)) this.inNextTask(step);
      }
    });
  }
}
