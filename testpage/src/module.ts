// What tests import as "footlight".
import type { Bridge } from "./script/bridge";

/** Makes the module, when a test first imports it. */
export function createModule(_bridge: Bridge) {
  return {};
}
