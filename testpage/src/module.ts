// What tests import as "footlight".
import { createContract } from "./module/contract";
import { createSnapshot } from "./module/snapshot";
import { createTester } from "./module/tester";
import { near, scrub } from "./module/text";
import type { Bridge } from "./script/bridge";

/** Makes the module, when a test first imports it. */
export function createModule(bridge: Bridge) {
  return {
    contract: createContract(bridge),
    near,
    scrub,
    snapshot: createSnapshot(bridge),
    tester: createTester(bridge),
  };
}
