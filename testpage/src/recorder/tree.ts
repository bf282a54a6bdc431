import { candidateOf, mappable } from "../agent/candidates";
import { ownAttribute, Reading } from "../agent/part";

export { mappable };

/** Listens for the user's own events, ahead of the page. */
export type Listen = <Type extends keyof WindowEventMap>(type: Type, listener: (event: WindowEventMap[Type]) => void) => void;

export function targetOf(event: Event): Element | undefined {
  return event.composedPath().find((target) => target instanceof Element);
}

export function parentOf(element: Element): Element | undefined {
  return new Reading([]).part(element).parent?.element;
}

export function isOwn(element: Element): boolean {
  return element.hasAttribute(ownAttribute);
}

/** Gives the control that a press on an element works: for a label, its field, if that can be clicked. */
export function controlOf(target: Element): Element {
  const element = mappable(target);
  const control = element instanceof HTMLLabelElement ? element.control : null;
  if (!control || candidateOf(new Reading([]).part(control))?.element !== control) return element;
  const { x, y, width, height } = control.getBoundingClientRect();
  const [topmost] = elementsAt(x + width / 2, y + height / 2);
  return control.matches("[type=file]") || (topmost === control && width > 1) ? control : element;
}

/** Gives the elements at a point, the topmost first, within shadow roots too. */
export function elementsAt(x: number, y: number, root: Document | ShadowRoot = document): Element[] {
  const own = root.elementsFromPoint(x, y).filter((element) => element.getRootNode() === root && !isOwn(element));
  return own.flatMap((element) => (element.shadowRoot ? [...elementsAt(x, y, element.shadowRoot), element] : [element]));
}
