// Runs in every frame before the frame's own scripts, and so holds the built-ins as they were before any test.
import { type Channel, channelKey } from "./channel";
import { captureConsole } from "./prelude/console";
import { inspect } from "./prelude/inspect";
import { watchListeners } from "./prelude/listeners";
import { openLine } from "./prelude/line";

const binding = "footlightPost";
const post = Reflect.get(globalThis, binding) as (payload: string) => void;
Reflect.deleteProperty(globalThis, binding);

const line = openLine(post);
const echoConsole = captureConsole((text, isError) => {
  line.send("console", { text, isError });
});
if (window === window.top) {
  const channel: Channel = { ...line, ...watchListeners(), inspect, echoConsole };
  Object.defineProperty(globalThis, channelKey, { value: channel });
  // Browsers ignore this in a frame, and in a tab unless its history is empty, as this one's is made to be.
  window.close = () => {};
}
