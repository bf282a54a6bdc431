// Runs in every frame of an application that a test has opened, before the frame's own scripts. In the test's own
// page it comes later, finds no binding, and only offers its methods.
import { elementOf, offer } from "./handles";
import { captureConsole } from "./prelude/console";
import { inspect } from "./prelude/inspect";

const binding = "footlightPost";
const post = Reflect.get(globalThis, binding) as ((text: string) => void) | undefined;
Reflect.deleteProperty(globalThis, binding);

if (post) {
  const echo = captureConsole((text) => post(text));
  echo();
  // They fail no test: an application has errors that its users never notice.
  addEventListener("error", (event) => post(`Uncaught ${event.error ? inspect(event.error) : event.message}\n`));
  addEventListener("unhandledrejection", (event) => post(`Uncaught (in promise) ${inspect(event.reason)}\n`));
}

offer("application", {
  url: () => location.href,
  title: () => document.title,
  border: (handle: number) => ({ x: elementOf(handle)?.clientLeft ?? 0, y: elementOf(handle)?.clientTop ?? 0 }),
});
