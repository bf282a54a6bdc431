// What form controls need beyond the pointer.
import { handleOf } from "../handles";
import { controlOf, describe, lineage } from "./tree";

/** A request that no waiting can make possible. The text follows the words "the element". */
export interface Refusal {
  refusal: string;
}

const notTyped = ["button", "checkbox", "file", "hidden", "image", "radio", "reset", "submit"];
/** Inputs that are made of parts or pickers, and take no text. */
const picked = ["color", "date", "datetime-local", "month", "range", "time", "week"];

function isEditable(element: Element): boolean {
  if (element instanceof HTMLInputElement) return !notTyped.includes(element.type);
  return element instanceof HTMLTextAreaElement || (element instanceof HTMLElement && element.isContentEditable);
}

/** The element or its label's control if that is of the kind, or else the only one of the kind within it. */
function within(element: Element, isKind: (element: Element) => boolean): Element | undefined {
  const control = controlOf(element);
  if (isKind(control)) return control;
  const inside = [element, element.shadowRoot].flatMap((root) => [...(root?.querySelectorAll("input, textarea, [contenteditable]") ?? [])]);
  const found = inside.filter(isKind);
  return found.length === 1 ? found[0] : undefined;
}

export function editableOf(element: Element): Element {
  return within(element, isEditable) ?? controlOf(element);
}

function focused(): Element | null {
  let active = document.activeElement;
  while (active?.shadowRoot?.activeElement) active = active.shadowRoot.activeElement;
  return active;
}

function holdsFocus(element: Element): boolean {
  const active = focused();
  if (!active) return false;
  // Within editable content, the focus is its outermost element's.
  return lineage(active).includes(element) || (isEditable(element) && isEditable(active) && active.contains(element));
}

/** Gives the element the focus. To replace, it selects all its text; else a field that lacked the focus is typed on at its end. */
export function focus(element: Element, { replace }: { replace: boolean }): Refusal | { picked: boolean } {
  const control = (replace || !element.matches("[tabindex], body") ? editableOf(element) : element) as HTMLElement;
  if (replace && !isEditable(control)) return { refusal: `is ${describe(element)}, which takes no text` };
  const had = holdsFocus(control);
  if (!had || !document.hasFocus()) {
    if (!document.hasFocus()) window.focus();
    const host = control.isContentEditable ? lineage(control).find((above) => above.hasAttribute("contenteditable")) : undefined;
    ((host as HTMLElement | undefined) ?? control).focus({ preventScroll: true });
  }
  if (!holdsFocus(control)) return { refusal: `is ${describe(element)}, which does not take the focus` };
  const isField = control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement;
  if (isField && picked.includes(control.type)) return { picked: true };
  if (isEditable(control) && (replace || !had)) {
    if (isField) control.select();
    else getSelection()?.selectAllChildren(control);
    // Fields for numbers and addresses have no other way to place their caret.
    if (!replace) getSelection()?.modify("move", "forward", isField ? "documentboundary" : "character");
    // Firefox keeps a field's caret out of that selection's reach, but puts it after a new value.
    if (!replace && isField && "mozInnerScreenX" in window) {
      for (const value of ["", control.value]) Reflect.set(Object.getPrototypeOf(control) as object, "value", value, control);
    }
  }
  return { picked: false };
}

/** Tells the page of a change that no input could make. These events are not trusted. */
export function announce(control: Element): void {
  control.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  control.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a picker's value. */
export function setValue(element: Element, value: string): Refusal | undefined {
  const input = editableOf(element) as HTMLInputElement;
  // React takes what goes through the element's own setter for a change of its own.
  const set = (text: string) => Reflect.set(HTMLInputElement.prototype, "value", text, input);
  const before = input.value;
  set(value);
  const taken = input.type === "range" ? input.valueAsNumber === Number(value) : input.value.toLowerCase() === value.toLowerCase();
  if (!taken) {
    set(before);
    return { refusal: `is a ${input.type} input, which does not take that value` };
  }
  announce(input);
  return undefined;
}

export function checkedState(element: Element): Refusal | { checked: boolean; radio: boolean } {
  const stated = element.ariaChecked ?? element.ariaPressed;
  const box = within(element, (inner) => inner.matches("input:is([type=checkbox], [type=radio])"));
  if (box instanceof HTMLInputElement && (box === element || stated === null)) return { checked: box.checked, radio: box.type === "radio" };
  if (stated === null) return { refusal: `is ${describe(element)}, which cannot be checked` };
  return { checked: stated === "true", radio: element.role === "radio" };
}

/** The file input for which the element stands, if the markup tells. */
export function fileInput(element: Element): { handle?: number; disabled?: boolean } {
  const input = within(element, (inner) => inner.matches("input[type=file]"));
  return input ? { handle: handleOf(input), disabled: input.matches(":disabled") } : {};
}

export function filesAllowed(element: Element, count: number): Refusal | undefined {
  const input = element as HTMLInputElement;
  if (count > 1 && !input.multiple) return { refusal: "takes one file only" };
  if (count === 0 && input.value !== "") {
    input.value = "";
    announce(input);
  }
  return undefined;
}
