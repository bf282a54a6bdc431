import { clearTimer, longestTimeout, now, setTimer } from "../script/natives";

/** A timer that is cheap to put off, as each test and hook does. */
export class Alarm {
  readonly #ring: () => void;
  #due = Infinity;
  #timer?: { id: number; due: number };

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** Rings after so many milliseconds, and not when it was to. Zero is never. */
  set(delay: number): void {
    this.#due = delay > 0 && delay < longestTimeout ? now() + delay : Infinity;
    this.#arm();
  }

  #arm(): void {
    const due = this.#due;
    if (due >= (this.#timer?.due ?? Infinity)) return;
    clearTimer(this.#timer?.id);
    const id = setTimer(() => {
      this.#timer = undefined;
      if (this.#due === due) this.#ring();
      else this.#arm();
    }, due - now());
    this.#timer = { id, due };
  }
}
