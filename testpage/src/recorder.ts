// The recorder's script, which runs in each frame before the frame's own. Its listeners are the first to hear any event.

import { elementOf, handleOf, offer } from "./handles";
import { post } from "./recorder/host";
import { watchNavigation } from "./recorder/navigation";
import { watchPointer } from "./recorder/pointer";
import { watchReveals } from "./recorder/reveals";
import { holdsSecret } from "./recorder/secrets";
import { record, subjectOf } from "./recorder/steps";
import { takeStill } from "./recorder/still";
import { Toolbar, type Place } from "./recorder/toolbar";
import { controlOf, isOwn, mappable, parentOf, targetOf, type Listen } from "./recorder/tree";
import { endEdit, watchTyping } from "./recorder/typing";

// How long the pointer rests on an element before the host is asked its name, in milliseconds.
const rest = 120;
const buttonEvents = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "dblclick", "auxclick", "contextmenu"] as const;

const isTop = window === top;
const toolbar = new Toolbar(isTop);
let verifying = false;
let pointed: Element | undefined;
let asking: number | undefined;
// Set from a press that is the recorder's until the next that is the page's.
let taken = false;
let dragBar: ((event: MouseEvent) => Place) | undefined;

const listen: Listen = (type, listener) => {
  const heed = (event: WindowEventMap[typeof type]): void => {
    if (event.isTrusted) listener(event);
  };
  addEventListener(type, heed, true);
};

function setVerifying(on: boolean): void {
  verifying = on;
  toolbar.show(on ? "Pick an object" : "Recording", on);
}

/** A verification point is of any element, such as a list, and an action is on a control. */
function objectAt(event: Event): Element | undefined {
  const target = targetOf(event);
  if (!target || isOwn(target) || target === document.documentElement) return undefined;
  if (!verifying) return controlOf(target);
  const object = mappable(target);
  if (!(event instanceof MouseEvent) || !event.shiftKey) return object;
  for (let at: Element | undefined = object; at; at = parentOf(at)) {
    if (at.matches("ul, ol, table, form, dialog, [role=list], [role=grid], [role=table], [role=dialog]")) return at;
  }
  return object;
}

function point(element: Element | undefined): void {
  if (element === pointed) return;
  // A frame's first is sent at once, so that the host has seen the frames around it before anything is done in it.
  const delay = isTop || asking !== undefined ? rest : 0;
  pointed = element;
  toolbar.highlight(element);
  clearTimeout(asking);
  asking = setTimeout(() => {
    if (element?.isConnected) post({ kind: "point", handle: handleOf(element), still: takeStill([element.localName]) });
  }, delay);
}

function verify(element: Element | undefined): void {
  if (!element) return;
  if (holdsSecret(element)) {
    toolbar.highlight(element, "A secret cannot be verified");
    return;
  }
  endEdit();
  record(subjectOf(element), { method: "data" });
  setVerifying(false);
  post({ kind: "verify", verifying });
}

function pressed(event: MouseEvent): void {
  const part = toolbar.partAt(event);
  taken = part !== undefined || verifying;
  if (part === "bar") {
    dragBar = toolbar.grab(event);
  } else if (part === "stop") {
    post({ kind: "stop" });
  } else if (part === "verify") {
    setVerifying(!verifying);
    post({ kind: "verify", verifying });
  } else if (verifying) {
    verify(objectAt(event));
  }
}

// These come first, so that what is the toolbar's reaches neither the page nor the recording.
for (const type of buttonEvents) {
  listen(type, (event) => {
    if (type === "pointerdown") pressed(event);
    if (type === "pointerup" && dragBar) {
      post({ kind: "move", place: dragBar(event) });
      dragBar = undefined;
    }
    if (!taken) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  });
}
listen("keydown", () => {
  taken = false;
  point(undefined);
});
listen("pointermove", (event) => {
  toolbar.raise();
  if (dragBar) toolbar.place(dragBar(event));
  point(event.buttons !== 0 || toolbar.partAt(event) ? undefined : objectAt(event));
});
listen("pointerout", (event) => {
  if (!event.relatedTarget || event.relatedTarget instanceof HTMLIFrameElement) point(undefined);
});
for (const type of ["scroll", "pointerup"] as const) {
  listen(type, () => {
    point(undefined);
  });
}
listen("DOMContentLoaded", () => {
  if (isTop) toolbar.raise();
  post({ kind: "ready" });
});
for (const type of ["DOMContentLoaded", "resize"] as const) {
  listen(type, () => {
    if (isTop) post({ kind: "size", width: innerWidth, height: innerHeight });
  });
}

watchReveals();
watchPointer(listen);
watchTyping(listen);
if (isTop) watchNavigation();

offer("recorder", {
  still: (tags: string[]) => takeStill(tags),
  flush: () => undefined,
  name({ handle, name }: { handle: number; name: string }) {
    if (pointed && elementOf(handle) === pointed) toolbar.highlight(pointed, name);
  },
  show(state: { verifying: boolean; place: Place | null }) {
    setVerifying(state.verifying);
    if (state.place) toolbar.place(state.place);
  },
});
