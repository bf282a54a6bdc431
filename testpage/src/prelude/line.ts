import type { Channel } from "../channel";

interface Reply {
  call: number;
  value: unknown;
  error?: string;
}

// Tests replace these.
const { stringify } = JSON;
const NativePromise = Promise;

/** Gives a property as it is, where stringify would give what a toJSON on some prototype makes of it. */
function withoutToJSON(this: Record<string, unknown>, key: string): unknown {
  return this[key];
}

/** A message may hold a large plan, but no text in it is of use to a person beyond this length. */
const longestText = 1 << 20;

function shortened(this: Record<string, unknown>, key: string): unknown {
  const value = this[key];
  if (typeof value !== "string" || value.length <= longestText) return value;
  return `${value.slice(0, longestText)}\n[cut: ${value.length - longestText} characters left out]\n`;
}

/** Frames messages as `kind call json`, where call numbers those that want a reply and is otherwise 0. */
export function openLine(post: (payload: string) => void): Pick<Channel, "send" | "call" | "on" | "receive"> {
  const handlers = Object.create(null) as Record<string, ((body: never) => void) | undefined>;
  const waiting = Object.create(null) as Record<string, unknown[] | undefined>;
  const calls = Object.create(null) as Record<number, ((reply: Reply) => void) | undefined>;
  let lastCall = 0;

  const frame = (kind: string, call: number, body: unknown) => {
    const replacer = "toJSON" in Array.prototype ? withoutToJSON : undefined;
    let json = stringify(body ?? null, replacer);
    // A baseline that was cut would hide a change, and a file or a picture would be spoilt.
    if (json.length > longestText && kind !== "baseline" && kind !== "browser") json = stringify(body, shortened);
    post(`${kind} ${call} ${json}`);
  };
  handlers["reply"] = (reply: Reply) => {
    calls[reply.call]?.(reply);
    calls[reply.call] = undefined;
  };

  return {
    send(kind, body) {
      frame(kind, 0, body);
    },
    call<Value>(kind: string, body?: unknown) {
      return new NativePromise<Value>((resolve, reject) => {
        calls[++lastCall] = (reply) => {
          if (reply.error === undefined) resolve(reply.value as Value);
          else reject(new Error(reply.error));
        };
        frame(kind, lastCall, body);
      });
    },
    on(kind, handle) {
      handlers[kind] = handle;
      for (const body of waiting[kind]?.splice(0) ?? []) handle(body as never);
    },
    receive(kind, body) {
      const handle = handlers[kind];
      if (handle) handle(body as never);
      else (waiting[kind] ??= []).push(body);
    },
  };
}
