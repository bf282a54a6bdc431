import type { Bridge } from "../script/bridge";

interface Check {
  key: string;
  text: string;
  stack: string;
  /** What to say of a difference. */
  message?: string;
  /** The page's own verdict, so that the host does not compare. */
  matches?: boolean;
  /** What is expected unless the test has a baseline of its own. */
  inherits?: string;
}

export interface Stored {
  texts: Record<string, string | null | undefined>;
  /** Whether a missing baseline would be stored. */
  writable: boolean;
  /** Whether the run accepts every change. */
  updating?: boolean;
}

/** Enough to get from the module to the test's own line. */
export const stackFrames = 12;

/** Has the host hold a text against the running test's baseline. It is the host that fails the test. */
export function check({ channel, framework }: Bridge, body: Check): void {
  framework?.checked?.();
  channel.send("baseline", { op: "check", try: framework?.currentTry?.(), ...body });
}

/** Gives baselines of the running test, or of the test beside it that `of` names. */
export function load({ channel }: Bridge, keys: string[], of?: string): Promise<Stored> {
  return channel.call("baseline", { op: "load", keys, of });
}
