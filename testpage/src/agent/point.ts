import { candidateOf } from "./candidates";
import { ownAttribute, type Part, type Reading } from "./part";

export interface Point {
  x: number;
  y: number;
}

/** Gives the candidate at a point of the viewport. */
export function partAt({ x, y }: Point, reading: Reading): Part | undefined {
  let hit = document.elementsFromPoint(x, y).find((element) => !element.closest(`[${ownAttribute}]`));
  while (hit?.shadowRoot) {
    const inner = hit.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit && candidateOf(reading.part(hit));
}

/** Gives the same point in the viewport of a frame, which lies within its border and padding and may be scaled. */
export function pointInside(frame: HTMLElement, { x, y }: Point): Point {
  const { left, top, width, height } = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    x: ((x - left) * frame.offsetWidth) / width - frame.clientLeft - parseFloat(paddingLeft),
    y: ((y - top) * frame.offsetHeight) / height - frame.clientTop - parseFloat(paddingTop),
  };
}
