import { handleOf } from "../handles";
import { post, type Deed } from "./host";
import { forgetHovers, hoversFor, isRevealedBy } from "./reveals";
import { takeStill, type Still } from "./still";
import { mappable } from "./tree";

/** An element that is about to be acted on, and the page as it is before its scripts hear of that. */
export interface Subject {
  element: Element;
  still: Still;
  hovers: { element: Element; still: Still }[];
}

let last: Element | undefined;

export function subjectOf(element: Element): Subject {
  const hovers = hoversFor(element).map((cause, i, chain) => {
    const hovered = mappable(cause);
    // Playback looks for it before the hover has revealed anything.
    return { element: hovered, still: takeStill([hovered.localName], (other) => isRevealedBy(other, chain.slice(i))) };
  });
  return { element, hovers: hovers.filter((hover) => hover.element !== element), still: takeStill([element.localName]) };
}

export function record({ element, still, hovers }: Subject, deed: Deed): void {
  for (const hover of hovers) post({ kind: "act", method: "hover", handle: handleOf(hover.element), still: hover.still });
  post({ kind: "act", handle: handleOf(element), still, ...deed });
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
