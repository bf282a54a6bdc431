// How an action finds its element and waits for it, with the limits and the words of Vitest's Playwright provider.
import { handleOf } from "../../handles";
import { aim } from "../../input/aim";
import { controlOf } from "../../input/tree";
import { NativePromise, now, setTimer } from "../../script/natives";
import { ask } from "./host";

/** Vitest 4 sends a selector, and Vitest 5 an object. */
export type Target = string | { selector: string };

export interface Timed {
  timeout?: number;
}

/** What Vitest's locators offer to a provider. */
export interface Finder {
  /** Throws if several elements match. */
  query(selector: string): Element | null;
  queryAll(selector: string): Element[];
  describe(selector: string): string;
  /** Is given an action's own limit, if any. Zero is no limit. */
  limit(timeout: number | undefined): number;
}

/** What an element must be, besides in the page. Any of these asks that it be visible. */
export interface Needs {
  enabled?: boolean;
  editable?: boolean;
}

interface Outcome {
  detached: boolean;
  late: string;
}

const pauses = [0, 5, 10, 20];
const longestPause = 50;

export function selectorOf(target: Target): string {
  return typeof target === "string" ? target : target.selector;
}

/** An element's handle, after those of the frames that it is in. */
export async function handlesOf(element: Element): Promise<number[]> {
  const view = element.ownerDocument.defaultView;
  if (!view?.frameElement) return [handleOf(element)];
  const key = Symbol.for("footlight.handles");
  await ask("prepareFrames");
  const registry = Reflect.get(view, key) as { handleOf: typeof handleOf } | undefined;
  return [...(await handlesOf(view.frameElement)), registry?.handleOf(element) ?? 0];
}

/** Playwright heeds aria-disabled only on what can be worked. */
function canBeDisabled(element: Element): boolean {
  const roles = /^(button|link|checkbox|radio|switch|tab|option|row|group|slider|spinbutton|toolbar|(combo|list|search|text)box|(menu|tree|grid|radio|tablist).*)$/;
  return element.closest("button, select, [role=button]") !== null || controlOf(element).matches("a[href], fieldset, input, textarea") || roles.test(element.role ?? "");
}

function obstacleOf(element: Element, needs: Needs): string | undefined {
  const { obstacle } = aim(element, { ...needs, enabled: needs.enabled === true && canBeDisabled(element) });
  return obstacle?.kind === "hidden" || obstacle?.kind === "state" ? `the element ${obstacle.text}` : undefined;
}

/** One action's time, and what it last waited for. */
export class Wait {
  readonly #limit: number;
  readonly #began = now();
  #tries = 0;
  #locator = "";

  constructor(
    private readonly finder: Finder,
    private readonly name: string,
    options: Timed | undefined,
  ) {
    this.#limit = finder.limit(options?.timeout);
  }

  /** In milliseconds, and zero if there is no limit. */
  get #left(): number {
    return this.#limit === 0 ? 0 : Math.max(this.#began + this.#limit - now(), 1);
  }

  /** Looks the element up anew until it meets the needs. */
  async element(target: Target, needs?: Needs): Promise<Element> {
    const selector = (this.#locator = selectorOf(target));
    for (;;) {
      const element = this.#query(selector);
      const obstacle = element ? needs && obstacleOf(element, needs) : "no element matches";
      if (element && !obstacle) return element;
      await this.pause(obstacle ?? "");
    }
  }

  /** Has the host act on the elements that describe finds, and on new ones if those are replaced meanwhile. */
  async act(describe: () => Promise<object>): Promise<void> {
    for (;;) {
      const { detached, late } = await ask<Outcome>("act", { ...(await describe()), timeout: this.#left });
      if (late) throw this.#timeout(late);
      if (!detached) return;
      await this.pause("the element keeps being replaced");
    }
  }

  async pause(obstacle: string): Promise<void> {
    if (this.#left === 1) throw this.#timeout(obstacle);
    const time = Math.min(pauses[this.#tries++] ?? longestPause, this.#left || longestPause);
    await new NativePromise((resolve) => setTimer(resolve, time));
  }

  refuse(reason: string): never {
    throw new Error(`locator.${this.name}: Error: ${reason}`);
  }

  #query(selector: string): Element | null {
    try {
      return this.finder.query(selector);
    } catch (error) {
      return this.refuse((error as Error).message);
    }
  }

  #timeout(obstacle: string): Error {
    const log = `  - waiting for ${this.finder.describe(this.#locator)}\n  - ${obstacle}`;
    return Object.assign(new Error(`locator.${this.name}: Timeout ${this.#limit}ms exceeded.\nCall log:\n${log}`), { name: "TimeoutError" });
  }
}
