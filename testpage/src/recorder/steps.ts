import { handleOf } from "../handles";
import { post, type Deed } from "./host";
import { forgetHovers, hoversFor } from "./reveals";
import { takeStill, type Still } from "./still";
import { mappable } from "./tree";

/** An element that is about to be acted on, and the page as it is before its scripts hear of that. */
export interface Subject {
  element: Element;
  still: Still;
  hovers: Element[];
}

let last: Element | undefined;

export function subjectOf(element: Element): Subject {
  const hovers = [...new Set(hoversFor(element).map(mappable))].filter((hovered) => hovered !== element);
  return { element, hovers, still: takeStill([element, ...hovers]) };
}

export function record({ element, still, hovers }: Subject, deed: Deed): void {
  post({ kind: "act", handle: handleOf(element), still, hovers: hovers.map(handleOf), ...deed });
  forgetHovers(element);
  last = element;
}

/** Tells whether the last step of this document was on the element. */
export function isLast(element: Element): boolean {
  return element === last;
}

/** Records more of the last step's element, which stays the same object however that step has changed it. */
export function recordAgain(deed: Deed): void {
  if (last) post({ kind: "act", handle: handleOf(last), ...deed });
}
