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
