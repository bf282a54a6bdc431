// Runs the tests of a module that wasm-bindgen has bound, one at a time, as the host chooses them.
import { pageChannel } from "./channel";
import { pageLoaded, preparing } from "./compiled";
import { describe, type Glue, openHarness, type Runner } from "./rust/harness";
import { openWorker, type WorkerKind } from "./rust/remote";

interface Start {
  scope: "page" | WorkerKind;
  wasm: string;
  glue: string;
  worker: string;
  /** The exports that do not tell their tests' names. */
  unnamed: string[] | null;
}

interface Choice {
  exports: string[] | null;
  includeIgnored: boolean;
}

const channel = pageChannel();
const now = performance.now.bind(performance);
const prepare = preparing((url) => WebAssembly.compileStreaming(fetch(url)));

async function open(options: Start): Promise<Runner> {
  await pageLoaded;
  if (options.scope !== "page") return openWorker(options.scope, options.worker, options.wasm, channel);
  const [glue, module] = await Promise.all([import(options.glue) as Promise<Glue>, prepare(options.wasm)]);
  return openHarness(glue, module, (reason) => {
    channel.send("uncaught", describe(reason));
  });
}

async function start(options: Start): Promise<void> {
  const run = await open(options);
  const dryRuns = [];
  for (const name of options.unnamed ?? []) dryRuns.push(await run({ export: name, includeIgnored: false, dry: true }));
  const { exports, includeIgnored } = await channel.call<Choice>("choose", dryRuns);
  for (const name of exports ?? []) {
    channel.send("started");
    const began = now();
    const report = { ...(await run({ export: name, includeIgnored, dry: false })), ms: now() - began };
    // After a failure the host may want a picture, or a new page.
    if (!report.ok) await channel.call("ended", report);
    else channel.send("ended", report);
  }
  channel.send("done");
}

channel.on("prepare", (url: string) => void prepare(url));
channel.on("start", (options: Start) => {
  start(options).catch((error: unknown) => {
    channel.send("crash", describe(error));
  });
});
