import { pageChannel } from "../channel";
import { NativeError } from "./natives";

/** One reason why a test did not pass. */
export interface Failure {
  message: string;
  stack?: string;
  expected?: string;
  actual?: string;
}

interface Thrown {
  name?: unknown;
  message?: unknown;
  stack?: unknown;
  expected?: unknown;
  actual?: unknown;
  showDiff?: unknown;
}

const channel = pageChannel();

/** Describes what was thrown. Assertion libraries agree on the properties that Mocha reads. */
export function failureOf(thrown: unknown): Failure {
  const { name, message, stack, expected, actual, showDiff } = (thrown ?? {}) as Thrown;
  if (typeof message !== "string") return { message: `${channel.inspect(thrown)} was thrown` };
  return {
    message: [name, message].filter((part) => part && typeof part === "string").join(": "),
    stack: typeof stack === "string" ? stack : undefined,
    ...(showDiff !== false && (showDiff || expected !== undefined) ? compared(expected, actual) : {}),
  };
}

/** Prints two values for a diff. Two strings are left as they are, so that their lines can be compared. */
export function compared(expected: unknown, actual: unknown): Pick<Failure, "expected" | "actual"> {
  if (typeof expected === "string" && typeof actual === "string") return { expected, actual };
  return { expected: channel.inspect(expected), actual: channel.inspect(actual) };
}

/** Gives the lines of a stack that are calls, in V8's form or in Firefox's. */
export function framesOf(stack = ""): string[] {
  return stack.split("\n").filter((line) => /^\s+at |@.*:\d+:\d+$/.test(line));
}

/** Gives the stack of its caller, whatever depth the tests have set. */
export function currentStack(frames: number): string {
  const settings = NativeError as { stackTraceLimit?: number };
  const limit = settings.stackTraceLimit;
  settings.stackTraceLimit = frames;
  const { stack } = new NativeError();
  settings.stackTraceLimit = limit;
  return typeof stack === "string" ? stack : "";
}
