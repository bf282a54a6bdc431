// The document as it is drawn: through open shadow roots and their slots.

/** The element and its ancestors, nearest first. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | null | undefined = element; at; ) {
    line.push(at);
    at = at.assignedSlot ?? at.parentElement ?? (at.parentNode instanceof ShadowRoot ? at.parentNode.host : null);
  }
  return line;
}

/** The element to which the browser would send a pointer's event at the point. */
export function topmostAt(x: number, y: number): Element | null {
  let hit = document.elementFromPoint(x, y);
  while (hit?.shadowRoot) {
    const root = hit.shadowRoot;
    let inner: Element | null | undefined = root.elementFromPoint(x, y);
    // Slotted text counts as its host's here, although its events go to what is drawn around it.
    if (inner === hit) inner = root.elementsFromPoint(x, y).find((under) => under.getRootNode() === root);
    if (!inner) break;
    hit = inner;
  }
  return hit;
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return [...((element as Partial<HTMLInputElement>).labels ?? [])];
}

/** The control for which a label stands, or else the element itself. */
export function controlOf(element: Element): Element {
  return (element instanceof HTMLLabelElement && element.control) || element;
}

/** What keeps a click inside a label from reaching the label's control. */
const interactive = "a[href], button, details, embed, iframe, input, label, select, textarea, audio[controls], video[controls]";

/** Whether a pointer's event on one element counts as an event on the target. */
export function reaches(hit: Element, target: Element): boolean {
  const line = lineage(hit);
  if (line.includes(target) || hit === controlOf(target)) return true;
  const nearest = line.find((element) => element.matches(interactive));
  if (nearest instanceof HTMLLabelElement && nearest.control === target) return true;
  // A button's icon often leaves its events to the button.
  const takesNoEvents = getComputedStyle(target).pointerEvents === "none" && !target.matches(interactive);
  return takesNoEvents && lineage(target).find((element) => element.matches("a[href], button, [role=button]")) === hit;
}

/** Names an element for a person, as its opening tag. */
export function describe(element: Element): string {
  const longest = 60;
  const attributes = ["id", "class"].flatMap((name) => {
    const value = element.getAttribute(name);
    return value ? [` ${name}=${JSON.stringify(value.slice(0, longest))}`] : [];
  });
  return `<${element.localName}${attributes.join("")}>`;
}
