// What an object shows of itself.

/** Gives a prototype and those that it inherits from, short of Object's. */
export function chainFrom(prototype: object | null): object[] {
  const parent = prototype && Reflect.getPrototypeOf(prototype);
  return prototype && parent ? [prototype, ...chainFrom(parent)] : [];
}

/** Whether a prototype is the language's or the browser's own. */
export function isBuiltIn(prototype: object): boolean {
  const owner: unknown = Reflect.getOwnPropertyDescriptor(prototype, "constructor")?.value;
  return typeof owner === "function" && /\{\s*\[native code\]\s*\}$/.test(Function.prototype.toString.call(owner));
}

export function authoredPrototypes(Class: { prototype: unknown }): object[] {
  return chainFrom(Class.prototype as object).filter((prototype) => !isBuiltIn(prototype));
}

/** By convention, a name that starts with an underscore is private. */
export function isPublic(key: PropertyKey): key is string {
  return typeof key === "string" && !key.startsWith("_") && key !== "constructor";
}

export function publicGetters(prototypes: object[]): string[] {
  const hasGetter = (prototype: object, key: string) => Reflect.getOwnPropertyDescriptor(prototype, key)?.get;
  return prototypes.flatMap((prototype) => Object.getOwnPropertyNames(prototype).filter((key) => isPublic(key) && hasGetter(prototype, key)));
}

/** Whether iterating shows an object's content, as opposed to using it up, as it would an iterator. */
export function isCollection(value: object): value is Iterable<unknown> {
  return Symbol.iterator in value && !("next" in value);
}

export function isIdentifier(key: PropertyKey): key is string {
  return typeof key === "string" && /^[A-Za-z_$][\w$]*$/.test(key);
}
