// Which elements can be objects. An element that only wraps others cannot, nor can the decoration inside a button.
import { type Part, Reading } from "./part";
import { closest } from "./role";
import { words } from "./text";

/** A click anywhere inside one of these is a click on it. */
const wholeRoles = words("button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab");
const fieldRoles = words("combobox listbox searchbox slider spinbutton textbox");

export function isControl(part: Part): boolean {
  return wholeRoles.has(part.role) || fieldRoles.has(part.role) || part.tag === "input";
}

export function isWhole(part: Part): boolean {
  return wholeRoles.has(part.role) || part.tag === "label" || part.tag === "a";
}

function hasOwnText(part: Part): boolean {
  return part.content.some((child) => typeof child === "string" && /\S/.test(child));
}

/** Whether it is an object wherever it lies. */
function standsOut(part: Part): boolean {
  return isControl(part) || part.isFrame || part.has("onclick") || part.has("tabindex") || part.testId !== "" || part.proxy !== undefined;
}

/** Whether an element is a candidate, given whether a whole control encloses it. */
export function isCandidate(part: Part, inWhole: boolean): boolean {
  if (part.presence !== "shown") return false;
  if (inWhole) return standsOut(part);
  switch (part.tag) {
    case "html":
    case "br":
    case "wbr":
    case "slot":
      return false;
    case "body":
    case "label":
    case "a":
      return true;
  }
  if (part.role || part.has("class") || part.has("id") || part.has("draggable") || part.has("title") || part.has("aria-label")) return true;
  if (hasOwnText(part) || part.tag.includes("-") || standsOut(part)) return true;
  return part.content.every((child) => typeof child === "string") && !("ownerSVGElement" in part.element);
}

export function isInWhole(part: Part): boolean {
  return closest(part, isWhole) !== undefined;
}

/** Gives the children in which there may be candidates. */
export function partsIn(part: Part): Part[] {
  return part.isEditor ? [] : part.content.filter((child): child is Part => typeof child !== "string" && child.presence !== "absent");
}

/** Gives the candidate that an element belongs to. */
export function candidateOf(target: Part): Part | undefined {
  let start = target;
  for (let part = target.parent; part; part = part.parent) {
    if (part.isEditor || part.tag === "select") start = part;
  }
  const passes = (part: Part) => isCandidate(part, isInWhole(part));
  const candidate = passes(start) ? start : closest(start, passes);
  if (!candidate || standsOut(candidate)) return candidate;
  const around = closest(candidate, (part) => standsOut(part));
  return around?.proxy ? around : candidate;
}

/** Gives the control that an event on an element means. */
export function mappable(target: Element): Element {
  return candidateOf(new Reading([]).part(target))?.element ?? target;
}

/** Whether it has a place among parents and children. An element that is there only for its style has none. */
function isInHierarchy(part: Part, inWhole: boolean): boolean {
  if (part.tag === "body" || !isCandidate(part, inWhole)) return false;
  return (part.role !== "" && part.role !== "rowgroup") || part.has("id") || hasOwnText(part) || isWhole(part) || standsOut(part);
}

export function parentOf(part: Part): Part | undefined {
  return closest(part, (ancestor) => isInHierarchy(ancestor, isInWhole(ancestor)));
}

export function childrenOf(part: Part, inWhole = isInWhole(part)): Part[] {
  inWhole ||= isWhole(part);
  return partsIn(part).flatMap((child) => (isInHierarchy(child, inWhole) ? [child] : childrenOf(child, inWhole)));
}
