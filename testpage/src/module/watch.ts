// Passes the messages of written steps through a transcript. An object must stay itself, for the DOM and for its private
// fields, so its members are replaced while the steps run. Only the class is a proxy, since nothing else can see a `new`.
import type { AnyClass } from "../../footlight";
import type { AnyFunction } from "../script/intercept";
import { chainFrom, isIdentifier } from "./members";
import type { Message, Transcript } from "./transcript";

const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;

/** Gives what stands for the class in the steps. */
export function watchClass(Class: AnyClass, transcript: Transcript): AnyClass {
  const unwrap = (args: unknown[]) => args.map((value) => (value === standIn ? Class : value));
  const send = (message: Message, deliver: () => unknown) => (transcript.busy ? deliver() : transcript.send(Class, message, deliver));
  const standIn: AnyClass = new Proxy(Class, {
    construct(_, args: unknown[], target) {
      if (target !== standIn) return construct(Class, args, target) as object;
      return send({ kind: "new", args: unwrap(args) }, () => construct(Class, unwrap(args))) as object;
    },
    get(_, key) {
      const read = (): unknown => Reflect.get(Class, key);
      if (key === "prototype" || key in Function.prototype) return read();
      const property = chainFrom(Class).map((owner) => getOwnPropertyDescriptor(owner, key)).find(Boolean);
      const method: unknown = property?.value;
      if (typeof method !== "function") return send({ kind: "get", key }, read);
      // A proxy must give the very value of a frozen property.
      if (!property?.writable && !property?.configurable) throw frozen(Class);
      return new Proxy(method, {
        apply: (__, ___, args: unknown[]) => send({ kind: "call", key, args: unwrap(args) }, () => apply(method, Class, unwrap(args))),
      });
    },
    set(_, key, value: unknown) {
      let isSet = false;
      send({ kind: "set", key, args: [value] }, () => void (isSet = Reflect.set(Class, key, value)));
      return isSet;
    },
  });
  return standIn;
}

function frozen({ name }: AnyClass): Error {
  return new Error(`A contract cannot follow the messages to ${name}, since it is frozen.`);
}

/** Follows the messages to objects, until it is stopped. */
export class Watch {
  readonly #transcript: Transcript;
  readonly #isFromSteps: (called: AnyFunction) => boolean;
  readonly #undo: (() => void)[] = [];
  #stopped = false;

  constructor(transcript: Transcript, isFromSteps: (called: AnyFunction) => boolean) {
    this.#transcript = transcript;
    this.#isFromSteps = isFromSteps;
    transcript.onObject = (object) => this.#watchFields(object);
  }

  /** Follows the methods and accessors of a class's objects, inherited ones too. */
  add(Class: AnyClass): void {
    const prototype = Class.prototype as object;
    if (!Object.isExtensible(prototype)) throw frozen(Class);
    const seen = new Set<PropertyKey>(["constructor"]);
    for (const owner of chainFrom(prototype)) {
      for (const key of Reflect.ownKeys(owner)) {
        const property = getOwnPropertyDescriptor(owner, key) as PropertyDescriptor;
        if (seen.has(key)) continue;
        seen.add(key);
        if (typeof property.value === "function") {
          this.#replace(prototype, key, { ...property, value: this.#watched("call", key, property.value as AnyFunction) });
        } else if (!("value" in property)) {
          this.#replaceAccessor(prototype, key, property);
        }
      }
    }
  }

  stop(): void {
    this.#stopped = true;
    for (const undo of this.#undo.splice(0).reverse()) undo();
  }

  #hears(called: AnyFunction): boolean {
    return !this.#stopped && !this.#transcript.busy && this.#isFromSteps(called);
  }

  #watched(kind: "call" | "get" | "set", key: PropertyKey, original: AnyFunction): AnyFunction {
    const trap = (_: AnyFunction, receiver: object, args: unknown[]): unknown => {
      const deliver = (): unknown => apply(original, receiver, args);
      return this.#hears(trap) ? this.#transcript.send(receiver, { kind, key, args } as Message, deliver) : deliver();
    };
    return new Proxy(original, { apply: trap });
  }

  #replaceAccessor(owner: object, key: PropertyKey, property: { get?: AnyFunction; set?: AnyFunction }): void {
    const { get, set } = property;
    this.#replace(owner, key, { ...property, get: get && this.#watched("get", key, get), set: set && this.#watched("set", key, set) });
  }

  #replace(owner: object, key: PropertyKey, property: PropertyDescriptor, former?: () => PropertyDescriptor): void {
    const before = getOwnPropertyDescriptor(owner, key);
    if (!defineProperty(owner, key, { ...property, configurable: true })) return;
    this.#undo.push(() => {
      const restored = former?.() ?? before;
      if (!restored) Reflect.deleteProperty(owner, key);
      else if (Object.hasOwn(owner, key)) defineProperty(owner, key, restored);
    });
  }

  #watchFields(object: object): void {
    for (const key of Object.keys(object).filter(isIdentifier)) {
      const field = getOwnPropertyDescriptor(object, key) as PropertyDescriptor;
      if (!("value" in field)) this.#replaceAccessor(object, key, field);
      else if (field.writable) this.#watchField(object, key, field);
    }
  }

  #watchField(object: object, key: string, field: PropertyDescriptor): void {
    let value: unknown = field.value;
    const get = (): unknown => {
      if (!this.#hears(get)) return value;
      if (typeof value !== "function") return this.#transcript.send(object, { kind: "get", key }, () => value);
      // A method that is a field, such as an arrow function. The object itself keeps seeing the original.
      const method = value as AnyFunction;
      return (...args: unknown[]) => this.#transcript.send(object, { kind: "call", key, args }, () => apply(method, object, args));
    };
    const set = (next: unknown): void => {
      const write = () => void (value = next);
      if (this.#hears(set)) this.#transcript.send(object, { kind: "set", key, args: [next] }, write);
      else write();
    };
    this.#replace(object, key, { get, set, enumerable: true }, () => ({ ...field, value }));
  }
}
