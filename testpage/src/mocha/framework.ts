import type { Framework } from "../script/bridge";
import type { Runnable } from "./api";

type Definers = Partial<Record<"describe" | "suite", Framework["suite"]> & Record<"it" | "test", (name: string, body: unknown) => Runnable>>;

/** Defines tests through the bdd or tdd interface, whichever is set up by then. */
export function framework(currentTry: () => number): Framework {
  const globals = window as Definers;
  return {
    suite(name, define) {
      let defined = false;
      (globals.describe ?? globals.suite)?.(name, () => {
        defined = true;
        define();
      });
      if (!defined) throw new Error("A contract needs Mocha's bdd or tdd interface.");
    },
    test(name, body, timeout) {
      const test = (globals.it ?? globals.test)?.(name, body);
      if (timeout) test?.timeout(timeout);
    },
    currentTry,
  };
}
