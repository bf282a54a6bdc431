import type { Framework } from "../script/bridge";
import { intercept } from "../script/intercept";
import { clearTimer } from "../script/natives";
import { type Assert, config, QUnit, type Test } from "./api";

export function framework(): Framework {
  const excused = new WeakSet<Test>();
  return {
    suite: (name, define) => QUnit.module(name, define),
    test(name, body, timeout) {
      QUnit.test(name, function (this: unknown, assert: Assert) {
        if (timeout) assert.timeout?.(timeout);
        return body.call(this, assert);
      });
    },
    // QUnit fails a test without assertions. To add one would upset the count in assert.expect.
    checked() {
      const test = config.current;
      if (!test || excused.has(test)) return;
      excused.add(test);
      intercept(test, "finish", (proceed) => {
        if (test.assertions.length === 0) test.expected ??= 0;
        return proceed();
      });
    },
    takeTimer() {
      const { current: test, timeout, timeoutHandler } = config;
      // While the test waits for nothing, the timer is the one that moves QUnit on.
      if (!test || !timeout || !timeoutHandler || !(test.pauses?.size ?? test.semaphore)) return undefined;
      clearTimer(timeout);
      return () => config.timeout === timeout && timeoutHandler(test.timeout ?? config.testTimeout ?? 0)();
    },
    markAssertions() {
      const { assertions = [] } = config.current ?? {};
      const { length } = assertions;
      return () => void assertions.splice(length);
    },
  };
}
