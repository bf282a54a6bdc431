// Runs a Go program, after its own toolchain's wasm_exec.js has defined the class Go.
import { pageChannel } from "./channel";
import { pageLoaded, preparing } from "./compiled";
import { FileLine } from "./go/fileline";
import { nodeGlobals, type Identity } from "./go/node";
import { onUncaught } from "./uncaught";

declare class Go {
  argv: string[];
  env: Record<string, string>;
  exit: (status: number) => void;
  exited: boolean;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
  _pendingEvent: { id: number } | null;
  _scheduledTimeouts: Map<number, number>;
  _makeFuncWrapper(id: number): () => unknown;
  _resume(): void;
}

interface Start extends Identity {
  url: string;
  argv: string[];
  env: Record<string, string>;
  dir: string;
  files: string;
  pauseAtFailures: boolean;
}

const channel = pageChannel();
const encode = btoa.bind(window);
const failureMark = new TextEncoder().encode("\x16--- FAIL: ");
const later = queueMicrotask.bind(window);

/** Compiles and instantiates a program, which runs none of it. */
const prepare = preparing(async (url) => {
  const go = new Go();
  return { go, instance: (await WebAssembly.instantiateStreaming(fetch(url), go.importObject)).instance };
});

function write(fd: number, bytes: Uint8Array): void {
  // One write is one message unless it is huge, since the host reads go test's frames by the write.
  const maxMessage = 0x80000;
  const maxArguments = 0x8000;
  for (let start = 0; start < bytes.length; start += maxMessage) {
    const piece = bytes.subarray(start, start + maxMessage);
    let binary = "";
    for (let at = 0; at < piece.length; at += maxArguments) {
      binary += String.fromCharCode.apply(null, piece.subarray(at, at + maxArguments) as unknown as number[]);
    }
    channel.send("write", { fd, data: encode(binary) });
  }
}

async function start(options: Start): Promise<void> {
  let program;
  try {
    program = await prepare(options.url);
  } catch (error) {
    channel.send("unloadable", String(error));
    return;
  }
  const { go, instance } = program;
  await pageLoaded;
  let pauses = 0;
  const files = new FileLine(options.files);
  const node = nodeGlobals(files, options.dir, options, write, (bytes) => {
    // Nothing else waits on a test's own goroutine as it prints its verdict, so the host can take its picture here.
    if (!options.pauseAtFailures || !failureMark.every((byte, i) => bytes[i] === byte)) return undefined;
    pauses++;
    return channel.call("failing").finally(() => pauses--);
  });
  Object.assign(globalThis, node.globals);
  go.argv = options.argv;
  go.env = options.env;
  go.exit = (status) => {
    channel.send("exit", status);
  };
  onUncaught(channel, (reason, isRejection) => {
    channel.send("uncaught", `${isRejection ? "unhandled rejection" : "uncaught exception"}: ${channel.inspect(reason)}`);
  });
  supervise(go, instance, (callbacks) => files.busy || pauses > 0 || callbacks > node.fileCalls());
}

/** Runs the program, and reports the two ways in which it can stop without exiting. */
function supervise(go: Go, instance: WebAssembly.Instance, mayBeCalled: (callbacks: number) => boolean): void {
  let callbacks = 0;
  const makeCallback = go._makeFuncWrapper.bind(go);
  go._makeFuncWrapper = (id) => {
    callbacks++;
    return makeCallback(id);
  };

  // An exception that passes through Go's frames, such as a stack overflow, leaves its runtime broken.
  const crash = (error: unknown) => {
    if (!go.exited) channel.send("crash", channel.inspect(error));
    go.exited = true;
  };
  const resume = go._resume.bind(go);
  // Event 0 is how Node's runner tells Go that nothing will wake it. Go then prints its goroutines and exits.
  const dump = () => {
    go._pendingEvent = { id: 0 };
    if (!go.exited) resume();
  };
  // As a microtask, this runs once the program has handed control back for good.
  let started = false;
  const checkForDeadlock = () => {
    if (started && !go.exited && go._scheduledTimeouts.size === 0 && !mayBeCalled(callbacks)) dump();
  };
  go._resume = () => {
    try {
      if (!go.exited) resume();
    } catch (error) {
      crash(error);
    }
    later(checkForDeadlock);
  };
  channel.on("dump", () => {
    dump();
    channel.send("dumped");
  });
  go.run(instance).catch(crash);
  // After the microtask in which run would report a crash.
  later(() => {
    started = true;
    checkForDeadlock();
  });
}

channel.on("prepare", (url: string) => void prepare(url));
channel.on("start", (options: Start) => void start(options));
