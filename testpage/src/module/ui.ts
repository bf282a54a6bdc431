// The page's end of the object map. It only names objects and actions: the host finds, waits, acts and judges.
import type { ControlProxy, Properties, Query, Secret, Surface, UI, UIObject, UIPage, WaitOptions } from "../../footlight";
import type { Bridge } from "../script/bridge";
import { Line } from "./ui/line";

/** One step of the way to an object, which the host takes anew for each call. */
type Step = { name: string } | { query: object } | { at: { x: number; y: number } } | { parent: true } | { child: number };

interface Place {
  tab: number;
  steps: Step[];
}

export function createUI(bridge: Bridge): UI {
  const line = new Line(bridge);
  const places = new WeakMap<UIObject, Place>();
  const secretNames = new WeakMap<Secret, string>();
  let lastTab = 0;

  const textOf = (text: string | Secret) => {
    if (typeof text === "string") return { text };
    if (!secretNames.has(text)) throw new TypeError(`A text to type is a string or a ui.secret(), not ${bridge.channel.inspect(text)}.`);
    return { secret: secretNames.get(text) };
  };

  function objectAt(place: Place): UIObject {
    const ask = <Value = void>(op: string, options?: WaitOptions, details?: object) => line.ask<Value>({ op, ...place, options, ...details });
    const next = (step: Step) => objectAt({ tab: place.tab, steps: [...place.steps, step] });
    const object: UIObject = {
      click: (options) => ask("click", options),
      doubleClick: (options) => ask("doubleClick", options),
      rightClick: (options) => ask("rightClick", options),
      hover: (options) => ask("hover", options),
      type: (text, options) => ask("type", options, textOf(text)),
      fill: (text, options) => ask("fill", options, textOf(text)),
      press: (text, options) => ask("press", options, { text }),
      select: (...texts) => ask("select", {}, { texts }),
      check: (options) => ask("check", options),
      uncheck: (options) => ask("uncheck", options),
      dragTo(target, options) {
        const to = places.get(target);
        if (to?.tab !== place.tab) throw new TypeError("dragTo takes an object of the same page.");
        return ask("dragTo", options, { target: to.steps });
      },
      upload: (...texts) => ask("upload", {}, { texts }),
      properties: (options) => ask<Properties>("properties", options),
      data: (options) => ask<unknown>("data", options),
      parent: () => next({ parent: true }),
      children: async (options) => Array.from({ length: await ask<number>("children", options) }, (_, child) => next({ child })),
      find: (query) => next({ query: sendable(query) }),
      exists: (options) => ask<boolean>("exists", options),
      absent: (options) => ask("absent", options),
    };
    places.set(object, place);
    return object;
  }

  const surfaceOf = (tab: number): Surface => ({
    object: (name) => objectAt({ tab, steps: [{ name: String(name) }] }),
    find: (query) => objectAt({ tab, steps: [{ query: sendable(query) }] }),
    at: (x, y) => objectAt({ tab, steps: [{ at: { x, y } }] }),
    press: (text) => line.ask({ op: "press", tab, text }),
  });

  async function newPage(request: { op: string; [detail: string]: unknown }): Promise<UIPage> {
    const tab = ++lastTab;
    await line.ask({ ...request, tab });
    return {
      ...surfaceOf(tab),
      goto: (next) => line.ask({ op: "goto", tab, text: String(next) }),
      back: () => line.ask({ op: "back", tab }),
      reload: () => line.ask({ op: "reload", tab }),
      url: () => line.ask({ op: "url", tab }),
      title: () => line.ask({ op: "title", tab }),
      popup: (options) => newPage({ op: "popup", opener: tab, options }),
      close: () => line.ask({ op: "close", tab }),
    };
  }

  return {
    ...surfaceOf(0),
    open: (address, options) => newPage({ op: "open", text: String(address), options }),
    proxy: (proxy) => bridge.channel.send("ui", { op: "proxy", proxy: { name: proxy.name, source: sourceOf(proxy) } }),
    secret(name) {
      const secret = { toString: () => `[secret ${name}]` } as unknown as Secret;
      secretNames.set(secret, String(name));
      return secret;
    },
  };
}

function sendable(query: Query): object {
  const entries = Object.entries(query ?? {}).map(([property, wanted]: [string, unknown]) => {
    if (typeof wanted === "string") return [property, wanted];
    if (wanted instanceof RegExp) return [property, { source: wanted.source, flags: wanted.flags }];
    throw new TypeError(`The ${property} in a query is a string or a regular expression, not ${String(wanted)}.`);
  });
  if (entries.length === 0) throw new TypeError('find takes properties, as in find({ role: "button", name: "Save" }).');
  return Object.fromEntries(entries) as object;
}

/** Gives an expression for the proxy. */
function sourceOf(proxy: ControlProxy): string {
  if (typeof proxy.name !== "string" || typeof proxy.matches !== "function") throw new TypeError("A proxy needs a name and a matches function.");
  const members = (["matches", "properties", "data"] as const).flatMap((key) => {
    const member: unknown = Reflect.get(proxy, key);
    if (typeof member !== "function") return [];
    const source = member.toString();
    // A method's source begins with its key, and is no expression.
    return new RegExp(`^(async\\s+)?${key}\\s*\\(`).test(source) ? source : `${key}: ${source}`;
  });
  // The bundler keeps the names of inner functions through this helper.
  return `((__name) => ({ name: ${JSON.stringify(proxy.name)}, ${members.join(", ")} }))((named) => named)`;
}
