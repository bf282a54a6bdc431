import type { Snapshot, SnapshotOptions } from "../../footlight";
import type { Bridge } from "../script/bridge";
import { currentStack } from "../script/failure";
import { type Baselines, stackFrames } from "./baselines";
import { printWhole } from "./print";
import { scrubbed } from "./text";

export function createSnapshot(page: Bridge, baselines: Baselines): Snapshot {
  const nextKey = keysOf(page);
  return async (value, given) => {
    const options: SnapshotOptions = typeof given === "string" ? { name: given } : (given ?? {});
    if (page.report.current?.kind !== "test") throw new Error("A snapshot belongs to a test. Call snapshot() while one runs.");
    if (page.report.isCrowded) throw new Error("A snapshot belongs to one test, and several are running. Take it in a test that is not concurrent.");
    const key = nextKey(options.name);
    const stack = currentStack(stackFrames);
    const text = scrubbed(printWhole(value, options.printers), options);
    if (!options.evaluator) return baselines.check({ key, text, stack });

    const test = page.report.current;
    const stored = (await baselines.load([key])).texts[key];
    if (page.report.current !== test) {
      page.report.fail(test, "failed", { message: "The test ended before its snapshot was judged. Await snapshot().", stack });
    } else {
      baselines.check({ key, text, stack, matches: stored == null ? undefined : stored === text || Boolean(options.evaluator(text, stored)) });
    }
  };
}

/** Numbers the snapshots that have no name, and the repeats of a name, within one try of one test. */
function keysOf({ report, framework }: Bridge): (name?: string) => string {
  const counts = new Map<string, number>();
  const taken = new Set<string>();
  let counting: unknown[] = [];
  return (name = "") => {
    const now = [report.current, framework?.currentTry?.()];
    if (now.some((part, i) => part !== counting[i])) {
      counting = now;
      counts.clear();
      taken.clear();
    }
    let key: string;
    do {
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      key = name && count === 1 ? name : `${name} ${count}`.trimStart();
    } while (taken.has(key));
    taken.add(key);
    return key;
  };
}
