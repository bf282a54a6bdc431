// Clicks, checks and drags. The page is taken at the press, and the step is known at the release.

import { handleOf } from "../handles";
import { post, type Deed, type Point } from "./host";
import { modifiersOf } from "./keys";
import { isLast, record, recordAgain, subjectOf, type Subject } from "./steps";
import { admit } from "./still";
import { controlOf, elementsAt, mappable, targetOf, type Listen } from "./tree";
import { isTextField } from "./typing";

// A pointer that has moved fewer pixels than this has clicked.
const dragDistance = 8;
// These are recorded by the value that they take, and a click on one opens a part of the browser.
const valueControls = "select, option, input:is([type=file], [type=range], [type=color])";
const plainControls = "a, button, input, summary, textarea";

interface Press {
  subject: Subject;
  event: PointerEvent;
  box: DOMRect;
  options: NonNullable<Deed["options"]>;
  wasChecked: boolean;
  isNativeDrag?: boolean;
}

let press: Press | undefined;

function within(box: DOMRect, event: MouseEvent): Point {
  return { x: Math.round(event.clientX - box.x), y: Math.round(event.clientY - box.y) };
}

function isToggle(element: Element): element is HTMLInputElement {
  return element.matches("input:is([type=checkbox], [type=radio])");
}

function isOnScrollbar(target: Element, event: MouseEvent): boolean {
  const scrolls = target.scrollHeight > target.clientHeight || target.scrollWidth > target.clientWidth;
  return scrolls && target.clientWidth > 0 && (event.offsetX > target.clientWidth || event.offsetY > target.clientHeight);
}

function down(event: PointerEvent): void {
  press = undefined;
  const target = targetOf(event);
  if (!target || target === document.documentElement || isOnScrollbar(target, event)) return;
  const element = controlOf(target);
  if (![0, 2].includes(event.button) || element.matches(`${valueControls}, :disabled`)) return;
  const box = element.getBoundingClientRect();
  press = { subject: subjectOf(element), event, box, options: optionsOf(element, box, event), wasChecked: element.matches(":checked") };
  // The browser's own menu takes the release.
  if (event.button === 2) click("rightClick");
}

/** A click is played back at the centre. That will not do on a drawing, or where something else lies, as on a backdrop. */
function needsPosition(element: Element, box: DOMRect): boolean {
  if (element.matches("canvas, img[ismap], [role=slider]")) return true;
  const [central] = elementsAt(box.x + box.width / 2, box.y + box.height / 2);
  return !element.matches(plainControls) && (!central || controlOf(central) !== element);
}

function optionsOf(element: Element, box: DOMRect, event: MouseEvent): Press["options"] {
  const modifiers = modifiersOf(event);
  return { ...(needsPosition(element, box) && { position: within(box, event) }), ...(modifiers.length > 0 && { modifiers }) };
}

function click(method: "click" | "rightClick"): void {
  if (!press) return;
  const { subject, options, wasChecked } = press;
  press = undefined;
  if (method === "click" && isToggle(subject.element) && !options.modifiers) {
    record(subject, { method: wasChecked && subject.element.type === "checkbox" ? "uncheck" : "check" });
  } else {
    record(subject, { method, options });
  }
}

function up(event: MouseEvent): void {
  if (!press) return;
  const { subject, box, event: start, isNativeDrag } = press;
  const { element, still } = subject;
  const under = elementsAt(event.clientX, event.clientY).map(mappable);
  const now = element.getBoundingClientRect();
  const stayed = now.x === box.x && now.y === box.y;
  const slipped = under[0] === element && stayed && element.matches(plainControls) && !isNativeDrag;
  if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < dragDistance || slipped) {
    click("click");
    return;
  }
  press = undefined;
  const selection = getSelection();
  const selectedText = !isNativeDrag && stayed && selection?.type === "Range" && selection.containsNode(element, true);
  if (selectedText || isTextField(element)) return;
  // What has come along with the pointer, or was made for the drag, is not what it was dropped on.
  const target = under.find((other) => admit(still, other) && (stayed || !element.contains(other)));
  if (!target) return;
  const isSurface = target === element || target.contains(element) || target.matches("canvas");
  const options = isSurface ? { from: within(box, start), to: within(target.getBoundingClientRect(), event) } : {};
  record(subject, { method: "dragTo", target: handleOf(target), options });
}

function doubleClick(event: MouseEvent): void {
  const target = targetOf(event);
  if (target && isLast(controlOf(target)) && !isToggle(controlOf(target))) recordAgain({ method: "doubleClick" });
}

export function watchPointer(listen: Listen): void {
  listen("pointerdown", down);
  listen("pointerup", up);
  listen("dblclick", doubleClick);
  listen("dragstart", () => {
    if (press) press.isNativeDrag = true;
  });
  listen("drop", up);
  listen("dragend", () => {
    press = undefined;
  });
  // Some links are followed on the press.
  listen("pagehide", () => {
    click("click");
  });
  // A button whose script opens the file chooser is replaced by the upload.
  const chooses = (event: Event): void => {
    if (!event.isTrusted && navigator.userActivation.isActive && targetOf(event)?.matches("input[type=file]")) post({ kind: "retract" });
  };
  addEventListener("click", chooses, true);
}
