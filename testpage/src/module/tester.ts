// The page's end of testers. The host checks each call and judges its test.
import type { Outcome, tester } from "../../footlight";
import type { Bridge } from "../script/bridge";
import { currentStack } from "../script/failure";
import { NativeError, NativePromise } from "../script/natives";
import { express } from "./express";

interface Request {
  op: "create" | "run";
  tester: string;
  instance?: number;
  action?: string;
  args?: unknown;
  fault?: string;
  try?: boolean;
}

interface Call extends Request {
  call: number;
  stack: string;
}

interface Reply {
  node: string;
  outcome: Outcome;
  message: string;
  values?: unknown[];
  actions?: string[];
}

/** The channel cuts longer texts. */
const longestArguments = 1 << 20;
const callFrames = 16;

/** What promises, printers and assertion libraries look for on any object. */
const probed = /^(then|toJSON|inspect|length|nodeType|asymmetricMatch|jasmineToString|[$_@].*)$/;

// Tests replace this.
const { stringify } = JSON;

export function createTester(bridge: Bridge): typeof tester {
  const { channel, report } = bridge;
  const callHost = express<Reply>(bridge, "tester");
  const waiting = new Set<Call>();
  let lastCall = 0;

  report.onTimeout = () => {
    for (const call of waiting) channel.send("tester", { ...call, op: "abort", args: undefined });
    waiting.clear();
  };

  async function ask(request: Request): Promise<Reply & { call: number }> {
    report.checkClock();
    const call = { ...request, call: ++lastCall, stack: currentStack(callFrames) };
    waiting.add(call);
    const reply = await callHost(call);
    // A test that has timed out must not go on during the next.
    if (!waiting.delete(call)) return new NativePromise(() => {});
    if (reply.outcome !== "passed" && !request.try) throw Object.assign(new NativeError(reply.message), { stack: call.stack });
    return { ...reply, call: call.call };
  }

  return async (name: string) => {
    const { call: instance, actions = [] } = await ask({ op: "create", tester: String(name) });
    const performer = (mayFail: boolean) => (action: string) => async (args?: unknown) => {
      const { outcome, values } = await ask({ op: "run", tester: name, instance, action, try: mayFail, ...sendable(args) });
      return values ?? outcome;
    };
    return withActions({ try: withActions({}, actions, performer(true)) }, actions, performer(false)) as never;
  };
}

/** Any other name is sent too, so that the host can name the right one. */
function withActions(members: Record<string, unknown>, actions: string[], performer: (action: string) => unknown): object {
  for (const action of actions) members[action] = performer(action);
  return new Proxy(members, {
    get: (target, key): unknown => (typeof key === "symbol" || key in target || probed.test(key) ? Reflect.get(target, key) : performer(key)),
  });
}

function sendable(args: unknown = {}): Pick<Request, "args" | "fault"> {
  try {
    const json = stringify(args) ?? "";
    if (!json.startsWith("{")) return { fault: "its arguments must be one object, by the names of its parameters" };
    return json.length > longestArguments ? { fault: `its arguments are longer than ${longestArguments} characters, which is the limit` } : { args };
  } catch (error) {
    return { fault: `its arguments cannot be sent as JSON: ${String(error)}` };
  }
}
