import type { AnyClass, ContractOptions, Printer } from "../../footlight";
import { NativePromise, setTimer } from "../script/natives";
import { authoredPrototypes, isCollection, isIdentifier, isPublic, publicGetters } from "./members";
import { itemsOf, printRead, printWhole } from "./print";
import { hang, indent, scrubbed } from "./text";

/** What is to be recorded. */
export interface Subject {
  Class: AnyClass;
  /** All the classes of the contract. */
  classes: readonly AnyClass[];
  options: ContractOptions<unknown>;
  /** The properties that are state. A subclass's own additions are no part of the contract. */
  properties?: Set<string>;
}

/** One message with its answer, followed by the state that it changed. Only its first line starts at the margin. */
export interface Entry {
  text: string;
  stack?: string;
}

export type Message =
  | { kind: "new"; args: unknown[] }
  | { kind: "call"; key: PropertyKey; args: unknown[] }
  | { kind: "get"; key: PropertyKey }
  | { kind: "set"; key: PropertyKey; args: [unknown] };

export function entriesOf(transcript: string): string[] {
  return transcript.trimEnd().split(/\n+(?=\S)/);
}

/** The properties whose state a transcript shows. */
export function propertiesIn(transcript: string): Set<string> {
  return new Set(transcript.match(/(?<=^ {2}#\d+\.)[\w$]+(?=: )/gm));
}

/** Writes down messages as they are delivered. It calls the class `Class`, and its objects `#1`, `#2` and so on. */
export class Transcript {
  readonly entries: Entry[] = [];
  /** Whether the class's own code, or a printer, is running. */
  busy = false;
  /** Called for each object of the class, when it first shows. */
  onObject?: (object: object) => void;
  /** Gives the stack of the message that is being sent. */
  locate?: () => string;
  readonly #subject: Subject;
  readonly #objects = new Map<unknown, { name: string; shown: Map<string, string> }>();
  readonly #pending = new Map<Promise<unknown>, Entry>();
  readonly #getters: string[];

  constructor(subject: Subject) {
    this.#subject = subject;
    this.#getters = publicGetters(authoredPrototypes(subject.Class));
  }

  /** Delivers a message, and gives its answer or throws what it throws. */
  send(receiver: object, message: Message, deliver: () => unknown): unknown {
    const stack = this.locate?.();
    const involved = new Set<object>();
    // The arguments are printed first, as the message may change them.
    const sent = this.#quietly(() => this.#describe(receiver, message, involved));
    let answer: unknown;
    try {
      answer = this.#quietly(deliver);
    } catch (error) {
      this.#note(stack, involved, (print) => `${sent} throws ${print(error)}`);
      throw error;
    }
    if (answer instanceof NativePromise) {
      this.#note(stack, involved, () => `${sent} -> a promise`);
      this.#follow(answer, { text: sent, stack }, involved);
    } else {
      const isSilent = answer === undefined && message.kind !== "get";
      this.#note(stack, involved, (print) => (isSilent ? sent : `${sent} -> ${print(answer)}`));
    }
    return answer;
  }

  /** Waits for the promises that were given as answers, and reports whether all have settled in time. */
  async settle(patience: number): Promise<boolean> {
    if (this.#pending.size > 0) {
      await new NativePromise((resolve) => {
        setTimer(resolve, patience);
        void NativePromise.allSettled(this.#pending.keys()).then(resolve);
      });
    }
    const late = [...this.#pending.values()];
    this.#pending.clear();
    for (const { text, stack } of late) this.entries.push({ text: `${text} does not settle`, stack });
    return late.length === 0;
  }

  /** Notes the state that no message has shown. */
  end(): void {
    const objects = [...this.#objects.keys()] as object[];
    const changes = this.#quietly(() => objects.flatMap((object) => this.#changesOf(object)));
    if (changes.length > 0) this.entries.push({ text: ["at the end", ...changes].join("\n") });
  }

  /** Takes the objects that are elements out of the page, so that the next class finds it as this one did. */
  tidy(): void {
    for (const object of this.#objects.keys()) if (object instanceof Element) object.parentNode?.removeChild(object);
  }

  #quietly<Result>(work: () => Result): Result {
    const { busy } = this;
    this.busy = true;
    try {
      return work();
    } finally {
      this.busy = busy;
    }
  }

  #describe(receiver: object, message: Message, involved: Set<object>): string {
    const target = this.#print(receiver, involved);
    const args = "args" in message ? message.args.map((value) => this.#print(value, involved)).join(", ") : "";
    if (message.kind === "new") return `new ${target}(${args})`;
    const { key } = message;
    const member = target + (isIdentifier(key) ? `.${key}` : `[${typeof key === "symbol" ? key.description : JSON.stringify(key)}]`);
    return { call: `${member}(${args})`, get: member, set: `${member} = ${args}` }[message.kind];
  }

  #follow(promise: Promise<unknown>, sent: Entry, involved: Set<object>): void {
    const settled = (how: string) => (value: unknown) => {
      if (this.#pending.delete(noted)) this.#note(sent.stack, involved, (print) => `${sent.text} ${how} ${print(value)}`);
    };
    const noted: Promise<void> = promise.then(settled("resolves to"), settled("rejects with"));
    this.#pending.set(noted, sent);
  }

  #note(stack: string | undefined, involved: Set<object>, headline: (print: (value: unknown) => string) => string): void {
    this.#quietly(() => {
      const head = headline((value) => this.#print(value, involved));
      this.entries.push({ text: [head, ...[...involved].flatMap((object) => this.#changesOf(object))].join("\n"), stack });
    });
  }

  /** Prints a part of a message, and adds the objects of the class that it holds to those involved. */
  #print(value: unknown, involved: Set<object>): string {
    const naming: Printer = (item) => {
      if (!this.#subject.classes.some((Class) => item instanceof Class)) return undefined;
      const object = item as object;
      if (!this.#objects.has(object)) {
        this.#objects.set(object, { name: `#${this.#objects.size + 1}`, shown: new Map() });
        this.onObject?.(object);
      }
      involved.add(object);
      return this.#objects.get(object)?.name;
    };
    return hang(printWhole(value, [naming, ...this.#printers()]));
  }

  #printers(): Printer[] {
    const { classes, options } = this.#subject;
    return [(item) => (classes.includes(item as AnyClass) ? "Class" : undefined), ...(options.printers ?? [])];
  }

  #changesOf(object: object): string[] {
    const known = this.#objects.get(object);
    if (!known) return [];
    const state = this.#stateOf(object);
    for (const part of known.shown.keys()) if (!state.has(part)) state.set(part, "undefined");
    return [...state].flatMap(([part, text]) => {
      const steady = scrubbed(text, this.#subject.options);
      if (known.shown.get(part) === steady) return [];
      known.shown.set(part, steady);
      return indent(`${known.name}${part}: ${hang(text)}`);
    });
  }

  #stateOf(object: object): Map<string, string> {
    const { options, properties } = this.#subject;
    const printing = (whole?: object) => (value: unknown) =>
      printWhole(value, [(item) => (item === whole ? undefined : this.#objects.get(item)?.name), ...this.#printers()]);
    const { state } = options;
    if (state) return new Map([["", printRead(() => state(object), printing(object))]]);

    const fields = Object.keys(object).filter((key) => isPublic(key) && typeof Reflect.get(object, key) !== "function");
    const keys = [...new Set([...fields, ...this.#getters])].filter((key) => isIdentifier(key) && properties?.has(key) !== false);
    const parts = new Map(keys.sort().map((key) => [`.${key}`, printRead(() => Reflect.get(object, key), printing())]));
    if (object instanceof Element) parts.set("", printing(object)(object));
    else if (isCollection(object) && Symbol.iterator in (this.#subject.classes[0]?.prototype as object)) {
      parts.set("", printRead(() => itemsOf(object), printing()));
    }
    return parts;
  }
}

/** Gives the text of entries, with the names and tags of the classes taken out. */
export function textOf(entries: Entry[], { classes, options }: Subject): string {
  let text = entries.map((entry) => entry.text).join("\n");
  const replace = (name: string | null, standIn: string) => {
    if (name) text = text.replace(new RegExp(`(?<![\\w$-])${name.replace(/[^\w-]/g, "\\$&")}(?![\\w$-])`, "g"), standIn);
  };
  for (const Class of classes) {
    const tag = customElements.getName(Class as CustomElementConstructor);
    replace(Class.name, "Class");
    replace(tag, "class-tag");
    replace(tag && tag.toUpperCase(), "CLASS-TAG");
  }
  return scrubbed(text, options);
}
