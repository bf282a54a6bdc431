// Runs a program that Emscripten built, through the script that came with it.
import { pageChannel } from "./channel";
import { pageLoaded, preparing } from "./compiled";
import { type Asyncify, watchExit } from "./cpp/exit";
import { standardStreams } from "./cpp/streams";
import { onUncaught } from "./uncaught";

interface Build {
  id: string;
  /** Empty where the script holds the module. */
  wasm: string;
}

interface Start {
  build: Build;
  script: string;
  form: "classic" | "factory" | "module";
  /** The global that a classic script takes its settings from, or that a factory is put in. */
  global: string;
  program: string;
  args: string[];
  proxied: boolean;
  asyncify: Asyncify | null;
}

type Factory = (settings: object) => unknown;

const channel = pageChannel();
const prepare = preparing((url) => WebAssembly.compileStreaming(fetch(url)));

/** Hands the script the module that was compiled ahead. Its own hook for that would switch off the sanitizers' symbols. */
function supply(build: Build): void {
  const instantiateStreaming = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (source, imports) => {
    const response = await source;
    if (!build.wasm || response.url !== new URL(build.wasm, location.href).href) return instantiateStreaming(response, imports);
    const module = await prepare(build.wasm, build.id);
    return { module, instance: await WebAssembly.instantiate(module, imports) };
  };
}

async function launch({ script, form, global }: Start, settings: object): Promise<void> {
  if (form === "module") {
    await ((await import(script)) as { default: Factory }).default(settings);
    return;
  }
  if (form === "classic") Reflect.set(globalThis, global, settings);
  await new Promise((onload, reject) => {
    const onerror = () => {
      reject(new Error("its script did not load"));
    };
    document.head.append(Object.assign(document.createElement("script"), { src: script, onload, onerror }));
  });
  if (form === "factory") await (Reflect.get(globalThis, global) as Factory)(settings);
}

function describe(reason: unknown): string {
  // Without support for exceptions, a throw hands JavaScript the bare address of its object.
  if (typeof reason === "number") return "a C++ exception was thrown, which this build cannot catch; compile and link with -fexceptions";
  if (reason instanceof ErrorEvent) return reason.message; // a thread's
  return reason instanceof Error ? String(reason) : channel.inspect(reason);
}

async function start(options: Start): Promise<void> {
  const streams = standardStreams(channel);
  let ended = false;
  const end = (kind: "exit" | "crash", body: unknown) => {
    if (ended) return;
    ended = true;
    streams.flush();
    channel.send(kind, body);
  };
  const crash = (reason: unknown) => {
    // This is how a program leaves main and stays alive.
    if (reason !== "unwind") end("crash", describe(reason));
  };
  onUncaught(channel, crash);
  watchExit(options, (status) => {
    end("exit", status);
  });
  supply(options.build);
  await pageLoaded;
  await launch(options, {
    ...streams.settings,
    thisProgram: options.program,
    arguments: options.args,
    onAbort(what: unknown) {
      end("crash", what ? `Aborted(${typeof what === "string" ? what : describe(what)})` : "Aborted()");
    },
  }).catch(crash);
}

channel.on("prepare", (build: Build) => void (build.wasm && prepare(build.wasm, build.id)));
channel.on("start", (options: Start) => void start(options));
