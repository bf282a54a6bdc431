import type { Framework } from "../script/bridge";
import type { Progress } from "./progress";
import type { Runtime } from "./runtime";

/** What the footlight module needs of Vitest. */
export function frameworkOf({ vitest }: Runtime, progress: Progress): Framework {
  const { expect } = vitest;
  return {
    suite: (name, define) => vitest.describe(name, define),
    // Vitest reads a test's parameters from its text, for fixtures.
    test: (name, body, timeout) => vitest.test(name, (context) => body(context), timeout),
    currentTry: () => progress.currentTry,
    checked: () => expect.setState({ assertionCalls: expect.getState().assertionCalls + 1 }),
    markAssertions() {
      const { assertionCalls } = expect.getState();
      return () => expect.setState({ assertionCalls });
    },
    takeTimer: () => progress.takeTimer(),
  };
}
