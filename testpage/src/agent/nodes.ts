// A form's fields shadow its properties by their names, so the tree is read through the prototypes' own getters.

// Some old libraries replace the global Node.
const nodePrototype = Object.getPrototypeOf(Element.prototype) as Node;
export const ELEMENT_NODE = 1, TEXT_NODE = 3, DOCUMENT_FRAGMENT_NODE = 11;

function getter<Owner extends object, Key extends keyof Owner>(prototype: Owner, key: Key) {
  return (Object.getOwnPropertyDescriptor(prototype, key) as { get: (this: Owner) => Owner[Key] }).get;
}

export const firstChild = getter(nodePrototype, "firstChild");
export const nextSibling = getter(nodePrototype, "nextSibling");
export const nodeType = getter(nodePrototype, "nodeType");
export const parentNode = getter(nodePrototype, "parentNode");
export const localName = getter(Element.prototype, "localName");
