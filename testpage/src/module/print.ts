import type { Printer } from "../../footlight";
import { pageChannel } from "../channel";
import type { Print, Style } from "../prelude/inspect";
import { NativeError } from "../script/natives";
import { printNode } from "./markup";
import { chainFrom, isBuiltIn, isCollection, isIdentifier, publicGetters } from "./members";
import { hang } from "./text";

const { stringify } = JSON;
const maxValues = 1_000_000;

class TooLarge extends NativeError {
  constructor() {
    super(`A print may hold ${maxValues} values at most. Store a part of the value, or give it a printer.`);
  }
}

/** Prints all of a value, the same in every run. */
export function printWhole(value: unknown, printers: readonly Printer[] = []): string {
  return pageChannel().inspect(value, new WholeStyle(printers));
}

export function itemsOf(collection: Iterable<unknown>): unknown[] {
  const items: unknown[] = [];
  for (const item of collection) if (items.push(item) > maxValues) throw new TooLarge();
  return items;
}

/** Prints what a read gives, or what it throws. */
export function printRead(read: () => unknown, print: Print): string {
  let value: unknown;
  try {
    value = read();
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    return `[throws ${print(error)}]`;
  }
  return print(value);
}

class WholeStyle implements Style {
  readonly #printers: readonly Printer[];
  #values = 0;
  #inDerived = false;

  constructor(printers: readonly Printer[]) {
    this.#printers = printers;
  }

  special(value: unknown, print: Print): string | undefined {
    if (++this.#values > maxValues) throw new TooLarge();
    for (const printer of this.#printers) {
      const text = printer(value, print);
      if (typeof text === "string") return text;
    }
    if (typeof value === "string") return printString(value);
    if (typeof value !== "object" || value === null) return undefined;
    if (value === Reflect.getOwnPropertyDescriptor(value, "window")?.get?.call(value)) return "Window";
    if (isNode(value)) return printNode(value, print);
    // Unlike instanceof, the tag knows the objects of other frames, and real dates under a fake clock.
    const tag = value instanceof NativeError ? "Error" : Object.prototype.toString.call(value).slice("[object ".length, -1);
    switch (tag) {
      case "Error":
        return printError(value as Error, print);
      case "Date":
        return (value as Date).toJSON() ?? "Invalid Date";
      case "RegExp":
        return (value as RegExp).toString();
      case "ArrayBuffer":
        return `ArrayBuffer ${print([...new Uint8Array(value as ArrayBuffer)])}`;
      case "Number":
      case "String":
      case "Boolean":
      case "BigInt":
        return `${tag}(${print(value.valueOf())})`;
      default:
        return undefined;
    }
  }

  properties(value: object, print: Print): string[] {
    if (ArrayBuffer.isView(value) && isCollection(value)) return [];
    const hasElements = Array.isArray(value) || value instanceof Map || value instanceof Set;
    const prototypes = chainFrom(Reflect.getPrototypeOf(value));
    const isList = Array.isArray(value) || (isCollection(value) && prototypes.some(isBuiltIn));
    const own = Reflect.ownKeys(value).filter((key) => Reflect.getOwnPropertyDescriptor(value, key)?.enumerable && !(isList && /^\d+$/.test(String(key))));
    // Getters are all that shows of private fields, and of the browser's own objects.
    const getters = publicGetters(isList ? prototypes.filter((prototype) => !isBuiltIn(prototype)) : prototypes);
    const keys = [...new Set([...own, ...getters])].filter((key) => !(key === "timeStamp" && value instanceof Event));
    const printed = keys
      .sort((a, b) => (String(a) < String(b) ? -1 : 1))
      .map((key) => `${labelOf(key)}: ${this.#printProperty(value, key, print)}`);
    if (!hasElements && isCollection(value)) printed.push(`[items]: ${printRead(() => itemsOf(value), print)}`);
    return printed;
  }

  /** A getter that makes a new object each time, as a vector's `negated` does, would lead on for ever: one step is taken. */
  #printProperty(owner: object, key: PropertyKey, print: Print): string {
    const read = (): unknown => Reflect.get(owner, key);
    return printRead(read, (value) => {
      if (typeof value !== "object" || !isDerived(value, read)) return print(value);
      if (this.#inDerived) return "[Getter]";
      this.#inDerived = true;
      const text = print(value);
      this.#inDerived = false;
      return text;
    });
  }
}

/** Whether a second read gives neither the same object nor a copy with the same members. */
function isDerived(first: object | null, read: () => unknown): boolean {
  let second: unknown;
  try {
    second = read();
  } catch {
    return false;
  }
  if (first === second || !first) return false;
  const isCopy = Array.isArray(first) || Reflect.getPrototypeOf(first) === Object.prototype;
  return !isCopy || Object.entries(first).some(([key, member]) => !Object.is(member, Reflect.get(Object(second) as object, key)));
}

/** Unlike instanceof, this knows the nodes of other frames. */
function isNode(value: object): value is Node {
  return "nodeType" in value && chainFrom(value).some((prototype) => Object.hasOwn(prototype, "ELEMENT_NODE") && prototype !== value && isBuiltIn(prototype));
}

function labelOf(key: string | symbol): string {
  if (typeof key === "symbol") return `[${String(key)}]`;
  return isIdentifier(key) ? key : stringify(key);
}

/** Gives each line of a text a line of its own, for the sake of diffs. */
function printString(text: string): string {
  const lines = text.split(/(?<=\n)/).map((line) => stringify(line).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`));
  return hang(lines.join(" +\n"));
}

/** Leaves out the stack, which changes with every edit. */
function printError(error: Error, print: Print): string {
  const keys = [...Object.keys(error), "cause", "errors"].filter((key) => key in error && !["name", "message", "stack"].includes(key));
  const details = keys.length > 0 ? ` ${print(Object.fromEntries(keys.map((key) => [key, Reflect.get(error, key)])))}` : "";
  const name = error.name === "Error" ? error.constructor.name : error.name;
  return `${name}(${print(error.message)})${details}`;
}
