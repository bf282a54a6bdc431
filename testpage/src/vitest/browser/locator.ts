// Vitest leaves it to a provider to complete its locators, and to give them to `page`.
import type { Runtime } from "../runtime";
import type { Finder, Timed } from "./wait";

export interface Page {
  [member: symbol]: (() => unknown) | undefined;
  extend(methods: object): void;
}

type Method = (...args: unknown[]) => unknown;

/** The module "@vitest/browser/locators". */
interface Locators {
  Locator: new () => object;
  selectorEngine: {
    generateSelectorSimple(element: Element): string;
    queryLocatorSelector(selector: string, root: Node): Element | null;
    queryLocatorSelectorAll(selector: string, root: Node): Element[];
  };
  /** Gives an action the time that its test has left, unless it or the config has a limit. */
  processTimeoutOptions: (options: unknown) => Timed | undefined;
}

interface Shared {
  _createLocator(selector: string): object;
  _asLocator(language: string, selector: string): string;
}

const queries = ["getByAltText", "getByLabelText", "getByPlaceholder", "getByRole", "getByTestId", "getByText", "getByTitle"];
/** The place of the options among the arguments of each action. */
const optionsAt = { click: 0, dblClick: 0, tripleClick: 0, clear: 0, hover: 0, fill: 1, selectOptions: 1, upload: 1, dropTo: 1 };
const playwrightTimeout = 30_000;

export function provideLocators(runtime: Runtime, page: Page, major: number): Finder {
  const { Locator: Base, selectorEngine, processTimeoutOptions } = runtime.require("@vitest/browser/locators") as Locators;
  const shared = runtime.internals.__INTERNAL as Shared;
  const inherited = Base.prototype as Record<string, Method>;

  class Locator extends Base {
    constructor(
      readonly selector: string,
      readonly _container?: Element,
    ) {
      super();
    }

    locator(selector: string): Locator {
      return new Locator(this.selector ? `${this.selector} >> ${selector}` : selector, this._container);
    }

    elementLocator(element: Element): Locator {
      return new Locator(selectorEngine.generateSelectorSimple(element), element);
    }
  }

  // From version 5 on, Vitest does this for all providers.
  for (const [name, at] of major === 4 ? Object.entries(optionsAt) : []) {
    Reflect.set(Locator.prototype, name, function (this: Locator, ...args: unknown[]) {
      args[at] = processTimeoutOptions(args[at]);
      return inherited[name]?.apply(this, args);
    });
  }

  const top = new Locator("");
  page.extend({
    ...Object.fromEntries(queries.map((name) => [name, inherited[name]?.bind(top)])),
    elementLocator: (element: Element) => top.elementLocator(element),
    frameLocator: (frame: Locator) => new Locator(`${frame.selector} >> internal:control=enter-frame`),
  });
  shared._createLocator = (selector) => new Locator(selector);

  const { actionTimeout = playwrightTimeout } = runtime.config.browser.providerOptions as { actionTimeout?: number };
  return {
    query: (selector) => selectorEngine.queryLocatorSelector(selector, document),
    queryAll: (selector) => selectorEngine.queryLocatorSelectorAll(selector, document),
    describe: (selector) => shared._asLocator("javascript", selector),
    limit: (timeout = actionTimeout) => (runtime.page.debug || timeout === 0 ? 0 : Math.max(timeout, 1)),
  };
}
