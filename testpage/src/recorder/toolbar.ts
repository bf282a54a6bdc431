// The toolbar, and the outline of the object under the pointer.
//
// They are worked by position, from listeners that come before the page's: the page never sees those events, and
// a modal dialog, which makes all else inert, does not stop them.

import { ownAttribute } from "../agent/part";

const css = `
:host { all: initial !important; position: fixed !important; inset: 0 !important; pointer-events: none !important; z-index: 2147483647 !important; }
* { box-sizing: border-box; font: 500 13px/1 system-ui, sans-serif; user-select: none; }
[hidden] { display: none !important; }
.bar { position: absolute; display: flex; align-items: center; gap: 4px; height: 40px; padding: 0 6px 0 10px; border-radius: 12px;
  background: #1c1f27; color: #f1f3f7; box-shadow: 0 0 0 1px #ffffff26, 0 6px 20px #00000052; pointer-events: auto; cursor: grab; white-space: nowrap; }
.grip { width: 8px; height: 16px; margin-right: 5px; background: radial-gradient(circle, #8b93a5 1px, #0000 1.5px) 0 0 / 4px 5.33px; }
.light { width: 9px; height: 9px; margin-right: 3px; border-radius: 50%; background: #ff5964; box-shadow: 0 0 0 3px #ff596438; }
.status { width: 108px; }
button { height: 28px; width: 64px; padding: 0; border: 0; border-radius: 7px; background: #343946; color: inherit; cursor: pointer; }
button:hover { filter: brightness(1.25); }
button[aria-pressed=true] { background: #12805c; }
.stop { width: 56px; background: #c9303c; }
.outline { --colour: #2f6fed; position: absolute; border-radius: 3px; outline: 2px solid var(--colour); background: color-mix(in srgb, var(--colour) 10%, #0000); }
.verifying { --colour: #12805c; }
.name { position: absolute; left: -2px; bottom: calc(100% + 5px); padding: 5px 8px; border-radius: 5px; background: var(--colour); color: #fff; white-space: nowrap; }
.name.below { bottom: auto; top: calc(100% + 5px); }
.name.inside { bottom: auto; top: 4px; left: 4px; }
.name.leftward { left: auto; right: -2px; }
`;
const margin = 12;
const labelHeight = 30;

export type Part = "verify" | "stop" | "bar";

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

export class Toolbar {
  private readonly host = document.createElement("footlight-recorder");
  private readonly status = make("span", "status", "Recording");
  private readonly verify = make("button", "verify", "Verify");
  private readonly stop = make("button", "stop", "Stop");
  private readonly bar = make("div", "bar", make("span", "grip"), make("span", "light"), this.status, this.verify, this.stop);
  private readonly name = make("span", "name");
  private readonly outline = make("div", "outline", this.name);
  private above: Element | undefined;

  constructor(withBar: boolean) {
    const root = this.host.attachShadow({ mode: "closed" });
    // A constructed sheet is not subject to the page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    root.append(this.outline, this.bar);
    this.host.setAttribute(ownAttribute, "");
    this.host.popover = "manual";
    this.outline.hidden = true;
    this.bar.hidden = !withBar;
    this.bar.style.right = this.bar.style.bottom = `${String(margin)}px`;
  }

  /** Puts it into the document, and above whatever has entered the top layer since. */
  raise(): void {
    const topmost = [...document.querySelectorAll(":modal, :popover-open")].findLast((element) => element !== this.host);
    if (this.host.isConnected && topmost === this.above) return;
    this.above = topmost;
    document.documentElement.append(this.host);
    this.host.showPopover();
  }

  partAt({ clientX: x, clientY: y }: MouseEvent): Part | undefined {
    return (["verify", "stop", "bar"] as const).find((part) => {
      const box = this[part].getBoundingClientRect();
      return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
    });
  }

  /** Returns the function that moves the bar along with a pointer that has taken hold of it. */
  grab(start: MouseEvent): (now: MouseEvent) => Place {
    const { right, bottom } = this.bar.getBoundingClientRect();
    const { clientWidth, clientHeight } = this.host;
    return (now) => ({ right: clientWidth - right - (now.clientX - start.clientX), bottom: clientHeight - bottom - (now.clientY - start.clientY) });
  }

  place({ right, bottom }: Place): void {
    this.bar.style.right = `clamp(0px, ${String(right)}px, 100% - ${String(this.bar.offsetWidth)}px)`;
    this.bar.style.bottom = `clamp(0px, ${String(bottom)}px, 100% - ${String(this.bar.offsetHeight)}px)`;
  }

  show(status: string, verifying: boolean): void {
    this.status.textContent = status;
    this.verify.ariaPressed = String(verifying);
    this.outline.classList.toggle("verifying", verifying);
  }

  highlight(element: Element | undefined, name = ""): void {
    this.outline.hidden = !element?.isConnected;
    if (!element) return;
    const { x, y, width, height } = element.getBoundingClientRect();
    for (const [property, pixels] of Object.entries({ left: x, top: y, width, height })) this.outline.style.setProperty(property, `${String(pixels)}px`);
    this.name.textContent = name;
    this.name.hidden = name === "";
    this.name.classList.toggle("below", y < labelHeight);
    this.name.classList.toggle("inside", y < labelHeight && y + height + labelHeight > innerHeight);
    this.name.classList.toggle("leftward", x + this.name.offsetWidth > innerWidth);
  }
}

/** Where the bar is, from the window's corner. */
export interface Place {
  right: number;
  bottom: number;
}
