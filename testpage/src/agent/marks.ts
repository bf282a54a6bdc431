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
  for (const { element, text } of marks) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const outline = styled(`position: fixed; left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px; outline: 2px solid ${colour}`);
    const label = styled(`position: absolute; left: -2px; ${top < labelHeight ? "top" : "bottom"}: 100%; padding: 0 4px;
      font: bold 12px/${labelHeight}px sans-serif; white-space: nowrap; color: white; background: ${colour}`);
    label.textContent = text;
    if (text) outline.appendChild(label);
    root.appendChild(outline);
  }
  document.documentElement.appendChild(layer);
  layer.showPopover();
}

/** A content security policy may forbid style attributes and sheets, but not this. */
function styled(css: string): HTMLElement {
  const element = document.createElement("div");
  element.style.cssText = css;
  return element;
}
