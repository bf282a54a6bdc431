import type { Part } from "./part";
import { consult } from "./proxies";
import { clip } from "./text";

const linkLimit = 200;

/** The properties that need no layout. Each is on one line, and has no tab. */
export interface Sketch {
  tag: string;
  role: string;
  type: string;
  /** With spaces between them. */
  classes: string;
  text: string;
  link: string;
  id: string;
  hint: string;
  testId: string;
  field: string;
  name?: string;
  label?: string;
  custom?: Record<string, string>;
}

/** A proxy's properties of these names replace the element's own. Its others are custom. */
const replaceable = ["role", "name", "label", "text", "testId", "hint"] as const;

export function sketchOf(part: Part): Sketch {
  const sketch: Sketch = {
    tag: part.tag,
    role: part.role,
    type: part.type,
    classes: clip(part.get("class"), Infinity),
    text: part.text,
    link: clip(linkOf(part), linkLimit),
    id: clip(part.get("id")),
    hint: clip(part.get("aria-label") || part.get("alt") || part.get("placeholder") || part.get("title")),
    testId: clip(part.testId),
    field: clip(part.get("name")),
  };
  const { proxy } = part;
  if (proxy) {
    sketch.custom = { proxy: proxy.name };
    for (const [key, value] of Object.entries(consult(proxy, () => proxy.properties?.(part.element)) ?? {})) {
      if (value == null) continue;
      const own = replaceable.find((name) => name === key);
      const text = clip(typeof value === "string" ? value : JSON.stringify(value));
      if (own) sketch[own] = text;
      else sketch.custom[key] = text;
    }
  }
  return sketch;
}

/** Gives where a link leads, or where an image comes from. */
export function linkOf(part: Part): string {
  const attribute = part.tag === "img" ? "src" : "href";
  const written = part.get(attribute);
  // A fragment and a path say the same wherever the page is served from.
  if (written === "" || /^(#|\/(?![/\\]))/.test(written)) return written;
  if (written.startsWith("data:") || written.startsWith("blob:")) return "";
  const resolved = (part.element as unknown as Record<string, unknown>)[attribute];
  const url = typeof resolved === "string" ? resolved : written;
  // The port and the name of the page's own host change from run to run.
  const own = /^https?:\/\/[^/]+/.exec(location.protocol === "about:" ? document.baseURI : location.href)?.[0];
  return own && url.startsWith(own + "/") ? url.slice(own.length) : url;
}
