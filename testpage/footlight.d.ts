// What tests import as "footlight".

/** Gives the print of a value, or undefined to leave it to others. `print` prints the values inside it. */
export type Printer = (value: unknown, print: (inner: unknown) => string) => string | undefined;

/** Takes out of a print what differs from run to run. */
export type Scrubber = (text: string) => string;

/** Says whether a print that is not the stored one will do. In a contract it gets one message at a time. */
export type Evaluator = (actual: string, expected: string) => boolean;

/** How values are printed and judged. */
export interface Options {
  printers?: readonly Printer[];
  scrubbers?: readonly Scrubber[];
  evaluator?: Evaluator;
}

export interface SnapshotOptions extends Options {
  /** Names the baseline. Without a name, a test's snapshots are numbered. */
  name?: string;
}

export type Snapshot = (value: unknown, nameOrOptions?: string | SnapshotOptions) => Promise<void>;

/** Holds a value's print against the stored one. A difference fails the test, and waits for review. */
export const snapshot: Snapshot;

export type AnyClass = abstract new (...args: never) => object;

export interface ContractOptions<Instance> extends Options {
  /** Gives an object's visible state, in place of its public properties, its items and its DOM. */
  state?: (object: Instance) => unknown;
}

/** How Footlight is to generate steps. */
export interface Generation<Class> {
  /** The ways to make an object, by name. */
  construct: Record<string, (Class: Class) => object | Promise<object>>;
  /** Example arguments, for any parameter of any method. */
  args?: readonly unknown[];
  /** Example argument lists for some methods, in place of `args`. A method with none is left out. */
  calls?: Record<string, readonly (readonly unknown[])[]>;
  /** By default 1. */
  seed?: number;
  /** The most sequences to keep. By default 100. */
  count?: number;
  /** The most calls in a sequence. By default 20. */
  length?: number;
}

/**
 * Defines a suite with a test for each class. The messages that the steps send to the first class and its objects are
 * stored with their answers, and the others must answer the same. Under QUnit, the steps also get `assert`.
 */
export function contract<Class extends AnyClass, Assert = never>(
  name: string,
  classes: readonly [Class, ...AnyClass[]] | readonly Class[],
  steps: ((Class: Class, assert: Assert) => unknown) | Generation<Class>,
  options?: ContractOptions<InstanceType<Class>>,
): void;

export const scrub: {
  /** Replaces each ISO 8601 time, which is how a Date prints, with `[date]`. */
  dates: Scrubber;
  /** Replaces UUIDs with `[uuid 1]`, `[uuid 2]` and so on. Equal ones get the same number. */
  uuids: Scrubber;
  /** Numbers the matches of any pattern in the same way. */
  matches(pattern: RegExp, label: string): Scrubber;
};

/** Makes an evaluator that lets each number be off by this much. */
export function near(tolerance: number): Evaluator;

export type Outcome = "passed" | "failed" | "notImplemented" | "errored" | "aborted";

/** An action's values, or its outcome where it has none. Only the tester knows which, and of what types. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a test must be able to take the values apart
export type Answer = any;

/** The actions of each tester, by its name. `footlight types` adds the project's. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it is merged with the generated one
export interface Testers {}

/** An outcome other than `passed` ends the test, unless the action is called through `try`. */
export type Tester<Actions> = Actions & { readonly try: Actions };

/** Creates an instance of a tester, which lasts until the test file ends. */
export function tester<Name extends keyof Testers>(name: Name): Promise<Tester<Testers[Name]>>;
export function tester<Name extends string>(
  name: Name extends keyof Testers ? never : Name,
): Promise<Tester<Record<string, (args?: object) => Promise<Answer>>>>;

/** A point, in CSS pixels from the top left corner of an object. */
export interface Point {
  x: number;
  y: number;
}

export interface WaitOptions {
  /** How long to wait for the object and for it to be ready, in milliseconds. By default 5000. */
  timeout?: number;
}

export interface PointerOptions extends WaitOptions {
  /** By default the object's centre. */
  position?: Point;
  /** Keys that are held meanwhile. */
  modifiers?: readonly ("Alt" | "Control" | "Meta" | "Shift")[];
}

export interface DragOptions extends WaitOptions {
  /** Where the object is picked up. */
  from?: Point;
  /** Where it is dropped, within the target. */
  to?: Point;
}

/** Properties that an object must have. A string is the whole value. */
export type Query = Partial<Record<"testId" | "tag" | "role" | "type" | "name" | "label" | "text" | "hint" | "id" | "field" | "link" | "class", string | RegExp>>;

