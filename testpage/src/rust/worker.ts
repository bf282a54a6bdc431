// Runs in a worker of any kind, after an import of the glue. The page hands it a port, and then orders.
import { captureConsole } from "../prelude/console";
import { describe, type Glue, openHarness, type Order, type Report } from "./harness";

export type FromWorker =
  | { kind: "ready" }
  | { kind: "report"; body: Report }
  | { kind: "console" | "uncaught"; body: unknown }
  | { kind: "failed"; body: string };

declare const glue: Glue;

async function serve(port: MessagePort, url: string): Promise<void> {
  const post = (message: FromWorker) => {
    port.postMessage(message);
  };
  const fail = (error: unknown) => {
    post({ kind: "failed", body: describe(error) });
  };
  captureConsole((text, isError) => {
    post({ kind: "console", body: { text, isError } });
  });
  try {
    const run = await openHarness(glue, url, (reason) => {
      post({ kind: "uncaught", body: describe(reason) });
    });
    port.onmessage = ({ data }: MessageEvent<Order>) => {
      run(data).then((body) => {
        post({ kind: "report", body });
      }, fail);
    };
    post({ kind: "ready" });
  } catch (error) {
    fail(error);
  }
}

function accept({ data, ports: [port] }: MessageEvent<string>): void {
  if (port) void serve(port, data);
}

addEventListener("message", accept, { once: true });
addEventListener("connect", (event) => {
  const [port] = (event as MessageEvent).ports;
  if (port) port.onmessage = accept;
}, { once: true });
// A service worker takes over the page at once.
const scope = globalThis as unknown as { clients: { claim(): Promise<void> } };
addEventListener("activate", (event) => {
  (event as Event & { waitUntil(work: Promise<void>): void }).waitUntil(scope.clients.claim());
});
