// Tells the steps' own messages from those that an object sends itself later: after an await, from a timer or a
// listener, or in a callback of the browser's. The objects are real, so only the stack can tell who sent a message.
import type { AnyFunction } from "../script/intercept";
import { NativeError } from "../script/natives";
import { calledFromText } from "./sender-text";

/** A frame of V8's stack trace API. */
interface CallSite {
  getFileName(): string | null | undefined;
  getFunctionName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
  getEnclosingLineNumber(): number;
  getEnclosingColumnNumber(): number;
  isToplevel(): boolean;
}

interface Tracing {
  stackTraceLimit?: number;
  prepareStackTrace?: (error: unknown, sites: CallSite[]) => unknown;
  captureStackTrace(holder: object, below: AnyFunction): void;
}

type Point = [line: number, column: number];

const deepestHelper = 32;

/** Runs steps. The frame that follows this function's, on the stack or among those that await, is theirs. */
export async function performContractSteps(steps: AnyFunction, self: unknown, args: unknown[]): Promise<void> {
  await Reflect.apply(steps, self, args);
}

/** Makes a test of whether a function was called by code that is written in the steps, or by a plain function that they called. */
export function calledFrom(steps: AnyFunction): (called: AnyFunction) => boolean {
  if (!Array.isArray(callSites(calledFrom))) return calledFromText(steps, performContractSteps.name);
  let isInSteps: ((site: CallSite) => boolean) | undefined;
  return (called) => {
    const sites = callSites(called);
    const stepsSite = isInSteps ? undefined : sites[sites.findIndex((site) => site.getFunctionName() === performContractSteps.name) - 1];
    if (stepsSite) isInSteps = extentOf(steps, stepsSite);
    for (const site of sites) {
      // Steps that only return a helper's promise are off the stack by the time that it resumes.
      if (isInSteps?.(site) || site.getFunctionName() === performContractSteps.name) return true;
      if (site.getFileName() && !site.isToplevel()) return false;
    }
    return false;
  };
}

function extentOf(steps: AnyFunction, site: CallSite): (site: CallSite) => boolean {
  const lines = Function.prototype.toString.call(steps).split(/\r\n|[\n\r\u2028\u2029]/);
  const file = site.getFileName();
  const start: Point = [site.getEnclosingLineNumber(), site.getEnclosingColumnNumber()];
  const end: Point = [start[0] + lines.length - 1, (lines.length > 1 ? 1 : start[1]) + (lines.at(-1)?.length ?? 0)];
  const inOrder = (a: Point, b: Point) => (a[0] - b[0] || a[1] - b[1]) <= 0;
  return (other) => {
    const at: Point = [other.getLineNumber(), other.getColumnNumber()];
    return other.getFileName() === file && inOrder(start, at) && inOrder(at, end);
  };
}

function callSites(below: AnyFunction): CallSite[] {
  const tracing = NativeError as unknown as Tracing;
  const { stackTraceLimit, prepareStackTrace } = tracing;
  const holder = { stack: [] as CallSite[] };
  Object.assign(tracing, { stackTraceLimit: deepestHelper, prepareStackTrace: (_: unknown, sites: CallSite[]) => sites });
  tracing.captureStackTrace(holder, below);
  const sites = holder.stack;
  Object.assign(tracing, { stackTraceLimit, prepareStackTrace });
  return sites;
}
