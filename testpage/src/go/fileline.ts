/** A file call, as the host's file bridge takes it. */
export interface Call {
  call: string;
  paths?: string[];
  numbers?: (number | null)[];
}

export interface Reply {
  code?: string;
  value?: unknown;
}

// Tests replace these.
const NativeSocket = WebSocket;
const NativeRequest = XMLHttpRequest;
const { parse, stringify } = JSON;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const newline = 10;

/** Carries file calls to the host. Each message is a line of JSON, then any bytes. */
export class FileLine {
  #socket?: WebSocket;
  #unsent: Uint8Array<ArrayBuffer>[] = [];
  #pending = new Map<number, (reply: Reply, data: Uint8Array) => void>();
  #lastID = 0;

  constructor(readonly path: string) {}

  get busy(): boolean {
    return this.#pending.size > 0;
  }

  send(call: Call, done: (reply: Reply, data: Uint8Array) => void, data?: Uint8Array): void {
    this.#pending.set(++this.#lastID, done);
    const header = encoder.encode(stringify({ id: this.#lastID, ...call }) + "\n");
    const message = new Uint8Array(header.length + (data?.length ?? 0));
    message.set(header);
    if (data) message.set(data, header.length);
    this.#socket ??= this.#connect();
    if (this.#socket.readyState === NativeSocket.CONNECTING) this.#unsent.push(message);
    else this.#socket.send(message);
  }

  /** For the one call that Go makes without a callback. */
  sendBlocking(call: Call): Reply {
    const request = new NativeRequest();
    request.open("POST", location.origin + this.path, false);
    request.send(stringify(call));
    return parse(request.responseText) as Reply;
  }

  #connect(): WebSocket {
    const socket = new NativeSocket(`ws://${location.host}${this.path}`);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      for (const message of this.#unsent.splice(0)) socket.send(message);
    };
    socket.onmessage = (event: MessageEvent<ArrayBuffer>) => {
      const message = new Uint8Array(event.data);
      const end = message.indexOf(newline);
      const reply = parse(decoder.decode(message.subarray(0, end))) as Reply & { id: number };
      const done = this.#pending.get(reply.id);
      this.#pending.delete(reply.id);
      done?.(reply, message.subarray(end + 1));
    };
    return socket;
  }
}
