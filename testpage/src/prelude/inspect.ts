// Tests replace these.
const { stringify } = JSON;
const { getOwnPropertyDescriptor, getPrototypeOf, keys } = Object;

// A print for the console must end soon for any value, `window` too.
const maxDepth = 8;
const maxValues = 5000;
const lineWidth = 72;

export type Print = (value: unknown) => string;

/** Makes a print whole: nothing is left out, and what cannot be printed throws. */
export interface Style {
  /** Prints the values that have a form of their own. */
  special(value: unknown, print: Print): string | undefined;
  /** Prints an object's properties, which follow its elements. */
  properties(value: object, print: Print): string[];
}

/** Prints a value, one member a line where it is long, with keys in order so that two prints diff well. */
export function inspect(value: unknown, style?: Style): string {
  const ancestors: object[] = [];
  let budget = maxValues;

  const print = (item: unknown): string => {
    budget--;
    if (typeof item !== "object" || item === null) return style?.special(item, print) ?? printPrimitive(item);
    if (ancestors.includes(item)) return "[Circular]";
    ancestors.push(item);
    try {
      return style?.special(item, print) ?? printLeaf(item) ?? printContainer(item);
    } catch (error) {
      if (style) throw error;
      return "[unprintable]";
    } finally {
      ancestors.pop();
    }
  };

  const printContainer = (item: object): string => {
    const isList = Array.isArray(item) || (ArrayBuffer.isView(item) && Symbol.iterator in item);
    const [open, close] = isList ? "[]" : "{}";
    const parts: string[] = [];
    for (const part of members(item, isList)) {
      if (!style && (ancestors.length > maxDepth || budget <= 0)) {
        parts.push("…");
        break;
      }
      parts.push(part());
    }
    for (const part of style?.properties(item, print) ?? []) parts.push(part);
    const name = (getPrototypeOf(item) as { constructor?: { name?: string } } | null)?.constructor?.name;
    const label = name && name !== "Object" && name !== "Array" ? `${name} ${open}` : open;
    const oneLine = parts.join(", ");
    if (oneLine.length > lineWidth || oneLine.includes("\n")) {
      return `${label}\n${parts.join(",\n").replace(/^/gm, "  ")}\n${close}`;
    }
    return oneLine && !isList ? `${label} ${oneLine} ${close}` : `${label}${oneLine}${close}`;
  };

  function* members(item: object, isList: boolean): Iterable<() => string> {
    if (item instanceof Map) {
      for (const [key, member] of item) yield () => `${print(key)} => ${print(member)}`;
    } else if (isList || item instanceof Set) {
      for (const member of item as Iterable<unknown>) yield () => print(member);
    } else if (!style) {
      for (const key of keys(item).sort()) {
        const property = getOwnPropertyDescriptor(item, key);
        const label = /^[A-Za-z_$][\w$]*$/.test(key) ? key : stringify(key);
        yield () => `${label}: ${property?.get ? "[Getter]" : print(property?.value)}`;
      }
    }
  }

  return print(value);
}

function printPrimitive(value: unknown): string {
  if (typeof value === "string") return stringify(value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return `[Function ${value.name || "anonymous"}]`;
  return Object.is(value, -0) ? "-0" : String(value);
}

/** Firefox's stack has only calls, with no line for the message. */
function printError({ name, message, stack = "" }: Error): string {
  const headline = `${name}: ${message}`;
  return stack === "" || /^.*@.*:\w+\n/.test(stack) ? `${headline}\n${stack}`.trimEnd() : stack;
}

function printLeaf(value: object): string | undefined {
  if (value instanceof Error) return printError(value);
  if (value instanceof Date) return isNaN(value.getTime()) ? "Invalid Date" : value.toISOString();
  if (value instanceof RegExp || value instanceof URL) return String(value);
  if (value instanceof Element) return value.outerHTML;
  if (value instanceof Node) return `${value.nodeName} ${stringify(value.nodeValue ?? "")}`;
  return undefined;
}
