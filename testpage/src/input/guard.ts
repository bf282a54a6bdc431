// The page may move between the host's look and its click. While the guard is armed, it checks each event as
// it arrives, and keeps from the page a click that is on its way to another element.
import { describe, reaches } from "./tree";

interface Report {
  /** Whether the latest press reached the target. */
  landed: boolean;
  /** What a press, or the click after a press that landed, was kept from. */
  missed?: string;
}

const clicks = ["click", "auxclick", "dblclick", "contextmenu"];
const watched = [...clicks, "pointerdown", "mousedown", "pointerup", "mouseup", "gotpointercapture", "dragstart"];

let target: Element | undefined;
let report: Report = { landed: false };
/** An element that captures the pointer gets the click by right. */
let captor: Element | undefined;
/** After a click on the target, the browser may pass it on, as a label does to its control. */
let clicked = false;
let dragStart: Event | undefined;

function check(event: Event): void {
  const [hit] = event.composedPath();
  if (!event.isTrusted || !(hit instanceof Element)) return;
  const onTarget = target !== undefined && (hit === captor || reaches(hit, target));
  const unheard = !report.landed && !report.missed;
  if (event.type === "pointerdown" || (event.type === "mousedown" && unheard)) {
    report = onTarget ? { landed: true } : { landed: false, missed: describe(hit) };
    clicked = false;
  } else if (event.type === "gotpointercapture") {
    captor = hit;
  } else if (event.type === "dragstart") {
    dragStart = event;
  }
  const isClick = clicks.includes(event.type);
  if (report.landed && isClick && !clicked) {
    clicked = onTarget;
    if (!onTarget) report.missed = describe(hit);
  }
  // The page must see the release of a press that it saw, wherever that falls.
  const astray = report.landed ? isClick && !clicked : report.missed !== undefined || (isClick && !onTarget);
  if (!astray) return;
  event.stopImmediatePropagation();
  // Without its mousedown, there would be no way to keep a press from moving the focus.
  if (event.type !== "pointerdown") event.preventDefault();
}

/** Without an element, no click is meant for this frame. */
export function arm(element: Element | undefined): void {
  [target, report, captor, dragStart] = [element, { landed: false }, undefined, undefined];
  for (const type of watched) addEventListener(type, check, true);
}

export function pressed(): Report {
  // No listener hears anything in a frame without scripts, or after one of the page's that stops all others.
  if (!report.landed && !report.missed && target?.matches(":active")) report.landed = true;
  return report;
}

export function dragBegan(): boolean {
  return dragStart !== undefined && !dragStart.defaultPrevented;
}

export function disarm(): Report {
  for (const type of watched) removeEventListener(type, check, true);
  target = captor = dragStart = undefined;
  return report;
}
