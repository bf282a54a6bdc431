import type { Channel } from "../channel";
import type { Report, Runner } from "./harness";
import type { FromWorker } from "./worker";

export type WorkerKind = "dedicated" | "shared" | "service";

/** Starts a worker with the harness in it, and passes on what it prints. */
export async function openWorker(kind: WorkerKind, script: string, wasm: string, channel: Channel): Promise<Runner> {
  const { port1: port, port2 } = new MessageChannel();
  let waiting: { resolve(report: unknown): void; reject(error: Error): void } | undefined;
  const answer = () => new Promise((resolve, reject) => (waiting = { resolve, reject }));
  port.onmessage = ({ data }: MessageEvent<FromWorker>) => {
    if (data.kind === "ready") waiting?.resolve(undefined);
    else if (data.kind === "report") waiting?.resolve(data.body);
    else if (data.kind === "failed") waiting?.reject(new Error(data.body));
    else channel.send(data.kind, data.body);
  };

  let loading = true;
  const worker = await launch(kind, script, (event) => {
    event.preventDefault(); // once it runs, it reports its own errors
    const reason = event instanceof ErrorEvent ? event.message : "a module that it imports is missing, or does not parse";
    if (loading) waiting?.reject(new Error(`the ${kind} worker did not start: ${reason}`));
  });
  worker.postMessage(wasm, [port2]);
  await answer();
  loading = false;
  return (order) => {
    port.postMessage(order);
    return answer() as Promise<Report>;
  };
}

interface Recipient {
  postMessage(message: unknown, transfer: Transferable[]): void;
}

async function launch(kind: WorkerKind, script: string, onerror: (event: Event) => void): Promise<Recipient> {
  const options = { type: "module" } as const;
  if (kind === "dedicated") return Object.assign(new Worker(script, options), { onerror });
  if (kind === "shared") return Object.assign(new SharedWorker(script, options), { onerror }).port;
  const { serviceWorker } = navigator;
  const controlled = new Promise((resolve) => {
    serviceWorker.addEventListener("controllerchange", resolve);
  });
  await serviceWorker.register(script, options);
  await controlled;
  if (!serviceWorker.controller) throw new Error("the service worker did not take over the page");
  return serviceWorker.controller;
}
