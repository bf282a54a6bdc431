// The faster line for a test's later calls. executor/express.go says why its first one cannot take it.
import type { Bridge } from "../script/bridge";
import { NativeError, NativePromise } from "../script/natives";
import type { PlanNode } from "../script/plan";

interface Reply {
  call: number;
  value: unknown;
  error?: string;
}

// Tests replace these.
const NativeSocket = WebSocket;
const { parse, stringify } = JSON;

/** Gives a way to call a service whose replies have the host's id of the node that the call was for. */
export function express<Value extends { node: string }>({ channel, report }: Bridge, kind: string): (body: object) => Promise<Value> {
  const ids = new Map<PlanNode | undefined, string>();
  const waiting = new Map<number, (reply: Omit<Reply, "call">) => void>();
  let socket: WebSocket | undefined;
  let lastCall = 0;

  const open = () => {
    const opened = new NativeSocket(`ws://${location.host}/__footlight/express`);
    opened.onmessage = ({ data }: MessageEvent<string>) => {
      const reply = parse(data) as Reply;
      waiting.get(reply.call)?.(reply);
      waiting.delete(reply.call);
    };
    opened.onclose = () => waiting.forEach((settle) => settle({ value: undefined, error: "The page lost its line to Footlight." }));
    return opened;
  };

  return async (body) => {
    const { current } = report;
    const node = ids.get(current);
    // Only the channel's own framing is proof against a library that gives arrays a toJSON.
    if (node === undefined || socket?.readyState !== NativeSocket.OPEN || "toJSON" in Array.prototype) {
      const value = await channel.call<Value>(kind, body);
      if (current?.kind === "test") ids.set(current, value.node);
      if (node !== undefined) socket ??= open();
      return value;
    }
    return new NativePromise((resolve, reject) => {
      waiting.set(++lastCall, ({ value, error }) => (error === undefined ? resolve(value as Value) : reject(new NativeError(error))));
      socket?.send(stringify({ kind, call: lastCall, node, body }));
    });
  };
}
