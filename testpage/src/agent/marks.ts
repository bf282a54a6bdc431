import { ownAttribute } from "./part";

export interface Mark {
  element: Element;
  text: string;
}

const colour = "#e5007d";
const labelHeight = 18;

let layer: HTMLElement | undefined;

/** Replaces the outlines that are shown. They take no clicks and no space. */
export function showMarks(marks: readonly Mark[]): void {
  layer?.remove();
  layer = undefined;
  if (marks.length === 0) return;
  layer = styled("all: initial !important; position: fixed !important; inset: 0 !important; pointer-events: none !important");
  layer.setAttribute(ownAttribute, "");
  layer.popover = "manual"; // the top layer is above modal dialogs too
  const root = layer.attachShadow({ mode: "closed" });
  document.documentElement.appendChild(layer);
  layer.showPopover();
  const labels: DOMRect[] = [];
  for (const { element, text } of marks) {
    const box = element.getBoundingClientRect();
    const { left, top, width, height } = box;
    root.prepend(styled(`position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; outline: 2px solid ${colour}`));
    if (text) labels.push(addLabel(root, text, box, labels));
  }
}

/** Puts a label above a box, or below one at the viewport's top, and to the right of any label that is in its way. */
function addLabel(root: ShadowRoot, text: string, box: DOMRect, others: readonly DOMRect[]): DOMRect {
  const top = box.top >= 0 && box.top < labelHeight ? box.bottom : box.top - labelHeight;
  const label = styled(`position: fixed; top: ${top}px; padding: 0 4px;
    font: bold 12px/${labelHeight}px sans-serif; white-space: nowrap; color: white; background: ${colour}`);
  label.textContent = text;
  root.appendChild(label);
  const place = new DOMRect(box.left - 2, top, label.offsetWidth, labelHeight);
  for (const other of [...others].sort((a, b) => a.left - b.left)) {
    if (other.left < place.right && place.left < other.right && Math.abs(other.top - top) < labelHeight) place.x = other.right + 2;
  }
  label.style.left = `${place.left}px`;
  return place;
}

/** A content security policy may forbid style attributes and sheets, but not this. */
function styled(css: string): HTMLElement {
  const element = document.createElement("div");
  element.style.cssText = css;
  return element;
}
