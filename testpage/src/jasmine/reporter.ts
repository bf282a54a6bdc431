import type { Bridge } from "../script/bridge";
import { compared, type Failure } from "../script/failure";
import { intercept } from "../script/intercept";
import { type PlanNode, root } from "../script/plan";
import { type Env, type FailedExpectation, type Jasmine, majorVersion, type Reporter, type Result } from "./api";
import type { Registry } from "./registry";

/** The matchers whose argument is the value that was expected. */
const comparing = ["toBe", "toEqual"];

/** Passes Jasmine's results on. */
export function reporter({ report }: Bridge, jasmine: Jasmine, env: Env, registry: Registry): Reporter {
  const comparisons = majorVersion(jasmine) >= 6 ? recordComparisons(env) : undefined;
  const failureOf = ({ matcherName = "", message, stack, expected, actual }: FailedExpectation): Failure => {
    const failure = { message, stack: stack ?? undefined };
    if (!comparing.includes(matcherName) || / not to (be|equal) /.test(message)) return failure;
    return { ...failure, ...(comparisons ? comparisons.get(message)?.shift() : compared(expected, actual)) };
  };
  const failuresOf = (result?: Result) => result?.failedExpectations?.map(failureOf) ?? [];
  const endSuite = (suite: PlanNode | undefined, result?: Result) => {
    const failures = failuresOf(result);
    if (suite && failures.length > 0) report.fail(suite, "errored", ...failures);
    report.leave();
  };

  return {
    specStarted(result) {
      const spec = registry.nodeOf(result);
      report.leave();
      comparisons?.clear();
      if (spec?.selected) report.enter(spec, jasmine.DEFAULT_TIMEOUT_INTERVAL);
    },
    specDone(result) {
      const spec = registry.nodeOf(result);
      if (!spec?.selected) return;
      if (result.status === "failed") {
        const failures = failuresOf(result);
        if (failures.length === 0) failures.push({ message: "The spec has no expectations.", stack: spec.stack });
        report.fail(spec, registry.hasFailedHook(spec) ? "errored" : "failed", ...failures);
      } else if (result.status === "passed") {
        report.conclude(spec, "passed");
      } else {
        report.conclude(spec, result.status === "pending" && registry.isTodo(spec) ? "notImplemented" : "skipped");
      }
      report.leave();
    },
    suiteDone(result) {
      endSuite(registry.nodeOf(result), result);
    },
    jasmineDone(result?: Result) {
      endSuite(root, result);
      const { stopOnSpecFailure, failFast } = env.configuration?.() ?? {};
      if (stopOnSpecFailure || failFast) for (const spec of report.unreported()) report.conclude(spec, "skipped");
      report.finish(result?.order?.random ? result.order.seed : undefined);
    },
  };
}

/** From version 6, results leave out the values. This keeps those of failed comparisons, by their message. */
function recordComparisons(env: Env): Map<string, ReturnType<typeof compared>[]> {
  const comparisons = new Map<string, ReturnType<typeof compared>[]>();
  intercept(env, "expect", (proceed, args) => {
    const expectation = proceed(...args);
    intercept(expectation.expector ?? {}, "buildMessage", (build, [result], { matcherName, expected, actual }) => {
      const message = build(result);
      if (!result.pass && comparing.includes(matcherName)) {
        comparisons.set(message, [...(comparisons.get(message) ?? []), compared(expected[0], actual)]);
      }
      return message;
    });
    return expectation;
  });
  return comparisons;
}