/** What an object is recognised by, less its position and surroundings. */
export interface Properties {
  testId?: string;
  tag: string;
  role?: string;
  type?: string;
  /** The accessible name. */
  name?: string;
  label?: string;
  text?: string;
  /** Its aria-label, alt, placeholder or title. */
  hint?: string;
  id?: string;
  /** Its name attribute. */
  field?: string;
  link?: string;
  classes?: string[];
  /** Those that a proxy gives. */
  custom?: Record<string, string>;
}

declare const secret: unique symbol;

/** A text that only Footlight's host knows. */
export interface Secret {
  readonly [secret]: true;
}

/** A control. It is found anew for each call, and an action waits until it is visible, still, enabled and uncovered. */
export interface UIObject {
  click(options?: PointerOptions): Promise<void>;
  doubleClick(options?: PointerOptions): Promise<void>;
  rightClick(options?: PointerOptions): Promise<void>;
  hover(options?: PointerOptions): Promise<void>;
  /** Presses a key for each character. */
  type(text: string | Secret, options?: WaitOptions): Promise<void>;
  /** Replaces a field's content. */
  fill(text: string | Secret, options?: WaitOptions): Promise<void>;
  /** Focuses the object, and presses a key or a chord, such as "Enter" or "Control+A". */
  press(keys: string, options?: WaitOptions): Promise<void>;
  /** Chooses the options of a `<select>` by their labels. */
  select(...labels: string[]): Promise<void>;
  check(options?: WaitOptions): Promise<void>;
  uncheck(options?: WaitOptions): Promise<void>;
  dragTo(target: UIObject, options?: DragOptions): Promise<void>;
  /** Gives files to a file input. A path is relative to the test file or to the project. */
  upload(...paths: string[]): Promise<void>;

  /** Gives its properties, once the page has settled. */
  properties(options?: WaitOptions): Promise<Properties>;
  /** Gives its content by its kind, once the page has settled: a text, a value, a list's items or a table's cells. */
  data(options?: WaitOptions): Promise<Answer>;
  /** The nearest mappable object around it. */
  parent(): UIObject;
  /** Gives the nearest mappable objects inside it, once the page has settled. */
  children(options?: WaitOptions): Promise<UIObject[]>;
  /** The one object inside it that has these properties. */
  find(query: Query): UIObject;
  /** Says whether it is on the page, once that has settled. A doubtful match is an error. */
  exists(options?: WaitOptions): Promise<boolean>;
  /** Waits until it is gone, and fails if it stays. A doubtful match is an error. */
  absent(options?: WaitOptions): Promise<void>;
}

/** A page whose objects can be found. */
export interface Surface {
  /** The object with this name in `footlight.objects.json`. */
  object(name: string): UIObject;
  /** The one object that has these properties. It needs no map. */
  find(query: Query): UIObject;
  /** The object at a point of the viewport. A pointer acts at that very point. */
  at(x: number, y: number): UIObject;
  /** Presses a key or a chord wherever the focus is. */
  press(keys: string): Promise<void>;
}

/** An application in a tab of its own. */
export interface UIPage extends Surface {
  /** Takes what `ui.open` takes. */
  goto(address: string): Promise<void>;
  back(): Promise<void>;
  reload(): Promise<void>;
  /** Gives the address, once the page has settled. That of a workspace page is its path. */
  url(): Promise<string>;
  /** Gives the title, once the page has settled. */
  title(): Promise<string>;
  /** Waits for the next window that this page has opened, as by a link with `target="_blank"`. */
  popup(options?: WaitOptions): Promise<UIPage>;
  close(): Promise<void>;
}

export interface OpenOptions {
  viewport?: { width: number; height: number };
  /** How long each call on this page waits for its object, in milliseconds. By default 5000. */
  timeout?: number;
}

/** Teaches Footlight a control. Its functions are sent to the page as source, so they cannot use the variables around them. */
export interface ControlProxy {
  name: string;
  matches(element: Element): boolean;
  /** Gives properties by which the control is recognised. */
  properties?(element: Element): Record<string, string>;
  /** Gives what `data()` answers, as JSON. */
  data?(element: Element): unknown;
}

export interface UI extends Surface {
  /**
   * Opens a URL, or a page of the workspace by its path from the test file or the project. The page closes when its
   * test ends. One that a before-all hook opens lasts until the file ends.
   */
  open(address: string, options?: OpenOptions): Promise<UIPage>;
  /** Registers a proxy for all pages, until the file ends. */
  proxy(proxy: ControlProxy): void;
  /** Stands for the text of the environment variable `FOOTLIGHT_SECRET_<name>` in `type` and `fill`. It is never printed. */
  secret(name: string): Secret;
}

/** Drives pages with real input. Its own `object`, `find`, `at` and `press` work on the test's page. */
export const ui: UI;
