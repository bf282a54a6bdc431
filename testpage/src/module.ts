// What tests import as "footlight".
import { Baselines } from "./module/baselines";
import { createContract } from "./module/contract";
import { createSnapshot } from "./module/snapshot";
import { createTester } from "./module/tester";
import { near, scrub } from "./module/text";
import { createUI } from "./module/ui";
import type { Bridge } from "./script/bridge";

/** Makes the module, when a test first imports it. */
export function createModule(bridge: Bridge) {
  const baselines = new Baselines(bridge);
  return {
    contract: createContract(bridge, baselines),
    near,
    scrub,
    snapshot: createSnapshot(bridge, baselines),
    tester: createTester(bridge),
    ui: createUI(bridge),
  };
}
