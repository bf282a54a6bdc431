// What the recorder tells the host. executor/objectmap/recorder/messages.go reads it.

import type { Still } from "./still";
import type { Place } from "./toolbar";

export interface Point {
  x: number;
  y: number;
}

/** What is done to an element: a method of the footlight module's objects, with what it takes. */
export interface Deed {
  method: "hover" | "click" | "doubleClick" | "rightClick" | "type" | "fill" | "press" | "select" | "check" | "uncheck" | "dragTo" | "upload" | "data";
  texts?: string[];
  /** The kind of secret that was typed, in place of its text. */
  secret?: string;
  options?: { position?: Point; modifiers?: string[]; from?: Point; to?: Point };
  target?: number;
}

type Message =
  // With no still, the element is that of the last step. With no handle, it is the page.
  | ({ kind: "act"; handle?: number; still?: Still } & Deed)
  | { kind: "point"; handle: number; still: Still }
  | { kind: "arrive"; how: string; entry: string; url: string; referred: boolean }
  | { kind: "verify"; verifying: boolean }
  | { kind: "size"; width: number; height: number }
  | { kind: "move"; place: Place }
  | { kind: "ready" | "leave" | "retract" | "stop" };

// Taken before the page's own scripts run, and out of their reach from then on.
const binding = "footlightRecord";
const send = Reflect.get(globalThis, binding) as (payload: string) => void;
Reflect.deleteProperty(globalThis, binding);
const { stringify } = JSON;

/** The message arrives even if the document is left at once. */
export function post(message: Message): void {
  send(stringify(message));
}
