// Where the pointer must go to reach an element, in the coordinates of this frame's viewport.
import { editableOf } from "./controls";
import { controlOf, describe, labelsOf, lineage, reaches, topmostAt } from "./tree";

interface Point {
  x: number;
  y: number;
}

interface Box extends Point {
  width: number;
  height: number;
}

interface Needs {
  /** Counts from the corner of the element's padding box. */
  position?: Point;
  enabled?: boolean;
  editable?: boolean;
  /** Lets other elements lie over it, such as one that is being dragged. */
  beneath?: boolean;
  /** Asks for nothing but a place in view. */
  force?: boolean;
}

interface Obstacle {
  kind: "hidden" | "state" | "outside" | "covered" | "unhovered";
  /** Follows the words "the element". */
  text: string;
}

interface Sight {
  obstacle?: Obstacle;
  point?: Point;
  box?: Box;
  /** Set if events at the point go to a frame within the element. */
  intoFrame?: boolean;
  /** Set while an animation is yet to start, and so looks still. */
  starting?: boolean;
}

const outside: Obstacle = { kind: "outside", text: "is out of view, and scrolling does not bring it in" };

/** The places in a box that are tried, as fractions of it. A badge or an icon may lie over its middle. */
const spots = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
] as const;

/** The drawn parts of an element: one for each line of a link that wraps. */
function partsOf(element: Element): DOMRect[] {
  const style = getComputedStyle(element);
  if (style.visibility !== "visible") return [];
  if (style.display === "contents") {
    const contents = document.createRange();
    contents.selectNodeContents(element);
    return [...contents.getClientRects()].filter(hasArea);
  }
  return element.checkVisibility() ? [...element.getClientRects()].filter(hasArea) : [];
}

function hasArea({ width, height }: Box): boolean {
  return width > 0 && height > 0;
}

/** What a user can point at to work the element: itself, and its labels. Those come first if it is a mere dot. */
function surfacesOf(element: Element): Element[] {
  const { width, height } = element.getBoundingClientRect();
  const surfaces = width > 1 && height > 1 ? [element, ...labelsOf(element)] : [...labelsOf(element), element];
  // A field's label is no way to a field that is hidden or covered, but a box's is often all that is shown.
  const standsIn = element.matches("input:is([type=checkbox], [type=radio], [type=file])");
  return (standsIn ? surfaces : [element]).filter((surface) => partsOf(surface).length > 0);
}

function pointsOn(surface: Element, position: Point | undefined): Point[] {
  if (position) {
    const { x, y } = surface.getBoundingClientRect();
    return [{ x: x + surface.clientLeft + position.x, y: y + surface.clientTop + position.y }];
  }
  return partsOf(surface).flatMap((part) => {
    const [x, y] = [Math.max(part.left, 0), Math.max(part.top, 0)];
    const shown = { x, y, width: Math.min(part.right, innerWidth) - x, height: Math.min(part.bottom, innerHeight) - y };
    return hasArea(shown) ? spots.map(([across, down]) => ({ x: x + shown.width * across, y: y + shown.height * down })) : [];
  });
}

function obstacleAt(point: Point, target: Element, needs: Needs): Obstacle | undefined {
  const hit = topmostAt(point.x, point.y);
  if (!hit) return outside;
  if (needs.force || reaches(hit, target)) return undefined;
  const root = target.getRootNode() as Document | ShadowRoot;
  if (needs.beneath && root.elementsFromPoint(point.x, point.y).some((under) => reaches(under, target))) return undefined;
  if (getComputedStyle(target).pointerEvents === "none") return { kind: "unhovered", text: "takes no pointer events" };
  return { kind: "covered", text: `is covered by ${describe(hit)}` };
}

function stateObstacle(element: Element, needs: Needs): Obstacle | undefined {
  const control = needs.editable ? editableOf(element) : controlOf(element);
  const line = lineage(control);
  const disabled =
    control.matches(":disabled") ||
    line.some((above) => above.matches("button:disabled, select:disabled")) ||
    line.find((above) => above.hasAttribute("aria-disabled"))?.ariaDisabled === "true";
  if (needs.enabled && disabled) return { kind: "state", text: "is disabled" };
  if (needs.editable && control.matches("[readonly]")) return { kind: "state", text: "is read-only" };
  return undefined;
}

function isAboutToMove(element: Element): boolean {
  // Hovering starts a change of colour on most buttons, which is no reason to wait.
  const paintOnly = /color|shadow|opacity|background|outline|filter/i;
  return element.getAnimations().some((animation) => animation.pending && !(animation instanceof CSSTransition && paintOnly.test(animation.transitionProperty)));
}

export function locate(element: Element): Box {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

export function aim(element: Element, needs: Needs): Sight {
  const surfaces = surfacesOf(element);
  if (surfaces.length === 0) return { obstacle: { kind: "hidden", text: "is not visible" } };
  const unready = needs.force ? undefined : stateObstacle(element, needs);
  if (unready) return { obstacle: unready };
  let first: Sight | undefined;
  for (const surface of surfaces) {
    for (const point of pointsOn(surface, needs.position)) {
      const obstacle = obstacleAt(point, element, needs);
      first ??= obstacle && { obstacle, point };
      if (obstacle) continue;
      const intoFrame = topmostAt(point.x, point.y)?.matches("iframe, frame, object, embed") ?? false;
      return { point, box: locate(surface), intoFrame, starting: lineage(surface).some(isAboutToMove) };
    }
  }
  return first ?? { obstacle: outside };
}

/** Scrolls the element into view. Each attempt aligns it otherwise, to get it clear of bars that stay put. */
export function reveal(element: Element, { attempt, position }: { attempt: number; position?: Point }): void {
  const surfaces = surfacesOf(element);
  const alignments = ["center", "end", "start"] as const;
  const alignment = alignments[attempt % alignments.length] ?? "center";
  const surface = surfaces[Math.floor(attempt / alignments.length) % surfaces.length];
  if (!surface) return;
  surface.scrollIntoView({ block: alignment, inline: attempt === 0 ? "nearest" : alignment, behavior: "instant" });
  const [point] = position ? pointsOn(surface, position) : [];
  if (point && !topmostAt(point.x, point.y)) {
    scrollBy({ left: point.x - innerWidth / 2, top: point.y - innerHeight / 2, behavior: "instant" });
  }
}

/** Says where a frame's viewport lies in this one, and what keeps the pointer from a point of it. */
export function enterFrame(frame: Element, { point, needs }: { point: Point; needs: Needs }) {
  const outer = frame.getBoundingClientRect();
  const { offsetWidth, offsetHeight } = frame as HTMLElement;
  const style = getComputedStyle(frame);
  // The layout's sizes are rounded, so a difference of under a pixel is no transform.
  const ratio = (drawn: number, laidOut: number) => (Math.abs(drawn - laidOut) < 1 ? 1 : drawn / laidOut);
  const scale = { x: ratio(outer.width, offsetWidth), y: ratio(outer.height, offsetHeight) };
  const origin = {
    x: outer.x + (frame.clientLeft + (parseFloat(style.paddingLeft) || 0)) * scale.x,
    y: outer.y + (frame.clientTop + (parseFloat(style.paddingTop) || 0)) * scale.y,
  };
  const obstacle: Obstacle | undefined =
    partsOf(frame).length === 0
      ? { kind: "hidden", text: "is in a frame that is not visible" }
      : obstacleAt({ x: origin.x + point.x * scale.x, y: origin.y + point.y * scale.y }, frame, needs);
  return { origin, scale, obstacle };
}
