// Learns which elements show only while another is hovered, by watching what appears as the pointer moves.
// That holds for any style sheet and any script, neither of which has to be read.

import { noteIfMasked } from "./secrets";
import { isOwn, parentOf, targetOf } from "./tree";

// How long after the pointer enters an element a script's change is put down to that, in milliseconds.
const promptly = 80;
const afterMenuDelay = 1000;
// How far above a hovered element its script is believed to open something, unless it declares a pop-up.
const nearLevels = 3;

const hidden = new WeakSet<Element>();
const revealedBy = new WeakMap<Element, Element>();
const watched = new WeakSet<Node>();
let hovered: Element | undefined;
let enteredAt = -Infinity;

const observer = new MutationObserver((records) => {
  const changed = new Set<Element>();
  for (const record of records) {
    if (record.type === "attributes" && record.target instanceof Element) {
      if (record.attributeName === "type") noteIfMasked(record.target, record.oldValue);
      changed.add(record.target);
    }
    for (const node of record.addedNodes) {
      if (!(node instanceof Element)) continue;
      hidden.add(node);
      changed.add(node);
    }
  }
  for (const root of changed) if (root.isConnected && !isOwn(root)) attribute(look(root), openerOf(root));
});

function openerOf(changed: Element): Element | undefined {
  const since = performance.now() - enteredAt;
  if (hovered?.closest("[aria-haspopup]:not([aria-haspopup=false])") && since < afterMenuDelay) return hovered;
  let around = since < promptly ? hovered : undefined;
  for (let level = 0; around && around !== document.body && level <= nearLevels; level++, around = parentOf(around)) {
    if (around.contains(changed)) return hovered;
  }
  return undefined;
}

/** Returns the elements at or below one that have appeared since they were last looked at. */
function look(element: Element, appeared: Element[] = []): Element[] {
  noteIfMasked(element);
  if (!element.checkVisibility({ visibilityProperty: true })) hidden.add(element);
  else if (hidden.delete(element)) appeared.push(element);
  if (element.shadowRoot) watch(element.shadowRoot);
  for (const child of [...element.children, ...(element.shadowRoot?.children ?? [])]) look(child, appeared);
  return appeared;
}

function attribute(appeared: Element[], cause: Element | undefined): void {
  const around = new Set<Element>();
  for (let element = cause; element; element = parentOf(element)) around.add(element);
  for (const element of appeared) {
    if (cause && !around.has(element)) revealedBy.set(element, cause);
    else revealedBy.delete(element);
  }
}

function enter(event: Event): void {
  const target = targetOf(event);
  if (!event.isTrusted || target === hovered || !target || isOwn(target)) return;
  const appeared = look(document.documentElement);
  // What the pointer has come upon was there already, if only since a transition began.
  attribute(appeared, appeared.includes(target) ? hovered : target);
  hovered = target;
  enteredAt = performance.now();
}

function watch(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true, attributeOldValue: true });
  // A move within a shadow root is not seen from outside it.
  (root === document ? window : root).addEventListener("pointerover", enter, true);
}

function lookWithNoCause(): void {
  attribute(look(document.documentElement), undefined);
}

/** Starts watching, once the document is parsed. */
export function watchReveals(): void {
  for (const type of ["DOMContentLoaded", "load"]) {
    addEventListener(type, () => {
      watch(document);
      lookWithNoCause();
    });
  }
  for (const type of ["pointerdown", "click", "keydown", "focusin"]) {
    const acted = (): void => {
      enteredAt = -Infinity;
      // A style such as :checked or :focus-within shows things with no mutation.
      setTimeout(lookWithNoCause);
    };
    addEventListener(type, acted, true);
  }
}

/** Returns what was hovered for an element to show, the outermost first. */
export function hoversFor(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | undefined = element; at; ) {
    const cause = revealedBy.get(at);
    if (cause?.isConnected && cause !== element && !chain.includes(cause)) chain.unshift((at = cause));
    else at = parentOf(at);
  }
  return chain;
}

export function isRevealedBy(element: Element, hovers: Element[]): boolean {
  const cause = revealedBy.get(element);
  return cause !== undefined && hovers.includes(cause);
}

/** Notes that a recorded hover holds, so that further steps within what it revealed need none. */
export function forgetHovers(element: Element): void {
  for (let at: Element | undefined = element; at; at = parentOf(at)) revealedBy.delete(at);
}
